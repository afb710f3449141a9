package gate

import (
	"context"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/approval"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/toolcall"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// Question is a request in the agent's own words.
type Question struct {
	Rule, Action, Reason string
	// Command, if set, is the shell command that an approval lets through once.
	Command string
}

// Check asks the owner, whatever the directives restrict. Only a pause, or a
// grant of exactly q.Command, answers in the owner's place.
func (g Gate) Check(ctx context.Context, q Question) (approval.Outcome, error) {
	call := toolcall.Command("check", q.Command).Examine(g.Env)
	// The reason is left out, since a model words it anew each time that it asks.
	request := approval.Request{Key: approval.Key("check", q.Rule, q.Action, q.Command, g.resolved(call.Dir))}
	if q.Command != "" {
		request.KeepFor = g.fingerprint(call)
		request.Key = approval.Key(request.Key, request.KeepFor) // A late answer is about the scripts as they were.
	}
	// A late answer may be waiting, and a pause may have followed it.
	fresh := g.asker().Holds(request.Key)
	return g.resolve(ctx, call, func(ctx context.Context) (standing, approval.Request) {
		held, _ := g.Policy.Load()
		// The card goes out first unless the held policy might answer it.
		if fresh || q.Command != "" || held != nil && held.Paused {
			held, _ = g.Policy.Current(ctx)
		}
		fresh = true
		request.Check = g.questionCard(held, q, call)
		if q.Command == "" && (held == nil || !held.Paused) {
			return standing{}, request
		}
		return g.standing(held, call, nil), request
	})
}

func (g Gate) questionCard(held *message.Policy, q Question, call Call) message.Check {
	card := message.Check{
		Source: message.SourceCheck, RuleTitle: q.Rule, ActionDescription: q.Action, Reason: q.Reason,
		Command: q.Command, Cwd: call.Dir, Findings: findings(call),
	}
	if q.Command != "" {
		card.GrantOffers = g.offers(call, nil)
	}
	if held == nil {
		return card
	}
	for _, rule := range held.Rules {
		if rule.Enabled && strings.EqualFold(rule.Title, strings.TrimSpace(q.Rule)) {
			card.Directives = append(card.Directives, message.RuleRef{ID: rule.ID, Title: rule.Title})
		}
	}
	return card
}
