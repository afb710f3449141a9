// Package ask puts a request to whoever answers for the owner, and waits: their
// devices, or this computer when there are none. A device's decision counts only
// if it is signed for the request's exact bytes, and it is spent once: each request
// is a locked file that is removed before the caller hears "approved". A request
// that outlives its wait is taken over by the next identical one.
package ask

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/device"
	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// shortestSend lets a request leave even when the caller will not wait for its answer.
const shortestSend = 3 * time.Second

// errBehind leaves an approval unspent: what the owner changed before it may have been a pause.
var errBehind = errors.New("the owner has changed the rules, and they could not be fetched; " +
	"check the network, then repeat the same call")

// An Approver answers for the owner: a *state.Pairing, or this computer.
type Approver interface {
	Line
	Pull(ctx context.Context, thread string) ([]channel.Received, error)
	// Verify fails for a stored answer that the approver did not give.
	Verify(channel.Signed) error
	// QueueNews keeps news of a request, for the caller to flush.
	QueueNews(id string, m message.Message) error
	// Path returns a place for state that ends with this approver.
	Path(elem ...string) string
}

// Asker asks the owner, and whoever else the owner has admitted.
type Asker struct {
	Approver Approver
	Now      func() time.Time
	// Roster, if set, returns the further devices as they stand, after any Reconsider too.
	Roster func() device.Roster
	// Policy, if set, returns the version of the policy in force, after any Reconsider too.
	Policy func() int64
}

// Request is a question for the owner.
type Request struct {
	// Key identifies the request across attempts; see state.Key.
	Key string
	// Conversation, if set, is the only one that may take a late answer.
	Conversation string
	// Card returns what the owner sees. Ask sets its id and times.
	Card func() message.Check
	Wait time.Duration
	// Life is message.RequestLife unless set.
	Life time.Duration
	// Held, if set, is the tool call that a hook holds. Such a request counts
	// against the limits on cards, and is withdrawn if its hook is interrupted.
	Held *Call
	// KeepFor, if set, is the key of one later request that an approval also answers.
	KeepFor string
	// Sent, if set, is called once the approver has the request.
	Sent func(notified bool)
	// Reconsider is as in a Question.
	Reconsider func(context.Context) (why string)
	// Need, if set, returns whose approvals it takes by the rules as they stand.
	Need func() Need
}

// Ask returns the owner's decision, or why there is none yet. An error means
// that the action must not run.
func (a Asker) Ask(ctx context.Context, req Request) (Outcome, error) {
	start := time.Now()
	t := a.takeOver(ctx, req)
	if t == nil {
		var refusal Status
		var err error
		if t, refusal, err = a.open(req); t == nil {
			return Outcome{Status: refusal}, err
		}
	}
	defer t.close()
	q := t.question()
	q.Reconsider, q.panel = req.Reconsider, a.panel(t, req.Need)

	if t.Decision != nil {
		return a.resume(ctx, t, q, req)
	}
	t.attend()
	answer, err := a.deliver(ctx, t, q, req)
	if answer == nil && err == nil {
		if req.Sent != nil {
			req.Sent(t.anyNotified())
		}
		answer, err = a.await(ctx, t, q, req.Wait-time.Since(start))
	}
	switch {
	case answer != nil:
		return a.settle(t, req, *answer)
	case ctx.Err() != nil && req.Held != nil:
		return a.settle(t, req, Answer{Void: message.WhyInterrupted})
	case t.Sent && req.Wait > 0:
		a.report(t.record, message.StateStopped, "")
	}
	if err != nil {
		return Outcome{}, err
	}
	return a.outcome(t, Pending), nil
}

// takeOver returns an earlier request for the same thing, or nil. Of several, one
// that was denied comes first, and then an approval that a check kept.
func (a Asker) takeOver(ctx context.Context, req Request) *ticket {
	if len(a.namesOf(req.Key)) > 1 {
		if name, decision := a.unspent(ctx, req.Key, req.Conversation); decision == message.Denied {
			done := a.turn()
			t := a.take(name)
			if done(); t != nil {
				return t
			}
		}
	}
	if t := a.adopt(keptKey(req.Key), ""); t != nil {
		return t
	}
	return a.adopt(req.Key, req.Conversation)
}

// resume acts on a decision that was stored. If its approvals no longer suffice,
// since a device was removed or a rule now takes two, the question is put anew.
func (a Asker) resume(ctx context.Context, t *ticket, q Question, req Request) (Outcome, error) {
	if len(t.Guests) == 0 && a.Approver.Verify(*t.Decision) != nil {
		return Outcome{}, errors.Join(errors.New("a stored approval is not the phone's; ask again"), t.spend())
	}
	if answer, ended := q.read(ctx, t.stored()); ended {
		return a.settle(t, req, answer)
	}
	if err := a.withdraw(t, message.WhyChanged); err != nil {
		return Outcome{}, err
	}
	return a.Ask(ctx, req)
}

