// Package rule holds the owner's rules, from the phone's policy and from files,
// and the one function that judges a call by them. Evaluate is pure: all that it
// knows of the machine comes in through its Facts.
package rule

import (
	"cmp"
	"slices"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// A Rule is one rule, and where it comes from.
type Rule struct {
	message.Rule
	Source Source
}

// A Source is a rules file. The zero value is the phone's policy.
type Source struct {
	// File is the path, with ~ for the home folder.
	File string
	// Project says that the words are a repository's, and not the owner's.
	Project bool
	// AllowOpaque says that this source's ask rules let hidden commands run.
	AllowOpaque bool
}

// Never reports whether the rule forbids, rather than asks.
func (r Rule) Never() bool { return r.Action == message.ActionNever }

// Ref names the rule to the owner.
func (r Rule) Ref() message.RuleRef {
	return message.RuleRef{ID: r.ID, Title: r.Title, File: r.Source.File, Project: r.Source.Project}
}

// Understood reports whether this version knows every effect that the rule names.
func (r Rule) Understood() bool {
	return !slices.ContainsFunc(r.Effects, func(name string) bool { return !IsEffect(name) })
}

// A List is one part of what a rule enforces, for people to read.
type List struct {
	Name   string
	Values []string
}

// Lists returns the parts of a rule that are not empty.
func (r Rule) Lists() []List {
	lists := []List{{"Effects", r.Effects}, {"Trigger words", r.Triggers}, {"Free", r.Scope.Free}}
	if needsTwo(r) {
		lists = append(lists, List{"Approved by", []string{"two people"}})
	}
	if r.hasLists() {
		lists = append(lists, List{"Except", r.Scope.Except}, List{"Only", r.Scope.Only})
	}
	for i, c := range []message.Conditions{r.Only, r.Except} {
		side, paths := [...]string{"Only", "Except"}[i], c.Paths
		if c.OutsideProject {
			paths = append(slices.Clone(paths), "outside the project")
		}
		lists = append(lists, List{side + " paths", paths}, List{side + " branches", c.Branches},
			List{side + " hosts", c.Hosts}, List{side + " recipients", c.Recipients})
	}
	return slices.DeleteFunc(lists, func(l List) bool { return len(l.Values) == 0 })
}

// hasLists reports whether the rule's conditions are a scope's lists of plain strings.
func (r Rule) hasLists() bool {
	return r.Only.IsZero() && r.Except.IsZero() && len(r.Scope.Only)+len(r.Scope.Except) > 0
}

// A Fault is why rules cannot be used, and what to do about it.
type Fault struct {
	// File is the rules file at fault, or "" for the pairing or its policy.
	File      string
	What, Fix string
}

func (f Fault) Error() string { return f.What + "; " + f.Fix }

// A Set is all the rules in force for a call. Sources only add up: nothing in
// one loosens a rule of another.
type Set struct {
	Rules  []Rule
	Faults []Fault
	Paused bool
	// Grants are the policy's that have not ended.
	Grants []message.Grant
	// OtherPeople counts those besides the owner who could answer.
	OtherPeople int
	// NoPolicy says that the agent is paired, and no policy has arrived yet.
	NoPolicy bool
	// Off says that there is no pairing and no rules file, so nothing is guarded.
	Off bool
}

// AddPolicy adds what a signed policy says, apart from its grants.
func (s *Set) AddPolicy(p *message.Policy) {
	s.Paused = s.Paused || p.Paused
	for _, ability := range p.Requires {
		if !slices.Contains(Abilities(), ability) {
			s.Faults = append(s.Faults, Fault{
				What: "the owner's rules need " + quote(ability) + ", which this agentcli lacks",
				Fix:  "upgrade agentcli",
			})
		}
	}
	s.Rules = slices.Grow(s.Rules, len(p.Rules))
	for _, r := range p.Rules {
		if !r.Enabled {
			continue
		}
		if err := Check(r); err != nil {
			s.Faults = append(s.Faults, Fault{
				What: "the rule " + quote(r.Title) + " cannot be used: " + err.Error(),
				Fix:  "correct it in the app, or upgrade agentcli",
			})
			continue
		}
		s.Rules = append(s.Rules, Rule{r, Source{AllowOpaque: p.AllowOpaque}})
	}
}

// sorted puts holds in an order that does not depend on that of the rules.
func sorted(holds []Hold) []Hold {
	slices.SortStableFunc(holds, func(a, b Hold) int {
		return cmp.Or(
			cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.step, b.step),
			cmp.Compare(a.Rule.Source.File, b.Rule.Source.File),
			cmp.Compare(a.Rule.Title, b.Rule.Title), cmp.Compare(a.Rule.ID, b.Rule.ID),
		)
	})
	return holds
}

// Effects returns every effect that a rule may name.
func Effects() []effect.Effect { return append(effect.All(), effect.Read, effect.Write) }

// IsEffect reports whether this version knows an effect of that name.
func IsEffect(name string) bool { return slices.Contains(Effects(), effect.Effect(name)) }

// Switches returns the values of a rule's "free" list.
func Switches() []string {
	return []string{
		message.FreeTemporary, message.FreeBuildOutput, message.FreeSideBranches,
		message.FreeRecoverable, message.FreeOwnRepository,
	}
}

// Abilities returns what this version understands, for the heartbeat.
func Abilities() []string {
	can := []string{
		message.CanNever, message.CanConditions, message.CanOutcomes,
		message.CanDesk, message.CanAway, message.CanSectionOnly,
		message.CanDevices, message.CanPeople, message.CanHealthForget, message.CanDriftCancel,
	}
	for _, e := range Effects() {
		can = append(can, message.CanEffect+string(e))
	}
	for _, name := range Switches() {
		can = append(can, message.CanFree+name)
	}
	return can
}
