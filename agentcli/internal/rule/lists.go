package rule

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// appliesByLists is applies for a rule whose conditions are a scope's lists of
// plain strings, in which the kind of each entry is guessed.
func (j *judge) appliesByLists(r Rule, f effect.Finding) (certainty, []effect.Target) {
	scope, targets := r.Scope, f.Targets
	listed := func(t effect.Target) bool { return j.listed(scope.Except, t) }
	if f.Effect == effect.Upload {
		// An upload is excepted by where it goes, or else by what it sends.
		isPath := func(t effect.Target) bool { return t.Kind == effect.Path }
		if allTargets(slices.DeleteFunc(slices.Clone(targets), isPath), listed) {
			return no, nil
		}
		targets = ofKind(targets, effect.Path)
	}
	if f.Effect == effect.GitPush && !f.Plain {
		return yes, targets
	}
	narrowed := len(scope.Only) > 0
	if narrowed && j.outside(scope.Only, f) {
		return no, nil
	}
	if !narrowed && (j.ownReply(r, f) || f.Keeps && r.frees(message.FreeRecoverable)) {
		return no, nil
	}
	return strictest(targets, func(t effect.Target) certainty {
		switch {
		case !t.Known:
			return maybe
		case listed(t):
			return no
		case narrowed:
			return yes
		case f.Effect == effect.GitPush:
			return certain(f.Main || !r.frees(message.FreeSideBranches))
		}
		disposable := func(path string) bool { return j.disposable(r, path) }
		return certain(f.Effect != effect.Delete || !j.everyPlace(t, disposable))
	})
}

// listed reports whether t lies wholly within one of a scope's entries.
func (j *judge) listed(entries []string, t effect.Target) bool {
	return slices.ContainsFunc(entries, func(entry string) bool {
		if _, _, anchored := j.folder(entry); !anchored {
			return listedName(strings.TrimSpace(entry), t)
		}
		return j.everyPlace(t, func(path string) bool { return j.isIn(entry, path) })
	})
}

// listedName reports whether an entry certainly names a branch, a host or a recipient.
func listedName(entry string, t effect.Target) bool {
	switch t.Kind {
	case effect.Branch:
		matched, _ := path.Match(entry, t.Value)
		return matched
	case effect.Recipient:
		_, domain, _ := strings.Cut(t.Value, "@")
		single := domain != "" && !strings.ContainsAny(t.Value, ",; ")
		return strings.EqualFold(entry, t.Value) || single && strings.EqualFold(strings.TrimPrefix(entry, "@"), domain)
	case effect.Host:
		return strings.EqualFold(entry, t.Value)
	default:
		return false
	}
}

// outside reports whether a finding certainly touches none of a scope's entries.
func (j *judge) outside(entries []string, f effect.Finding) bool {
	if f.Effect == effect.Upload && len(ofKind(f.Targets, effect.Path)) == 0 {
		return false // It could be sending any file.
	}
	return allTargets(f.Targets, func(t effect.Target) bool {
		// A service's host or an alias does not say who is written to.
		unaddressed := f.Effect == effect.Message && t.Kind != effect.Recipient ||
			f.Effect == effect.Email && !strings.Contains(t.Value, "@")
		touched := func(entry string) bool { return j.mayTouch(entry, t) }
		return !unaddressed && t.Kind != effect.Other && !slices.ContainsFunc(entries, touched)
	})
}

func (j *judge) mayTouch(entry string, t effect.Target) bool {
	entry = strings.TrimSpace(entry)
	folder, _, anchored := j.folder(entry)
	switch {
	case anchored:
		folder = strings.ToLower(folder) // macOS ignores case.
		return t.Kind == effect.Path && !j.everyPlace(t, func(path string) bool {
			path = strings.ToLower(filepath.Clean(fixedPart(path)))
			return !contains(folder, path) && !contains(path, folder)
		})
	case t.Kind == effect.Path:
		return true // A folder given without its place could be any path.
	case t.Kind == effect.Branch:
		return listedName(entry, t) || branchIs(entry, t.Value) == yes
	case t.Kind == effect.Recipient && strings.HasPrefix(entry, "#"):
		return recipientMayBe(entry, t.Value) != no
	}
	return mentions(entry, t.Value)
}
