// Package vault asks the owner for secrets, and takes them where the owner was
// told they would go: into a command's environment, into the browser tool's
// parameters, or into a short-lived file. docs/protocol/vault.md has the messages.
package vault

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/ask"
	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

const (
	// tidyLimit bounds an exchange that the outcome does not depend on.
	tidyLimit = time.Second
	// waitingEvery is also the most that a release loses when the app is opened late.
	waitingEvery = 10 * time.Second
)

// Why nothing was released. Each tells the agent what to do.
var (
	ErrDenied     = errors.New("the owner refused. Do not ask for it in chat, and do not try another way")
	ErrPaused     = errors.New("this agent is paused. Stop, and do nothing more until it is resumed in the app")
	ErrUnanswered = errors.New("the owner did not answer in time. " +
		"Tell the user, and ask again once they have the app open")
	ErrLate        = errors.New("the release may be over 60 seconds old, so it was not opened. Ask again")
	ErrInterrupted = errors.New("interrupted before the owner answered")
)

// Asker asks one pairing's owner.
type Asker struct {
	Line ask.Line
	Now  func() time.Time
	// Allowed returns ErrPaused, or another reason why the agent may have nothing now.
	Allowed func(context.Context) error
	// Sent is called once the relay has the request.
	Sent func(notified bool)
	// Attend is as in an ask.Asker.
	Attend func(id string) (end func(state, why string))
}

// Release is what the owner gave.
type Release struct {
	Fields message.VaultFields
	// Until is when the fields stop being good, on this machine's clock.
	Until time.Time
}

// asking is one request on its way.
type asking struct {
	Asker
	id      string
	request []byte
	key     channel.ReleaseKey
	start   time.Time
}

// Ask sends request, with its id and key filled in, and waits for the answer.
func (a Asker) Ask(ctx context.Context, request message.VaultRequest) (Release, error) {
	if err := a.Allowed(ctx); err != nil {
		return Release{}, err
	}
	key, err := channel.NewReleaseKey()
	if err != nil {
		return Release{}, err
	}
	request.RequestID, request.PublicKey = channel.NewID(), key.Public()
	data, err := message.Marshal(request)
	if err != nil {
		return Release{}, err
	}
	q := asking{Asker: a, id: request.RequestID, request: data, key: key, start: a.Now()}
	end := a.Attend(q.id)
	release, err := q.exchange(ctx, time.Duration(request.WaitSeconds)*time.Second)
	if ctx.Err() != nil {
		release, err = Release{}, ErrInterrupted
	}
	end(fate(err))
	return release, err
}

// fate says what became of a request that ended with err.
func fate(err error) (state, why string) {
	switch {
	case err == nil, errors.Is(err, ErrDenied):
		return message.StateUsed, ""
	case errors.Is(err, ErrPaused):
		return message.StateWithdrawn, message.WhyPaused
	case errors.Is(err, ErrUnanswered), errors.Is(err, ErrLate):
		return message.StateWithdrawn, message.WhyExpired
	}
	return message.StateWithdrawn, message.WhyInterrupted
}

func (q asking) exchange(ctx context.Context, wait time.Duration) (Release, error) {
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	sending, sent := context.WithTimeout(ctx, ask.SendLimit)
	notified, err := q.Line.SendBytes(sending, channel.Address{ID: q.id, TTL: wait, Notify: true}, q.request)
	sent()
	if err != nil {
		return Release{}, err
	}
	q.Sent(notified)
	go q.tellTime(ctx)

	var forbidden error
	answer, err := ask.Question{
		ID: q.id, Data: q.request, AnswerType: message.VaultResponse{}.MessageType(),
		Reconsider: func(ctx context.Context) string {
			if forbidden = q.Allowed(ctx); forbidden != nil {
				return message.WhyForbidden
			}
			return ""
		},
	}.Wait(ctx, q.Line)
	if err != nil && ctx.Err() != nil && !errors.Is(err, channel.ErrUnreachable) {
		return Release{}, ErrUnanswered
	}
	if answer.Decision != "" {
		q.remove(ctx, answer.Received)
	}
	var response message.VaultResponse
	if err := cmp.Or(err, forbidden, answer.Received.Decode(&response)); err != nil {
		return Release{}, err
	}
	return q.open(response)
}

// remove takes a release off the relay. What stays expires, and only this process can open it.
func (q asking) remove(ctx context.Context, release channel.Received) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), tidyLimit)
	defer cancel()
	_ = q.Line.Ack(ctx, release)
}

func (q asking) open(answer message.VaultResponse) (Release, error) {
	if answer.Decision != message.Approved {
		if answer.Note != "" {
			return Release{}, fmt.Errorf("%w. The owner's note: %s", ErrDenied, answer.Note)
		}
		return Release{}, ErrDenied
	}
	now := q.Now()
	waited := elapsed(q.start, now)
	released := time.Duration(min(max(answer.ReleasedAfterMs, 0), waited.Milliseconds())) * time.Millisecond
	left := released + message.ReleaseLife - waited
	if left <= 0 {
		return Release{}, ErrLate
	}
	fields, err := q.key.Open(q.request, answer.Sealed)
	if err != nil {
		return Release{}, fmt.Errorf("the release is unusable; update the app and agentcli: %w", err)
	}
	return Release{fields, now.Add(left)}, nil
}

// tellTime lets the phone date its release by this process's clock.
func (q asking) tellTime(ctx context.Context) {
	ticker := time.NewTicker(waitingEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			waiting := message.VaultWaiting{RequestID: q.id, WaitedMs: elapsed(q.start, q.Now()).Milliseconds()}
			q.tell(ctx, waitingEvery, channel.Address{ID: "wait." + q.id, TTL: message.ReleaseLife}, waiting)
		}
	}
}

// tell sends a message whose loss can only shorten a release.
func (q asking) tell(ctx context.Context, limit time.Duration, to channel.Address, m message.Message) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if data, err := message.Marshal(m); err == nil {
		_, _ = q.Line.SendBytes(ctx, to, data)
	}
}

// elapsed takes the longer of two measures, since the monotonic clock stands
// still while a laptop sleeps, and the wall clock can be set back.
func elapsed(from, to time.Time) time.Duration {
	return max(to.Sub(from), to.Round(0).Sub(from.Round(0)))
}
