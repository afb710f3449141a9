// Package gate holds a tool call against the owner's policy. It lets through
// what no directive restricts, what a scope frees and what a grant covers, and
// asks the phone about the rest, once for the whole call.
package gate

import (
	"context"
	"errors"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/approval"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/policy"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/toolcall"
	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// reportLimit bounds the telling of the phone about a call that is already settled.
const reportLimit = time.Second

const pausedNote = "This agent is paused. Stop, and do nothing more until it is resumed in the app."

// Gate judges calls for one pairing.
type Gate struct {
	Policy policy.Store
	// Env describes the machine, and the directory that calls start in.
	Env effect.Env
	// Temp lists the folders of temporary files.
	Temp []string
	// Wait is how long the owner is waited for.
	Wait time.Duration
	// Sent, if set, is called once a request has reached the relay.
	Sent func(notified bool)
}

// Call is a tool call, and what was found in it.
type Call = toolcall.Examined

// Restricts reports whether the held policy stands in the call's way, so that
// it needs Decide. It uses no network.
func (g Gate) Restricts(call Call) bool {
	held, _ := g.Policy.Load() // Without one, every effect is restricted.
	return held != nil && held.Paused || len(g.restrictions(held, call)) > 0
}

// Decide returns "" if the call may run, and otherwise what to tell the model.
func (g Gate) Decide(ctx context.Context, call Call) (denial string) {
	key := g.fingerprint(call)
	outcome, err := g.resolve(ctx, call, func(ctx context.Context) (standing, approval.Request) {
		held, _ := g.Policy.Current(ctx)
		found := g.restrictions(held, call)
		if len(found) == 0 && (held == nil || !held.Paused) {
			return standing{why: message.WhyUnrestricted}, approval.Request{Key: key}
		}
		return g.standing(held, call, found), approval.Request{Key: key, Check: g.card(call, found)}
	})
	switch {
	case err != nil:
		return Explain(err)
	case outcome.Status == approval.Approved:
		return ""
	}
	return outcome.Advice()
}

func (g Gate) asker() approval.Asker {
	return approval.Asker{Pairing: g.Policy.Pairing, Now: g.Policy.Now}
}

// standing is the policy's own answer to a call. An empty why means: ask.
type standing struct {
	why    string
	grants []string
}

// resolve asks the owner unless the policy answers first, or meanwhile.
func (g Gate) resolve(ctx context.Context, call Call, judge func(context.Context) (standing, approval.Request)) (approval.Outcome, error) {
	asker, start := g.asker(), time.Now()
	stands, request := judge(ctx)
	if stands.why == "" {
		request.Wait, request.Sent = max(g.Wait-time.Since(start).Truncate(time.Second), 0), g.Sent
		request.Reconsider = func(ctx context.Context) string {
			stands, _ = judge(ctx)
			return stands.why
		}
		if outcome, err := asker.Ask(ctx, request); err != nil || outcome.Status != approval.Withdrawn {
			return outcome, err
		}
	} else {
		_ = asker.Withdraw(request.Key, stands.why) // At worst a needless card stays until it expires.
	}
	// A use that cannot be recorded is not allowed: the owner was promised a history.
	for _, id := range stands.grants {
		if err := g.Policy.Pairing.Queue("use."+channel.NewID(), grantUse(id, call)); err != nil {
			return approval.Outcome{}, err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, reportLimit)
	defer cancel()
	_ = g.Policy.Pairing.Flush(ctx) // What is left goes with the next heartbeat.
	if stands.why == message.WhyPaused {
		return approval.Outcome{Status: approval.Denied, Note: pausedNote}, nil
	}
	return approval.Outcome{Status: approval.Approved}, nil
}

// Explain tells the model that an action is not approved because of err.
func Explain(err error) string {
	text := "NOT APPROVED: " + err.Error()
	switch {
	case errors.Is(err, channel.ErrRevoked):
		text += "; if the owner removed this agent, pair again with agentcli pair --force"
	case errors.Is(err, channel.ErrUnreachable), errors.Is(err, context.DeadlineExceeded):
		text += "; check the network, then repeat the same call"
	}
	return text + ". Do not proceed, and do not try another way. Tell the user."
}
