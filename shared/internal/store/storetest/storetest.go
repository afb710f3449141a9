// Package storetest is the contract that every store.Store passes.
package storetest

import (
	"errors"
	"reflect"
	"sync"
	"testing"
	"time"

	"github.com/agentconstitution/agent-constitution/shared/internal/store"
	"github.com/agentconstitution/agent-constitution/shared/internal/wire"
)

// Run tests stores made by open, which returns an empty one each time.
func Run(t *testing.T, open func(*testing.T) store.Store) {
	for _, contract := range []map[string]func(fixture){channelContract, messageContract} {
		for name, test := range contract {
			t.Run(name, func(t *testing.T) {
				f := fixture{t, open(t)}
				f.pair(channelID, "AAAA")
				test(f)
			})
		}
	}
}

const channelID = "c1"

var (
	// start is the beginning of a rate window.
	start        = time.Date(2030, time.January, 2, 3, 4, 0, 0, time.UTC)
	lapse        = start.Add(10 * time.Minute)
	appToken     = store.HashOf("app")
	gatewayToken = store.HashOf("gateway")
	inbox        = store.Mailbox{Channel: channelID, Recipient: wire.App, Thread: "t"}
)

// fixture is a store that holds the claimed channel channelID.
type fixture struct {
	*testing.T
	store store.Store
}

func (f fixture) ok(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f fixture) fails(err, want error) {
	f.Helper()
	if !errors.Is(err, want) {
		f.Fatalf("got error %v, want %v", err, want)
	}
}

func (f fixture) equal(got, want any) {
	f.Helper()
	if !reflect.DeepEqual(got, want) {
		f.Fatalf("got %+v, want %+v", got, want)
	}
}

func (f fixture) open(id, slot string, now time.Time) error {
	channel := store.Channel{ID: id, AppToken: appToken, Lapses: now.Add(lapse.Sub(start))}
	return f.store.Open(f.Context(), channel, store.Pairing{
		Slot: slot, Channel: id, Offer: "offer " + id, Expires: now.Add(wire.CodeLife),
	}, now)
}

func (f fixture) pair(id, slot string) {
	f.Helper()
	f.ok(f.open(id, slot, start))
	_, err := f.store.Claim(f.Context(), slot, gatewayToken, start)
	f.ok(err)
}

func (f fixture) channel(now time.Time) store.Channel {
	f.Helper()
	channel, err := f.store.Channel(f.Context(), channelID, now)
	f.ok(err)
	return channel
}

func (f fixture) put(box store.Mailbox, id, body string, life time.Duration) {
	f.Helper()
	f.ok(f.store.Put(f.Context(), box, store.Message{ID: id, Body: []byte(body), Expires: start.Add(life)}))
}

func (f fixture) list(box store.Mailbox, now time.Time) []store.Message {
	f.Helper()
	messages, err := f.store.List(f.Context(), box, now)
	f.ok(err)
	return messages
}

// holds checks the ids in a mailbox.
func (f fixture) holds(box store.Mailbox, now time.Time, want ...string) {
	f.Helper()
	var ids []string
	for _, message := range f.list(box, now) {
		ids = append(ids, message.ID)
	}
	f.equal(ids, want)
}

// race runs do n times at once, and returns the results in no order.
func race[T any](n int, do func(i int) T) []T {
	results := make([]T, n)
	var group sync.WaitGroup
	for i := range n {
		group.Go(func() { results[i] = do(i) })
	}
	group.Wait()
	return results
}
