package rule

import (
	"slices"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/toolcall"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// The titles of holds that no rule is behind.
const (
	tamperTitle   = "Ask before changing the agent's safeguards"
	opaqueTitle   = "Ask before running hidden commands"
	noPolicyTitle = "No valid rules are held, so every effect is asked about"
)

// Evaluate judges a call. The first case that applies wins.
func Evaluate(set Set, call toolcall.Examined, facts Facts) Verdict {
	j := &judge{call: call, Facts: facts}
	switch {
	case set.Off:
		return Verdict{Outcome: Allow, Cause: Unrestricted}
	case len(set.Faults) > 0 && !j.mends(set.Faults):
		return Verdict{Outcome: Deny, Cause: Unusable, Faults: set.Faults}
	case set.Paused:
		return Verdict{Outcome: Deny, Cause: Paused}
	}
	forbidden, held := j.match(set.Rules)
	if len(forbidden) > 0 {
		return Verdict{Outcome: Deny, Cause: Forbidden, Holds: sorted(forbidden)}
	}
	held = sorted(append(held, j.builtIn(set)...))
	if facts.Refused {
		return Verdict{Outcome: Deny, Cause: Refused, Holds: held}
	}
	if len(held) == 0 {
		return Verdict{Outcome: Allow, Cause: Unrestricted}
	}
	if set.TooFew(Verdict{Holds: held}) {
		return Verdict{Outcome: Deny, Cause: TooFewPeople, Holds: held}
	}
	if grants := j.granted(set.Grants, held); len(grants) > 0 {
		return Verdict{Outcome: Allow, Cause: Granted, Holds: held, Grants: grants}
	}
	return Verdict{Outcome: Ask, Cause: Restricted, Holds: held}
}

// A judge is one evaluation, with what it has looked up so far.
type judge struct {
	Facts
	call toolcall.Examined

	resolved map[string]string
	project  *project
	// restored holds, for each path judged recoverable, how many files git would restore.
	restored map[string]int
}

// match applies each rule to each step of the call.
func (j *judge) match(rules []Rule) (forbidden, held []Hold) {
	steps := slices.Concat(j.call.Findings, j.call.Accesses)
	add := func(h Hold, matched certainty) {
		switch {
		case matched == no:
		case !h.Rule.Never():
			held = append(held, h)
		case matched == yes:
			forbidden = append(forbidden, h)
		default:
			h.Kind = Unsure
			held = append(held, h)
		}
	}
	for _, r := range rules {
		if !r.Enforced() {
			continue
		}
		for i, f := range steps {
			if slices.Contains(r.Effects, string(f.Effect)) {
				matched, targets := j.applies(r, f)
				add(Hold{Kind: ByRule, Rule: r, Finding: f, Targets: targets, step: i}, matched)
			} else if f.Effect == effect.Opaque && r.Never() {
				add(Hold{Rule: r, Finding: f, step: i}, maybe)
			}
		}
		for _, phrase := range r.Triggers {
			for _, dir := range j.call.Triggered(phrase) {
				used := effect.Finding{Summary: "uses " + quote(phrase), Dir: dir}
				add(Hold{Kind: ByRule, Rule: r, Finding: used, step: len(steps)}, yes)
			}
		}
	}
	return forbidden, held
}

// builtIn returns the holds that need no rule of their own.
func (j *judge) builtIn(set Set) []Hold {
	var held []Hold
	for i, f := range j.call.Findings {
		hold := func(kind HoldKind, title string, people int) {
			r := Rule{Rule: message.Rule{Title: title, People: people}}
			held = append(held, Hold{Kind: kind, Rule: r, Finding: f, Targets: f.Targets, step: i})
		}
		switch {
		case f.Effect == effect.Tamper:
			hold(Tamper, tamperTitle, 1)
		case f.Effect == effect.Opaque && slices.ContainsFunc(set.Rules, enforcedForTwo):
			hold(Opaque, opaqueForTwoTitle, twoPeople)
		case set.NoPolicy && heldWithoutPolicy(f.Effect):
			hold(NoPolicy, noPolicyTitle, 1)
		case f.Effect == effect.Opaque && slices.ContainsFunc(set.Rules, mindsOpaque):
			hold(Opaque, opaqueTitle, 1)
		}
	}
	return held
}

func mindsOpaque(r Rule) bool { return r.Enforced() && (r.Never() || !r.Source.AllowOpaque) }

// heldWithoutPolicy leaves out the effects that a first release did not know, and so let run.
func heldWithoutPolicy(e effect.Effect) bool {
	later := []effect.Effect{effect.Install, effect.Admin, effect.Remote, effect.Database, effect.Access}
	return !slices.Contains(later, e)
}
