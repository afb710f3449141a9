package storetest

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agentconstitution/agent-constitution/shared/internal/store"
	"github.com/agentconstitution/agent-constitution/shared/internal/wire"
)

const patience = time.Minute

var largest = strings.Repeat("x", wire.MaxMessage)

func (f fixture) ack(recipient wire.Role, messages []store.Message) {
	f.Helper()
	var receipts []store.Receipt
	for _, message := range messages {
		receipts = append(receipts, store.Receipt{
			Thread: inbox.Thread, ID: message.ID, Digest: store.Digest(message.Body),
		})
	}
	f.ok(f.store.Ack(f.Context(), channelID, recipient, receipts))
}

// drain acknowledges everything, and returns the size of each page.
func (f fixture) drain() (sizes []int) {
	f.Helper()
	for page := f.list(inbox, start); len(page) > 0; page = f.list(inbox, start) {
		sizes = append(sizes, len(page))
		f.ack(wire.App, page)
	}
	return sizes
}

func (f fixture) signalled(watch <-chan struct{}) (open bool) {
	f.Helper()
	select {
	case _, open = <-watch:
	case <-time.After(patience):
		f.Fatal("the watch stayed silent")
	}
	return open
}

var messageContract = map[string]func(fixture){
	"messages come back exactly, in id order": func(f fixture) {
		const body = " {\"a\" :\t\"é<\\u0041\"}\r\n"
		for _, id := range []string{"b", "a", "B", "a.1", "-"} {
			f.put(inbox, id, body, time.Hour)
		}
		f.holds(inbox, start, "-", "B", "a", "a.1", "b")
		first := f.list(inbox, start)[0]
		f.equal(string(first.Body), body)
		f.equal(first.Expires.UTC(), start.Add(time.Hour))
	},
	"mailboxes with similar names are apart": func(f fixture) {
		f.put(store.Mailbox{Channel: channelID, Recipient: wire.App, Thread: "t2"}, "m", "{}", time.Hour)
		f.put(store.Mailbox{Channel: channelID, Recipient: wire.Gateway, Thread: "t"}, "m", "{}", time.Hour)
		f.put(store.Mailbox{Channel: "c", Recipient: wire.App, Thread: "t"}, "m", "{}", time.Hour)
		f.holds(inbox, start)
	},
	"a message replaced after it was listed survives the old receipt": func(f fixture) {
		f.put(inbox, "m", "old", time.Hour)
		old := f.list(inbox, start)
		f.put(inbox, "m", "new", time.Hour)
		f.ack(wire.App, old)
		taken, err := f.store.Take(f.Context(), inbox, old)
		f.ok(err)
		f.equal(len(taken), 0)
		f.holds(inbox, start, "m")
		f.equal(string(f.list(inbox, start)[0].Body), "new")
	},
	"only the recipient's ack removes a message, and it may be repeated": func(f fixture) {
		f.put(inbox, "m", "{}", time.Hour)
		page := f.list(inbox, start)
		f.ack(wire.Gateway, page)
		f.holds(inbox, start, "m")
		f.ack(wire.App, slices.Concat(page, page))
		f.holds(inbox, start)
	},
	"racing takers get each message once": func(f fixture) {
		want := []string{"a", "b", "c", "d"}
		for _, id := range want {
			f.put(inbox, id, "{}", time.Hour)
		}
		page := f.list(inbox, start)
		ids := race(4, func(int) (ids []string) {
			taken, _ := f.store.Take(f.Context(), inbox, page)
			for _, message := range taken {
				ids = append(ids, message.ID)
			}
			return ids
		})
		f.equal(slices.Sorted(slices.Values(slices.Concat(ids...))), want)
		f.holds(inbox, start)
	},
	"a message expires to the millisecond, and is then removed": func(f fixture) {
		f.put(inbox, "m", "{}", 1500*time.Millisecond)
		f.holds(inbox, start.Add(1499*time.Millisecond), "m")
		f.holds(inbox, start.Add(1500*time.Millisecond))
		f.holds(inbox, start)
	},
	"a live message is found behind many small and large expired ones": func(f fixture) {
		for i := range wire.MaxPullItems + 10 {
			f.put(inbox, fmt.Sprint("a", i), "{}", time.Second)
		}
		for i := range 9 {
			f.put(inbox, fmt.Sprint("b", i), largest, time.Second)
		}
		f.put(inbox, "z", "{}", time.Hour)
		f.holds(inbox, start.Add(time.Minute), "z")
		f.holds(inbox, start, "z")
	},
	"a page is bounded by count": func(f fixture) {
		for i := range wire.MaxPullItems + 1 {
			f.put(inbox, fmt.Sprint(i), "{}", time.Hour)
		}
		f.equal(f.drain(), []int{wire.MaxPullItems, 1})
	},
	"a page is bounded by size": func(f fixture) {
		for i := range 9 {
			f.put(inbox, fmt.Sprint(i), largest, time.Hour)
		}
		f.equal(f.drain(), []int{4, 4, 1})
	},
	"a watch signals a put and closes with its channel": func(f fixture) {
		watch := f.store.Watch(f.Context(), inbox)
		f.put(inbox, "m", "{}", time.Hour)
		f.equal(f.signalled(watch), true)
		f.ok(f.store.Delete(f.Context(), channelID))
		for deadline := time.Now().Add(patience); f.signalled(watch); {
			if time.Now().After(deadline) {
				f.Fatal("the watch outlived its channel")
			}
		}
	},
}
