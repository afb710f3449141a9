package gate

import (
	"context"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/ask"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/history"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// Hold says how a call is held while its owner is asked.
type Hold struct {
	// Wait is how long the owner is waited for.
	Wait time.Duration
	// Via, if set, names this hook among several that may be shown the same call.
	Via string
	// Interruptible, if set, ends a context when the process is told to stop. It costs
	// a thread, so it is called only for a call that may wait.
	Interruptible func(context.Context) (context.Context, context.CancelFunc)
}

// Decide settles a tool call. A call with no effect that no rule restricts waits on no network.
func (c *Case) Decide(ctx context.Context, hold Hold) (reply host.Reply) {
	defer c.g.SendNews()
	start, g := time.Now(), c.g
	v := c.Verdict()
	if c.needsFreshPolicy(v) {
		g.Fetch(ctx)
		v = c.Verdict()
	}
	if v.Cause == rule.Unrestricted && !g.Asker().Holds(c.Fingerprint) {
		c.noteWrites(true)
		return host.Reply{Decision: host.Pass}
	}
	if hold.Interruptible != nil {
		var stop context.CancelFunc
		ctx, stop = hold.Interruptible(ctx)
		defer stop()
	}
	settle := func() host.Reply { return c.settle(ctx, v, remaining(hold.Wait, start)) }
	// What the rules deny now, another hook's earlier answer does not allow.
	if hold.Via == "" || v.Outcome == rule.Deny {
		reply = settle()
	} else {
		reply = c.Conversation.Once(ctx, state.Key(c.event.CallID, c.Fingerprint()), hold.Via, settle)
	}
	if reply.Decision != host.Deny {
		c.noteWrites(reply.Decision != host.Ask)
	}
	return reply
}

// remaining returns what is left of a wait, in whole seconds.
func remaining(wait time.Duration, since time.Time) time.Duration {
	return max(wait-time.Since(since).Truncate(time.Second), 0)
}

// needsFreshPolicy reports whether a verdict must wait for the newest policy.
func (c *Case) needsFreshPolicy(v rule.Verdict) bool {
	switch {
	case c.g.Pairing == nil, v.Cause == rule.Forbidden:
		return false
	case v.Cause != rule.Unrestricted:
		return true
	case len(c.Call.Findings) == 0 || !c.g.store().Stale():
		return false
	}
	c.g.triedStale = true
	return true
}

// settle acts on a verdict, after a look for an answer that came late.
func (c *Case) settle(ctx context.Context, v rule.Verdict, wait time.Duration) host.Reply {
	late := ""
	if v.Outcome == rule.Allow || v.Outcome == rule.Ask && c.hostAnswers(v) {
		if late = c.g.Asker().Unspent(ctx, c.Fingerprint(), c.event.Session); late == message.Denied {
			c.Facts.Refused = true
			v = c.Verdict()
		}
	}
	switch {
	case v.Outcome == rule.Ask && late == "" && c.hostAnswers(v):
		return c.prompt(v)
	case v.Outcome == rule.Ask, v.Cause == rule.Refused:
		return c.ask(ctx, v, wait)
	}
	c.withdraw(whyNeedless(v))
	return c.act(v)
}

// withdraw clears the card of an earlier attempt. At worst a needless one stays until it expires.
func (c *Case) withdraw(why string) {
	asker := c.g.Asker()
	c.g.hasNews = c.g.hasNews || asker.Holds(c.Fingerprint)
	_ = asker.Withdraw(c.Fingerprint(), c.event.Session, why)
}

// hostAnswers reports whether the host's own prompt stands in for the owner's devices.
func (c *Case) hostAnswers(v rule.Verdict) bool {
	if _, desk := c.rules(); desk {
		return c.event.CanAsk && v.People() == 1 && !v.Has(rule.Tamper, rule.Unsure) && !c.Call.Has(effect.Opaque)
	}
	return c.event.CanAsk && c.g.Local()
}

// prompt hands the call to the host's own prompt.
func (c *Case) prompt(v rule.Verdict) host.Reply {
	kind := history.Prompted
	if c.g.Pairing != nil {
		kind = message.EventDesk
	}
	// With a phone, a use that cannot be recorded is not allowed: the owner was promised a history.
	if err := c.record(kind, v); err != nil && c.g.Pairing != nil {
		return refuse(err)
	}
	c.withdraw("")
	return host.Reply{Decision: host.Ask, Reason: c.promptText(v)}
}

// ask puts the call to the owner, and judges it again before an approval counts.
func (c *Case) ask(ctx context.Context, v rule.Verdict, wait time.Duration) host.Reply {
	g, latest := c.g, v
	if g.Pairing == nil && !g.Local() {
		return refuse(g.unpaired) // A pairing that cannot be used does not hand the answer to this computer.
	}
	request := ask.Request{
		Key: c.Fingerprint(), Conversation: c.event.Session, Wait: wait, Sent: g.sent,
		Held: &ask.Call{Host: c.host, Tool: c.event.Tool, Params: c.event.Params, Dir: c.Dir, Session: c.event.Session},
		Card: func() message.Check { return c.card(ctx, v) },
		Need: func() ask.Need { return need(latest) },
		Reconsider: func(ctx context.Context) string {
			if g.Fetch(ctx); g.Pairing != nil && g.Pairing.Ended() {
				return message.WhyInterrupted // No answer counts now, and examining would store the conversation again.
			}
			now := c.again()
			if latest = now.Verdict(); latest.Outcome != rule.Deny && now.Fingerprint() != c.Fingerprint() {
				return message.WhyChanged
			}
			return whyNeedless(latest)
		},
	}
	if g.Pairing == nil {
		request.Wait = 0
	} else if g.held() != nil && g.held().Away {
		request.Wait, request.Life = 0, message.AwayLife
	}
	out, err := g.Asker().Ask(ctx, request)
	g.hasNews = g.hasNews || out.Status != ask.Repeated && out.Status != ask.Flooded
	switch {
	case err != nil:
		return refuse(err)
	case out.Why == message.WhyChanged:
		return refuse(errChanged)
	case out.Status == ask.Withdrawn && out.Why != message.WhyInterrupted:
		return c.act(latest)
	case out.Status == ask.Approved && !out.Local && g.Installed.AnswersPrompts(c.host):
		return host.Reply{Decision: host.Approve, Reason: "Approved on the owner's device."}
	case out.Status == ask.Approved:
		return host.Reply{Decision: host.Pass}
	case out.Status == ask.Repeated:
		_ = c.record(message.EventRepeat, v) // The call is denied either way.
	case out.Status == ask.Flooded:
		_ = c.record(message.EventFlood, v)
		g.flooded()
	}
	return host.Reply{Reason: out.Advice()}
}

// whyNeedless says why a verdict needs no request, or is "" if it does.
func whyNeedless(v rule.Verdict) string {
	switch v.Cause {
	case rule.Paused:
		return message.WhyPaused
	case rule.Unusable, rule.Forbidden, rule.TooFewPeople:
		return message.WhyForbidden
	case rule.Granted:
		return message.WhyGranted
	case rule.Unrestricted:
		return message.WhyUnrestricted
	default:
		return ""
	}
}

// act carries out a verdict that needs nobody's answer, and records it for the owner.
func (c *Case) act(v rule.Verdict) host.Reply {
	switch v.Cause {
	case rule.Unrestricted:
		return host.Reply{Decision: host.Pass}
	case rule.Granted:
		// A use that cannot be recorded is not allowed: the owner was promised a history.
		for _, id := range v.Grants {
			if err := c.g.Pairing.Queue("use."+channel.NewID(), c.grantUse(id)); err != nil {
				return refuse(err)
			}
		}
		c.g.hasNews = true
		return host.Reply{Decision: host.Pass}
	case rule.Forbidden:
		_ = c.record(message.EventForbidden, v) // The call is denied either way.
	case rule.TooFewPeople:
		_ = c.record(message.EventTooFew, v)
		return host.Reply{Reason: c.g.tooFew() + namedRules(v)}
	case rule.Unusable:
		c.g.alertFaults(v.Faults)
		return host.Reply{Reason: denial(v), Warning: "Agent Constitution denies every call: " + v.Faults[0].Error()}
	}
	return host.Reply{Reason: denial(v)}
}

func refuse(err error) host.Reply { return host.Reply{Reason: Explain(err)} }
