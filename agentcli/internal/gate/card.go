package gate

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/history"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/repo"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule/rulefile"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/stake"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// These bound what is said about a call. The call itself is never cut.
const (
	maxFindings     = 50
	maxHeadlined    = 3
	maxUseSummary   = 2000
	maxEventSummary = 500
)

// card describes a held call to the owner. None of its words are the agent's,
// other than the call itself.
func (c *Case) card(ctx context.Context, v rule.Verdict) message.Check {
	card := message.Check{
		Source: message.SourceGate, Tool: c.Call.Tool, Command: c.Call.Command, Params: c.Call.Rest(), Cwd: c.Call.Dir,
		ActionDescription: headline(v), Findings: c.findings(v), Directives: refs(v), Origin: c.origin(),
		Stakes: stake.Look(ctx, c.Call, v.Holds, c.Facts.Disk),
	}
	if len(v.Holds) > 0 {
		card.RuleTitle = v.Holds[0].Rule.Title
	}
	if c.g.Pairing != nil {
		card.GrantOffers = rule.GrantOffers(v, c.Call, c.Facts)
		card.Exceptions = rule.ExceptionOffers(c.Rules(), v, c.Call, c.Facts)
	}
	return card
}

func refs(v rule.Verdict) (list []message.RuleRef) {
	for _, r := range v.Rules() {
		if r.ID != "" && len(list) < maxFindings {
			list = append(list, r.Ref())
		}
	}
	return list
}

// headline says what holds a call, and nothing that does not.
func headline(v rule.Verdict) string {
	var summaries []string
	for _, h := range v.Holds {
		if s := summary(h); len(summaries) < maxFindings && !slices.Contains(summaries, s) {
			summaries = append(summaries, s)
		}
	}
	return strings.Join(summaries, "; ")
}

// summary is a finding's own, unless only some of its targets caused the hold.
func summary(h rule.Hold) string {
	f := h.Finding
	notPath := func(t effect.Target) bool { return t.Kind != effect.Path }
	onlyPaths := !slices.ContainsFunc(slices.Concat(h.Targets, f.Targets), notPath)
	if len(h.Targets) == 0 || slices.Equal(h.Targets, f.Targets) || !onlyPaths {
		return f.Summary
	}
	var names []string
	for _, t := range h.Targets[:min(maxHeadlined, len(h.Targets))] {
		names = append(names, strings.TrimPrefix(filepath.Clean(t.Value), f.Dir+"/"))
	}
	if f.Search != nil {
		return "would show " + names[0] + ": " + f.Summary
	}
	verb, _, _ := strings.Cut(f.Summary, " ")
	text := verb + " " + strings.Join(names, ", ")
	if more := len(f.Targets) - len(names); more > 0 {
		text += fmt.Sprintf(" and %d more", more)
	}
	return text
}

// findings lists what was found, and the reads and writes that a rule holds. Past
// maxFindings only new effects are listed, so that a long harmless start cannot hide the end.
func (c *Case) findings(v rule.Verdict) []message.Finding {
	found := slices.Clone(c.Call.Findings)
	for _, h := range v.Holds {
		if h.Finding.Effect == effect.Read || h.Finding.Effect == effect.Write {
			found = append(found, effect.Finding{Effect: h.Finding.Effect, Summary: summary(h)})
		}
	}
	var list []message.Finding
	omitted := 0
	for _, f := range found {
		next := message.Finding{Effect: string(f.Effect), Summary: f.Summary}
		sameEffect := func(listed message.Finding) bool { return listed.Effect == next.Effect }
		switch {
		case slices.Contains(list, next):
		case len(list) < maxFindings || !slices.ContainsFunc(list, sameEffect):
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

func (c *Case) origin() message.Origin {
	project := cmp.Or(string(repo.Find(c.Call.Dir)), c.Start, c.Call.Dir)
	return message.Origin{
		Host: c.host, Project: rulefile.Abbreviate(project, string(c.g.Home)),
		Branch: c.g.git(c.Call.Dir).Branch, Conversation: fmt.Sprintf("%.100s", c.event.Session),
	}
}

// Text returns the command, or else the parameters, cut to a number of characters.
func (c *Case) Text(limit int) string {
	return fmt.Sprintf("%.*s", limit, cmp.Or(c.Call.Command, c.Call.Rest()))
}

func (c *Case) grantUse(id string) message.GrantUse {
	return message.GrantUse{
		GrantID: id, Tool: c.Call.Tool, Summary: c.Text(maxUseSummary), Cwd: c.Call.Dir,
		Findings: c.findings(rule.Verdict{}),
	}
}

// record puts a call that got no card into the history. A write's content stays out of it.
func (c *Case) record(kind string, v rule.Verdict) error {
	event := message.GateEvent{
		Kind: kind, At: c.g.Now().UnixMilli(), Tool: fmt.Sprintf("%.100s", c.Call.Tool), Origin: c.origin(),
		Summary: fmt.Sprintf("%.*s", maxEventSummary, cmp.Or(c.Call.Command, headline(v))),
		Cwd:     fmt.Sprintf("%.500s", c.Call.Dir),
	}
	for _, r := range v.Rules()[:min(maxNamed, len(v.Rules()))] {
		ref := r.Ref()
		ref.Title = fmt.Sprintf("%.200s", ref.Title)
		event.Rules = append(event.Rules, ref)
	}
	c.g.hasEvents = true
	return history.Add(c.g.Home, c.g.Pairing, event)
}
