package api

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/agentconstitution/agent-constitution/shared/internal/store"
	"github.com/agentconstitution/agent-constitution/shared/internal/wire"
)

// deadlineMargin is left between the end of a wait and the request's deadline.
const deadlineMargin = 2 * time.Second

func (a *API) pull(w http.ResponseWriter, r *http.Request) error {
	q := parseQuery(r)
	role, thread := q.role(""), q.name("thread", wire.DefaultThread)
	wait := min(time.Duration(q.number("wait", 0, 0, seconds(wire.MaxWait)))*time.Second, a.cfg.MaxWait)
	manual := q.values.Has("ack")
	if manual && q.values.Get("ack") != "manual" {
		q.complain("Set ack to manual, or leave it out to have messages deleted as they are returned.")
	}
	who, err := identify(r, role)
	if err = cmp.Or(q.err, err); err != nil {
		return err
	}
	if deadline, ok := r.Context().Deadline(); ok {
		wait = min(wait, time.Until(deadline)-deadlineMargin)
	}

	box := store.Mailbox{Channel: who.channel, Recipient: role, Thread: thread}
	answered, err := a.await(r.Context(), who, box, wait, func() (bool, error) {
		return a.handOver(w, r, who, box, manual)
	})
	if !answered && err == nil {
		send(w, []byte("[]"))
	}
	return err
}

// await tries to answer whenever the mailbox may have gained a message, until it has or wait is over.
func (a *API) await(
	ctx context.Context, who caller, box store.Mailbox, wait time.Duration, answer func() (bool, error),
) (bool, error) {
	waiting, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	for {
		// The watch comes first, so that no push or revocation falls between a look and the wait.
		var changed <-chan struct{}
		if wait > 0 {
			changed = a.cfg.Store.Watch(waiting, box)
		}
		channel, err := a.authorize(ctx, who)
		if err != nil {
			return false, err
		}
		for watching := true; watching; {
			answered, err := answer()
			if answered || err != nil {
				return answered, err
			}
			var lapsed <-chan time.Time
			if !channel.Lapses.IsZero() {
				lapsed = time.After(channel.Lapses.Sub(a.cfg.Now()))
			}
			select {
			case _, watching = <-changed:
			case <-lapsed:
				if channel, err = a.authorize(ctx, who); err != nil {
					return false, err
				}
			case <-waiting.Done():
				return false, nil
			}
		}
	}
}

// handOver answers with the mailbox's messages, and reports whether it had any.
func (a *API) handOver(
	w http.ResponseWriter, r *http.Request, who caller, box store.Mailbox, manual bool,
) (bool, error) {
	ctx := r.Context()
	messages, err := a.cfg.Store.List(ctx, box, a.cfg.Now())
	if len(messages) == 0 || err != nil {
		return false, err
	}
	release, err := a.hold(who, answerSize(messages))
	if err != nil {
		return false, err
	}
	defer release()
	if !manual {
		if err := ctx.Err(); err != nil {
			return false, err // Nobody is left to hand them to.
		}
		// Those that were taken exist nowhere else now, whatever became of the rest.
		if messages, err = a.cfg.Store.Take(ctx, box, messages); len(messages) == 0 {
			return false, err
		}
	}
	send(w, encodeMessages(box.Thread, messages, manual, a.cfg.Now()))
	return true, nil
}

// answerSize is enough for the messages, however they are encoded.
func answerSize(messages []store.Message) (size int) {
	const framing = 3*maxName + store.DigestLength + 64
	for _, message := range messages {
		size += len(message.Body) + framing
	}
	return size
}

// encodeMessages writes the array by hand, because encoding/json would reformat
// the bodies. Ids and receipts hold nothing that needs escaping.
func encodeMessages(thread string, messages []store.Message, manual bool, now time.Time) []byte {
	out := append(make([]byte, 0, answerSize(messages)), '[')
	for i, message := range messages {
		if i > 0 {
			out = append(out, ',')
		}
		if !manual {
			out = append(out, message.Body...)
			continue
		}
		receipt := strings.Join([]string{thread, message.ID, store.Digest(message.Body)}, receiptSeparator)
		out = fmt.Appendf(out, `{"id":%q,"receipt":%q,"expiresIn":%d,"body":%s}`,
			message.ID, receipt, max(seconds(message.Expires.Sub(now)), 0), message.Body)
	}
	return append(out, ']')
}
