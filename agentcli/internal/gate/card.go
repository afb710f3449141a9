package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/approval"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// These bound what is said about a call. The call itself is never cut.
const (
	maxFindings   = 50
	maxUseSummary = 2000
)

// fingerprint is the same for calls that would do the same thing, whichever
// shell tool carries them.
func (g Gate) fingerprint(call Call) string {
	tool, rest := call.Tool, call.Rest()
	if call.Command != "" && rest == "" {
		tool = ""
	}
	parts := []string{"call", tool, call.Command, rest, g.resolved(call.Dir), call.Scripts}
	// The same words push another branch after a checkout.
	for _, f := range call.Findings {
		for _, t := range f.Targets {
			if t.Kind == effect.Branch {
				parts = append(parts, t.Value)
			}
		}
	}
	return approval.Key(parts...)
}

// card describes a restricted call to the owner. None of its words are the agent's,
// other than the call itself.
func (g Gate) card(call Call, found []restriction) message.Check {
	card := message.Check{
		Source: message.SourceGate, Tool: call.Tool, Command: call.Command, Params: call.Rest(),
		Cwd: call.Dir, Findings: findings(call), GrantOffers: g.offers(call, found),
	}
	var summaries []string
	for _, r := range found {
		card.RuleTitle = cmp.Or(card.RuleTitle, r.rule.Title)
		if ref := (message.RuleRef{ID: r.rule.ID, Title: r.rule.Title}); ref.ID != "" && !slices.Contains(card.Directives, ref) {
			card.Directives = append(card.Directives, ref)
		}
		if len(summaries) < maxFindings && !slices.Contains(summaries, r.finding.Summary) {
			summaries = append(summaries, r.finding.Summary)
		}
	}
	card.ActionDescription = strings.Join(summaries, "; ")
	return card
}

// findings lists what was found. Past maxFindings only new effects are listed,
// so that a long harmless start cannot hide the end.
func findings(call Call) []message.Finding {
	var list []message.Finding
	omitted := 0
	for _, f := range call.Findings {
		next := message.Finding{Effect: string(f.Effect), Summary: f.Summary}
		switch {
		case slices.Contains(list, next):
		case len(list) < maxFindings || !slices.ContainsFunc(list, func(l message.Finding) bool { return l.Effect == next.Effect }):
			list = append(list, next)
		default:
			omitted++
		}
	}
	if omitted > 0 {
		list[len(list)-1].Summary += fmt.Sprintf(" (and %d more steps: read the command)", omitted)
	}
	return list
}

func grantUse(id string, call Call) message.GrantUse {
	summary := fmt.Sprintf("%.*s", maxUseSummary, cmp.Or(call.Command, call.Rest()))
	return message.GrantUse{GrantID: id, Tool: call.Tool, Summary: summary, Cwd: call.Dir, Findings: findings(call)}
}
