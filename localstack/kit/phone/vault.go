package phone

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"slices"
	"time"

	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// VaultRequest is a request for a secret, with the bytes that a release names.
type VaultRequest struct {
	message.VaultRequest
	Data []byte

	received time.Time
}

// NextVaultRequest waits for a vault request that is not withdrawn, and leaves it unanswered.
func (p *Phone) NextVaultRequest(ctx context.Context) (VaultRequest, error) {
	for {
		var r VaultRequest
		var err error
		if r.Data, err = p.Next(ctx, &r.VaultRequest); err != nil {
			return r, err
		}
		r.received = time.Now()
		if withdrawn, err := p.Withdrawn(ctx, r); err != nil || !withdrawn {
			return r, err
		}
	}
}

// Release answers r with fields.
func (p *Phone) Release(ctx context.Context, r VaultRequest, fields message.VaultFields) error {
	sealed, err := channel.SealRelease(r.Data, fields)
	if err != nil {
		return err
	}
	waited, err := p.waited(ctx, r)
	if err != nil {
		return err
	}
	return p.answerVault(ctx, r, message.VaultResponse{
		Response: message.Response{Decision: message.Approved}, Sealed: sealed, ReleasedAfterMs: waited,
	})
}

// Refuse denies r.
func (p *Phone) Refuse(ctx context.Context, r VaultRequest, note string) error {
	return p.answerVault(ctx, r,
		message.VaultResponse{Response: message.Response{Decision: message.Denied, Note: note}})
}

// waited returns how many milliseconds r's agent has waited, at least.
func (p *Phone) waited(ctx context.Context, r VaultRequest) (int64, error) {
	reports, err := pending[message.VaultWaiting](ctx, p)
	waited := time.Since(r.received).Milliseconds()
	for _, report := range reports {
		if report.RequestID == r.RequestID {
			waited = max(waited, report.WaitedMs)
		}
	}
	return waited, err
}

func (p *Phone) answerVault(ctx context.Context, r VaultRequest, answer message.VaultResponse) error {
	hash := sha256.Sum256(r.Data)
	answer.RequestID, answer.RequestHash = r.RequestID, hash[:]
	_, err := p.Send(ctx, channel.Address{Thread: r.RequestID, ID: "decision", TTL: message.ReleaseLife}, answer)
	return err
}

// Withdrawn reports whether the agent has said that it no longer waits for r.
func (p *Phone) Withdrawn(ctx context.Context, r VaultRequest) (bool, error) {
	statuses, err := pending[message.RequestStatus](ctx, p)
	return slices.ContainsFunc(statuses, func(s message.RequestStatus) bool {
		return s.RequestID == r.RequestID && s.State == message.StateWithdrawn
	}), err
}

// pending returns the unread messages of one type, and leaves them unread.
func pending[M message.Message](ctx context.Context, p *Phone) (all []M, err error) {
	var kind M
	_, err = p.Unread(ctx, kind)
	for _, name := range p.unread(kind.MessageType()) {
		var data message.Bytes
		var m M
		if read(p.path("unread", kind.MessageType(), name), &data) == nil && json.Unmarshal(data, &m) == nil {
			all = append(all, m)
		}
	}
	return all, err
}
