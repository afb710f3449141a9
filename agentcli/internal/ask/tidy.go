package ask

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// Unspent returns the decision that a call's request has been given and that
// nobody has used yet, or "". It asks the approver, briefly, and spends nothing.
func (a Asker) Unspent(ctx context.Context, key, conversation string) (decision string) {
	_, decision = a.unspent(ctx, key, conversation)
	return decision
}

// unspent also names the request that has the decision. A denial wins over approvals.
func (a Asker) unspent(ctx context.Context, key, conversation string) (name, decision string) {
	ctx, cancel := context.WithTimeout(ctx, shortestSend)
	defer cancel()
	for _, other := range a.namesOf(key) {
		r, live := a.peek(other)
		if !live || !r.belongsTo(conversation) {
			continue
		}
		if found := a.collect(ctx, other, r); found != "" && decision != message.Denied {
			name, decision = other, found
		}
	}
	return name, decision
}

// collect fetches and keeps the answer to a request that nobody waits on, and returns its decision.
func (a Asker) collect(ctx context.Context, name string, r record) (decision string) {
	if exists(a.base(name) + waitingSuffix) {
		return ""
	}
	peeked := a.panel(&ticket{record: r}, nil)
	var received []channel.Received
	// Where several devices were asked, a denial may follow an approval.
	if r.Sent && (r.Decision == nil || len(r.Guests) > 0) {
		received, _ = peeked.Pull(ctx) // Offline, no answer is known.
	}
	news := r.question().answersIn(received)
	answer, found := peeked.settled(news)
	if len(peeked.Votes) > len(r.stored()) {
		a.keep(name, news, peeked.Announced)
	}
	switch {
	case !found:
		return ""
	case answer.approves():
		return message.Approved
	}
	return message.Denied
}

// keep adds answers to the record of a request that nobody waits on.
func (a Asker) keep(name string, answers []Answer, announced int64) {
	a.amend(name, func(t *ticket) {
		t.Announced = max(t.Announced, announced)
		if answer, found := a.panel(t, nil).settled(answers); found {
			t.Decision = &answer.Received.Signed
		}
		_ = t.save() // They are still on the relay.
		if len(t.Guests) > 0 {
			a.end(t, message.StateStopped, "") // The other cards learn who answered.
		}
	})
}

// amend changes a live request that nobody waits on, and lets go of it within one turn.
func (a Asker) amend(name string, change func(*ticket)) {
	defer a.turn()()
	if t := a.take(name); t != nil {
		defer t.close()
		change(t)
	}
}

// Withdraw clears a request of this key from the owner's devices.
func (a Asker) Withdraw(key, conversation, why string) error {
	t := a.adopt(key, conversation)
	if t == nil {
		return nil
	}
	defer t.close()
	return a.withdraw(t, why)
}

func (a Asker) withdraw(t *ticket, why string) error {
	if err := t.spend(); err != nil {
		return err
	}
	a.end(t, message.StateWithdrawn, why)
	return nil
}

// Attend records a request that only this process can use, so that its death is
// reported. The function that it returns reports how the request ended.
func (a Asker) Attend(id string) (end func(state, why string)) {
	t, err := a.create("own", record{ID: id, CreatedAt: a.Now()})
	if err == nil {
		t.attend()
	}
	return func(state, why string) {
		if err == nil {
			_ = t.spend() // If it stays, it expires.
			t.close()
		}
		a.report(record{ID: id}, state, why)
	}
}

// Bury ends the requests whose process died while it waited, and reports whether
// there were any. It uses no network. A check's request stays, for its next attempt.
func (a Asker) Bury() (found bool) {
	marked := a.names(waitingSuffix)
	if len(marked) == 0 {
		return false
	}
	defer a.turn()()
	for _, name := range marked {
		t, _ := a.lock(name)
		if t == nil {
			continue
		}
		if exists(t.base+waitingSuffix) && state.Read(t.base+recordSuffix, ledgerVersion, &t.record) == nil {
			if found = true; t.Held == nil && len(t.Request) > 0 {
				a.report(t.record, message.StateStopped, "")
			} else {
				_ = a.withdraw(t, message.WhyInterrupted)
			}
		}
		t.close()
	}
	return found
}

// Tidy brings up to date the requests that nobody waits on. It keeps their answers,
// and withdraws those that have expired, or for which needless gives a reason.
func (a Asker) Tidy(ctx context.Context, needless func(Call) (why string)) {
	a.Bury()
	for _, name := range a.names(recordSuffix) {
		r, live := a.peek(name)
		why := ""
		if live && a.collect(ctx, name, r) == "" && r.Held != nil && ctx.Err() == nil {
			why = needless(*r.Held)
		}
		if live && why == "" {
			continue
		}
		a.amend(name, func(t *ticket) {
			if why != "" {
				_ = a.withdraw(t, why) // At worst a needless card stays until it expires.
			}
		})
	}
	a.removeStrays()
}

// removeStrays removes what belongs to no request: a process died as it wrote or spent one.
func (a Asker) removeStrays() {
	records := strings.Join(a.names(recordSuffix), " ")
	for _, name := range a.names("") {
		stem := strings.TrimSuffix(name, filepath.Ext(name))
		belongs := stem != "" && strings.Contains(records, stem)
		if !belongs && !state.Within(a.base(name), a.Now(), time.Minute) {
			_ = os.Remove(a.base(name))
		}
	}
}