// keptKey files kept approvals apart, so that they are found before unanswered requests.
func keptKey(key string) string { return "kept-" + key }

// open makes a new request. It returns no ticket for one that the limits on cards refuse.
func (a Asker) open(req Request) (_ *ticket, refusal Status, err error) {
	if refusal = a.refusal(req); refusal != "" {
		return nil, refusal, nil
	}
	now, check := a.Now(), req.Card()
	check.RequestID, check.CreatedAt = channel.NewID(), now.UnixMilli()
	check.WaitSeconds, check.LifeSeconds = int(req.Wait.Seconds()), int(req.Life.Seconds())
	var need Need
	if req.Need != nil {
		need = req.Need()
	}
	if seats := need.asks(a.seats()); len(seats) > 1 {
		check.Tally, _ = need.count(seats, nil)
	}
	data, err := message.Marshal(check)
	if err != nil {
		return nil, "", err
	}
	if len(data) > message.MaxSize {
		return nil, "", fmt.Errorf("the request is %d bytes, over the %d that the phone can be shown, "+
			"and it is never cut; split it into smaller steps", len(data), message.MaxSize)
	}
	return a.admit(req, record{
		ID: check.RequestID, CreatedAt: now, LifeSeconds: check.LifeSeconds, Request: data,
		Conversation: req.Conversation, Held: req.Held, Need: need,
	})
}

// deliver gets the request to the approver, unless a late answer ends it first.
func (a Asker) deliver(ctx context.Context, t *ticket, q Question, req Request) (*Answer, error) {
	ctx, cancel := context.WithTimeout(ctx, min(max(req.Wait, shortestSend), SendLimit))
	defer cancel()
	again := t.Sent
	if again {
		received, err := q.panel.Pull(ctx)
		if err != nil {
			return nil, err
		}
		if answer, ended := q.read(ctx, append(received, t.stored()...)); ended {
			return &answer, nil
		}
	}
	if err := q.panel.deliver(ctx); err != nil {
		return nil, err
	}
	if again {
		q.panel.tellWaiting(ctx, req.Wait)
	}
	return nil, t.save()
}

// await returns no answer and no error if the wait ends first.
func (a Asker) await(ctx context.Context, t *ticket, q Question, wait time.Duration) (*Answer, error) {
	left := t.left(a.Now())
	waiting, cancel := context.WithTimeout(ctx, min(wait, left))
	defer cancel()
	answer, err := q.Wait(waiting, q.panel)
	switch {
	case err == nil:
		return &answer, nil
	case waiting.Err() == nil || errors.Is(err, channel.ErrUnreachable):
		return nil, err
	case ctx.Err() == nil && left <= wait:
		return &Answer{Void: message.WhyExpired}, nil
	}
	return nil, nil
}

// settle spends a request, and only then acts on its answer.
func (a Asker) settle(t *ticket, req Request, answer Answer) (Outcome, error) {
	if answer.Void == "" && answer.approves() && a.Policy != nil && t.Announced > a.Policy() {
		return Outcome{}, errors.Join(errBehind, t.save())
	}
	if err := t.spend(); err != nil {
		return Outcome{}, err
	}
	if t.left(a.Now()) <= 0 { // Timers stand still while a laptop sleeps.
		answer.Void = cmp.Or(answer.Void, message.WhyExpired)
	}
	out := a.outcome(t, Denied)
	if answer.Void != "" {
		a.end(t, message.StateWithdrawn, answer.Void)
		if out.Status, out.Why = Withdrawn, answer.Void; answer.Void == message.WhyExpired {
			out.Status = Expired
		}
		return out, nil
	}
	a.end(t, message.StateUsed, "")
	out.Note = answer.Note
	if !answer.approves() {
		a.noteDenial(req)
		return out, nil
	}
	if req.KeepFor != "" {
		t.Decision = &answer.Received.Signed
		// If it cannot be kept, the gate asks again, which is safe.
		if kept, err := a.create(keptKey(req.KeepFor), t.record); err == nil {
			kept.close()
		}
	}
	out.Status = Approved
	return out, nil
}

func (a Asker) outcome(t *ticket, status Status) Outcome {
	_, local := a.Approver.(Computer)
	return Outcome{
		Status: status, RequestID: t.ID, Notified: t.anyNotified(), Local: local,
		Life: t.life(), Tally: a.tally(t.record),
	}
}
