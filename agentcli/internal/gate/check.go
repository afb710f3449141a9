package gate

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/ask"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/stake"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/toolcall"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// Question is a request in the agent's own words.
type Question struct {
	Rule, Action, Reason string
	// Command, if set, is the shell command that an approval lets through once.
	Command string
	// Dir is the folder that it is asked from.
	Dir  string
	Wait time.Duration
}

// Checked is the answer to a Question.
type Checked struct {
	ask.Outcome
	// Text tells the agent what to do.
	Text string
}

// A check is a Question on its way.
type check struct {
	*Case
	Question
	// key identifies it. The reason is left out, since a model words it anew each time that it asks.
	key string
}

func (g *Gate) examineQuestion(q Question) check {
	c := check{Case: g.Examine("", host.Event{Dir: q.Dir}, toolcall.Command("check", q.Command)), Question: q}
	c.key = state.Key("check", q.Rule, q.Action, q.Command, resolved(q.Dir))
	if q.Command != "" {
		c.key = state.Key(c.key, c.Fingerprint()) // A late answer is about the scripts as they were.
	}
	return c
}

// Check asks the owner, whatever the rules restrict. Only a denial by the rules, or
// a grant of this very question, answers in the owner's place.
func (g *Gate) Check(ctx context.Context, q Question) (Checked, error) {
	defer g.SendNews()
	start, c, asker := time.Now(), g.examineQuestion(q), g.Asker()
	if c.Rules().Off {
		return Checked{}, state.ErrNotPaired
	}
	v := c.verdict()
	// The card goes out first unless the rules might answer it, or say who else to ask.
	hasGuests := g.Pairing != nil && g.Pairing.HasGuests()
	if v.Cause != rule.Forbidden && (v.Outcome != rule.Ask || q.Command != "" || hasGuests) {
		g.Fetch(ctx)
		v = c.verdict()
	}
	g.hasNews = true
	if v.Outcome == rule.Deny || v.Outcome == rule.Allow && asker.Unspent(ctx, c.key, "") != message.Denied {
		_ = asker.Withdraw(c.key, "", whyNeedless(v)) // At worst a needless card stays until it expires.
		return c.answer(v)
	}
	request := ask.Request{
		Key: c.key, Wait: remaining(q.Wait, start), Sent: g.sent,
		Card: func() message.Check { return c.card(ctx) },
		Need: func() ask.Need { return need(v) },
		Reconsider: func(ctx context.Context) string {
			g.Fetch(ctx)
			now := g.examineQuestion(q)
			if v = now.verdict(); v.Outcome != rule.Deny && now.key != c.key {
				return message.WhyChanged
			}
			return whyNeedless(v)
		},
	}
	if q.Command != "" {
		request.KeepFor = c.Fingerprint()
	}
	out, err := asker.Ask(ctx, request)
	switch {
	case err != nil || out.Status != ask.Withdrawn:
		return Checked{out, out.Advice()}, err
	case out.Why == message.WhyChanged:
		return Checked{}, errChanged
	}
	return c.answer(v)
}

// verdict is the command's, except that a question is always restricted: by the
// rule that it names, and with no grant but one made from the same question.
func (c check) verdict() rule.Verdict {
	v, set := c.Verdict(), c.Rules()
	if len(set.Faults) > 0 {
		return rule.Verdict{Outcome: rule.Deny, Cause: rule.Unusable, Faults: set.Faults}
	}
	if v.Outcome == rule.Deny {
		return v
	}
	for _, r := range c.named() {
		hold := rule.Hold{Kind: rule.ByRule, Rule: r}
		// With a command, a never-rule's conditions have had their say.
		if r.Never() && c.Command == "" {
			return rule.Verdict{Outcome: rule.Deny, Cause: rule.Forbidden, Holds: []rule.Hold{hold}}
		}
		if r.People > 1 {
			v.Holds = append(v.Holds, hold)
		}
	}
	if set.TooFew(v) {
		return rule.Verdict{Outcome: rule.Deny, Cause: rule.TooFewPeople, Holds: v.Holds}
	}
	for _, grant := range rule.Live(set.Grants, c.g.Now()) {
		if c.grantable(v) && grant.Cover == c.cover() {
			return rule.Verdict{Outcome: rule.Allow, Cause: rule.Granted, Grants: []string{grant.ID}}
		}
	}
	return rule.Verdict{Outcome: rule.Ask, Cause: rule.Restricted, Holds: v.Holds}
}

// grantable reports whether a grant may be made from the question.
func (c check) grantable(v rule.Verdict) bool { return c.Command != "" && v.Grantable() }

// named returns the rules whose title the agent gave.
func (c check) named() []rule.Rule {
	title := strings.TrimSpace(c.Rule)
	return slices.DeleteFunc(c.Rules().Rules, func(r rule.Rule) bool { return !strings.EqualFold(r.Title, title) })
}

func (c check) cover() message.Cover {
	return message.Cover{Kind: message.CoverExact, Fingerprint: c.Fingerprint() + "." + c.key}
}

// answer is the rules' own.
func (c check) answer(v rule.Verdict) (Checked, error) {
	reply := c.act(v)
	switch {
	case reply.Decision == host.Pass:
		out := ask.Outcome{Status: ask.Approved}
		return Checked{out, out.Advice()}, nil
	case v.Cause == rule.Paused:
		return Checked{ask.Outcome{Status: ask.Denied, Note: pausedNote}, reply.Reason}, nil
	case v.Cause == rule.Forbidden, v.Cause == rule.TooFewPeople:
		return Checked{ask.Outcome{Status: ask.Denied}, reply.Reason}, nil
	case v.Cause == rule.Unusable:
		return Checked{}, v.Faults[0]
	}
	return Checked{}, errors.New("the use of a grant could not be recorded; check that the disk has room")
}

func (c check) card(ctx context.Context) message.Check {
	v := c.verdict()
	card := message.Check{
		Source: message.SourceCheck, RuleTitle: c.Rule, ActionDescription: c.Action, Reason: c.Reason,
		Command: c.Command, Cwd: c.Call.Dir, Findings: c.findings(v), Origin: c.origin(), Directives: refs(v),
		Stakes: stake.Look(ctx, c.Call, v.Holds, c.Facts.Disk),
	}
	if c.g.Pairing != nil && c.grantable(v) {
		card.GrantOffers = []message.GrantOffer{{Label: "This exact call, in this folder", Cover: c.cover()}}
	}
	for _, r := range c.named() {
		if !slices.Contains(card.Directives, r.Ref()) {
			card.Directives = append(card.Directives, r.Ref())
		}
	}
	return card
}
