package rule

import (
	"path/filepath"
	"slices"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule/template"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/toolcall"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// maxExcepted is how many entries one tap may add to a rule.
const maxExcepted = 5

// ExceptionOffers returns the exceptions which, added to the policy's rules, would
// let a held call through for good. It returns nil if there are none that would.
func ExceptionOffers(set Set, v Verdict, call toolcall.Examined, facts Facts) []message.ExceptionOffer {
	var offers []message.ExceptionOffer
	set.Rules, set.Grants = slices.Clone(set.Rules), nil
	for _, r := range v.Rules() {
		i := slices.IndexFunc(set.Rules, func(other Rule) bool { return other.Ref() == r.Ref() })
		if i < 0 || r.hasLists() || r.Source.File != "" || r.Never() || needsTwo(r) {
			return nil
		}
		var except message.Conditions
		for _, h := range v.Holds {
			if h.Rule.Ref() == r.Ref() {
				except = Join(except, ExceptionFor(h, facts))
			}
		}
		set.Rules[i].Except = Join(r.Except, except)
		size := len(except.Paths) + len(except.Branches) + len(except.Hosts) + len(except.Recipients)
		if size > maxExcepted || Check(set.Rules[i].Rule) != nil {
			return nil
		}
		offers = append(offers, message.ExceptionOffer{RuleID: r.ID, Except: except})
	}
	if Evaluate(set, call, facts).Outcome != Allow {
		return nil
	}
	return offers
}

// ExceptionFor returns the narrowest exception that names a hold's targets. It
// names no home and no main branch, since that would be the rule switched off.
func ExceptionFor(h Hold, facts Facts) (except message.Conditions) {
	j, keys := &judge{Facts: facts}, template.Conditions(string(h.Finding.Effect))
	for _, t := range h.Targets {
		switch {
		case !t.Known, t.Kind != effect.Path && hasWildcard(t.Value):
		case t.Kind == effect.Path && slices.Contains(keys, keyPaths) && h.Finding.Effect != effect.Upload:
			if path := j.resolve(t.Value); !contains(filepath.Clean(fixedPart(path)), j.resolve(j.Home)) {
				except.Paths = append(except.Paths, path)
			}
		case t.Kind == effect.Branch && slices.Contains(keys, keyBranches) && !h.Finding.Main:
			except.Branches = append(except.Branches, t.Value)
		case t.Kind == effect.Host && slices.Contains(keys, keyHosts):
			except.Hosts = append(except.Hosts, t.Value)
		case t.Kind == effect.Recipient && slices.Contains(keys, keyRecipients):
			except.Recipients = append(except.Recipients, t.Value)
		}
	}
	return except
}

// Join returns what either of two conditions names.
func Join(a, b message.Conditions) message.Conditions {
	union := func(a, b []string) []string { return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))) }
	return message.Conditions{
		Paths: union(a.Paths, b.Paths), Branches: union(a.Branches, b.Branches), Hosts: union(a.Hosts, b.Hosts),
		Recipients: union(a.Recipients, b.Recipients), OutsideProject: a.OutsideProject || b.OutsideProject,
	}
}
