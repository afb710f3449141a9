package rule

import (
	"slices"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule/template"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// A certainty says whether a rule is about a step. The order is that of strictness.
type certainty int

const (
	no certainty = iota
	maybe
	yes
)

// The keys of message.Conditions.
const (
	keyPaths      = "paths"
	keyOutside    = "outsideProject"
	keyBranches   = "branches"
	keyHosts      = "hosts"
	keyRecipients = "recipients"
)

// applies reports whether a rule's conditions leave a finding within it, and
// which targets do. Each kind of condition must leave it there.
func (j *judge) applies(r Rule, f effect.Finding) (certainty, []effect.Target) {
	if r.hasLists() {
		return j.appliesByLists(r, f)
	}
	matched, targets := yes, f.Targets
	narrow := func(c certainty, by []effect.Target) {
		if matched = min(matched, c); len(by) > 0 {
			targets = by
		}
	}
	for _, key := range slices.Backward(template.Conditions(string(f.Effect))) {
		switch key {
		case keyPaths:
			narrow(j.byPaths(r, f))
		case keyBranches:
			narrow(byBranches(r, f))
		case keyHosts:
			narrow(byNames(f, effect.Host, r.Only.Hosts, r.Except.Hosts, hostIs, hostIs))
		case keyRecipients:
			narrow(byNames(f, effect.Recipient, r.Only.Recipients, r.Except.Recipients, recipientMayBe, recipientIs))
		}
	}
	if len(r.Only.Hosts) == 0 && j.ownReply(r, f) {
		return no, nil
	}
	return matched, targets
}

// strictest returns the highest certainty among targets, and those that have it.
// A step that names no target could have any.
func strictest(targets []effect.Target, judge func(effect.Target) certainty) (certainty, []effect.Target) {
	if len(targets) == 0 {
		return maybe, nil
	}
	highest := no
	var held []effect.Target
	for _, t := range targets {
		if c := judge(t); c != no {
			highest, held = max(highest, c), append(held, t)
		}
	}
	return highest, held
}

func ofKind(targets []effect.Target, kind effect.TargetKind) []effect.Target {
	return slices.DeleteFunc(slices.Clone(targets), func(t effect.Target) bool { return t.Kind != kind })
}

// A naming says whether an entry of a list names a target's value.
type naming func(entry, value string) certainty

func named(entries []string, value string, is naming) certainty {
	highest := no
	for _, entry := range entries {
		highest = max(highest, is(entry, value))
	}
	return highest
}

// byNames applies the lists of hosts or recipients.
func byNames(
	f effect.Finding, kind effect.TargetKind, only, except []string, mayBe, is naming,
) (certainty, []effect.Target) {
	if len(only)+len(except) == 0 {
		return yes, nil
	}
	return strictest(ofKind(f.Targets, kind), func(t effect.Target) certainty {
		switch {
		case !t.Known:
			return maybe
		case named(except, t.Value, is) == yes:
			return no
		case len(only) > 0:
			return named(only, t.Value, mayBe)
		}
		return yes
	})
}

func byBranches(r Rule, f effect.Finding) (certainty, []effect.Target) {
	only, except := r.Only.Branches, r.Except.Branches
	sideIsFree := len(only) == 0 && f.Plain && r.frees(message.FreeSideBranches)
	if f.Effect == effect.GitPush && !f.Plain && !r.Never() {
		except = nil // Excusing pushes to a branch does not excuse rewriting or deleting it.
	}
	if len(only)+len(except) == 0 && !sideIsFree {
		return yes, nil
	}
	return strictest(f.Targets, func(t effect.Target) certainty {
		switch {
		case !t.Known || t.Kind != effect.Branch:
			return maybe
		case named(except, t.Value, branchIs) == yes, sideIsFree && !f.Main:
			return no
		case len(only) > 0:
			return named(only, t.Value, branchIs)
		}
		return yes
	})
}

// frees reports whether a switch is on. Those that rest on the state of a
// repository, which the agent can change, never excuse what is forbidden.
func (r Rule) frees(name string) bool {
	if r.Never() && (name == message.FreeRecoverable || name == message.FreeOwnRepository) {
		return false
	}
	return slices.Contains(r.Scope.Free, name)
}

// ownReply reports whether a finding is a comment in the project's own repository, and that is free.
func (j *judge) ownReply(r Rule, f effect.Finding) bool {
	return f.Effect == effect.Post && f.Reply && r.frees(message.FreeOwnRepository) &&
		slices.Contains(j.Repositories, f.Repository)
}
