package gate

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/machine"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/repo"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
)

const refsLimit = 5 * time.Second

// Fingerprint is the same for calls that would do the same thing, whichever shell
// tool carries them: the same words and scripts, on the same targets and commits.
func (c *Case) Fingerprint() string {
	if c.fingerprint != "" {
		return c.fingerprint
	}
	call := c.Call
	tool, rest := call.Tool, call.Rest()
	if call.Command != "" && rest == "" {
		tool = ""
	}
	parts := []string{"call", tool, call.Command, rest, resolved(call.Dir), call.Scripts}
	for _, f := range slices.Concat(call.Findings, call.Accesses) {
		if f.Effect == effect.ForcePush {
			continue // It is a push too.
		}
		for _, t := range f.Targets {
			if t.Kind == effect.Branch { // The same words push another branch after a checkout.
				parts = append(parts, t.Value)
			}
			parts = append(parts, c.behindLinks(t)...)
		}
		if f.Effect == effect.GitPush {
			parts = append(parts, c.pushed(f)...)
		}
	}
	c.fingerprint = state.Key(parts...)
	return c.fingerprint
}

func resolved(path string) string {
	if !filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return machine.Resolve(path)
}

// behindLinks returns the places that a target leads to and that its words do not show.
func (c *Case) behindLinks(t effect.Target) []string {
	written := filepath.Clean(t.Value)
	if below, ok := strings.CutPrefix(written, c.Call.Dir+"/"); ok {
		written = filepath.Join(resolved(c.Call.Dir), below)
	}
	places, _ := rule.Places(t, c.Facts.Disk)
	return slices.DeleteFunc(places, func(place string) bool {
		matches, _ := filepath.Match(written, place)
		sameWalk := strings.Contains(place, "**") && beforeWildcard(place) == beforeWildcard(written)
		return matches || place == written || sameWalk
	})
}

// pushed returns the commits that a push may send, as far as they exist already, and the remotes that they may go to.
func (c *Case) pushed(f effect.Finding) []string {
	r := repo.Find(f.Dir)
	if r == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), refsLimit)
	defer cancel()
	refs, _ := r.Refs(ctx) // A repository with no commit has none to bind.
	names := strings.FieldsFunc(c.Call.Command, func(r rune) bool { return strings.ContainsRune(" \t\n:+~^;&|'\"", r) })
	for _, t := range f.Targets {
		if names = append(names, t.Value); refs["refs/heads/"+t.Value] == "" {
			names = append(names, "HEAD")
		}
	}
	unnamed := func(t effect.Target) bool { return t.Kind != effect.Branch || !t.Known }
	everything := len(f.Targets) == 0 || slices.ContainsFunc(f.Targets, unnamed)
	bound := slices.Clone(c.g.Repositories(f.Dir))
	for name, commit := range refs {
		short := strings.TrimPrefix(strings.TrimPrefix(name, "refs/heads/"), "refs/tags/")
		named := slices.Contains(names, short) || slices.Contains(names, name) ||
			!f.Plain && strings.HasPrefix(name, "refs/tags/")
		if !strings.HasPrefix(name, "refs/remotes/") && (everything || named) {
			bound = append(bound, name+" "+commit)
		}
	}
	slices.Sort(bound)
	return bound
}
