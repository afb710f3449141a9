package channel

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/agentconstitution/agent-constitution/shared/internal/wire"
)

// pollPause spaces out pulls on a relay that holds them briefly or not at all.
// With waits of 1 s, twenty callers then need fewer than ten Lambdas.
const pollPause = 3 * time.Second

// mailbox is one end's view of the relay's queue. It moves bytes unopened.
type mailbox struct {
	relay     *Relay
	id, token string
	role      wire.Role
	sparing   bool
}

func (m mailbox) do(ctx context.Context, c call, answer any) error {
	c.path, c.token = "/channel/"+url.PathEscape(m.id)+c.path, m.token
	if c.query == nil {
		c.query = url.Values{}
	}
	c.query.Set("role", string(m.role))
	err := m.relay.do(ctx, c, answer)
	if hasCode(err, wire.CodeUnauthorized) {
		return ErrRevoked
	}
	return err
}

func (m mailbox) push(ctx context.Context, to Address, body []byte) (notified bool, err error) {
	query := url.Values{"id": {to.ID}, "thread": {cmp.Or(to.Thread, DefaultThread)}}
	if to.TTL > 0 {
		query.Set("ttl", seconds(to.TTL))
	}
	if !to.Notify {
		query.Set("notify", "0")
	}
	if to.Alert {
		query.Set("alert", "1")
	}
	var answer wire.PushResponse
	err = m.do(ctx, call{method: http.MethodPost, path: "/push", query: query, body: body}, &answer)
	return answer.Notified, err
}

func (m mailbox) pull(ctx context.Context, thread string, wait time.Duration) ([]wire.Item, error) {
	query := url.Values{"thread": {thread}, "ack": {"manual"}, "wait": {seconds(wait)}}
	var items []wire.Item
	err := m.do(ctx, call{method: http.MethodGet, path: "/pull", query: query, wait: wait}, &items)
	return items, err
}

// await pulls until there is something, or the context ends.
func (m mailbox) await(ctx context.Context, thread string) ([]wire.Item, error) {
	longest := wire.MaxWait
	if m.sparing {
		longest = pollPause
	}
	for {
		wait := longest
		if deadline, ok := ctx.Deadline(); ok {
			// A Lambda goes on waiting, and billing, after its caller has left.
			wait = min(wait, max(time.Until(deadline), 0))
		}
		start := time.Now()
		items, err := m.pull(ctx, thread, wait)
		if err != nil || len(items) > 0 {
			return items, err
		}
		if m.sparing && time.Since(start) < pollPause {
			longest = 0
		}
		if err := sleep(ctx, jitter(pollPause)-time.Since(start)); err != nil {
			return nil, err
		}
	}
}

func (m mailbox) ack(ctx context.Context, receipts ...string) error {
	for batch := range slices.Chunk(receipts, wire.MaxReceipts) {
		body, err := json.Marshal(wire.AckRequest{Receipts: batch})
		if err != nil {
			return err
		}
		if err := m.do(ctx, call{method: http.MethodPost, path: "/ack", body: body}, nil); err != nil {
			return err
		}
	}
	return nil
}

func (m mailbox) revoke(ctx context.Context) error {
	return m.do(ctx, call{method: http.MethodDelete}, nil)
}

// seconds rounds up, so that a short time does not become none.
func seconds(d time.Duration) string {
	return strconv.FormatInt(int64((d+time.Second-1)/time.Second), 10)
}
