package rule

import (
	"slices"

	"github.com/agentconstitution/agent-constitution/shared/message"
)

// twoPeople is the most that a rule can ask for.
const twoPeople = 2

const opaqueForTwoTitle = "Hidden commands need two people, since a rule does"

// People returns how many different people must approve the call.
func (v Verdict) People() int {
	if slices.ContainsFunc(v.Holds, func(h Hold) bool { return needsTwo(h.Rule) }) {
		return twoPeople
	}
	return 1
}

// Grantable reports whether anything but a fresh approval could let the call through.
func (v Verdict) Grantable() bool { return !v.Has(Tamper, NoPolicy) && v.People() == 1 }

// TooFew reports whether the call takes more people than can answer.
func (s Set) TooFew(v Verdict) bool { return v.People() > 1+s.OtherPeople }

func needsTwo(r Rule) bool { return r.People >= twoPeople }

func enforcedForTwo(r Rule) bool { return r.Enforced() && needsTwo(r) }

func checkPeople(r message.Rule) *Mistake {
	switch {
	case r.People < 0 || r.People > twoPeople:
		return mistake("people", "", "people is %d, and must be 1 or 2", r.People)
	case r.People == twoPeople && r.Action == message.ActionNever:
		return mistake("people", "", "nobody can approve what a never-rule forbids, so it cannot ask for two people")
	}
	return nil
}
