package shell

import (
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/search"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// This file holds the changes to some of a folder's files. Which ones is found by a look, when a rule names files.

// RemovesSome records that the call deletes those of a folder's files that a walk takes.
func (c *Call) RemovesSome(dir word.Word, walk search.Walk) {
	if abs := c.Scope.Abs(dir); !abs.HasGap() {
		c.writesSome(effect.Finding{Gone: true, Search: walk.Under(abs.String(), &c.w.env)}, "removes files in", dir)
	}
}

// Merges records that the call copies a folder's files into another, under the same names.
func (c *Call) Merges(source, dest word.Word, walk search.Walk) {
	if !c.IsDir(source) || c.Scope.Abs(dest).HasGap() {
		return
	}
	from, to := c.realPath(source), c.realPath(dest)
	copied := walk.Under(from, &c.w.env)
	landing := func(file string) string { return to + strings.TrimPrefix(file, from) }
	reaches := func(restricted func(string) bool) (string, bool) {
		file, sure := copied.Reaches(func(file string) bool { return restricted(landing(file)) })
		if file != "" {
			file = landing(file)
		}
		return file, sure
	}
	c.writesSome(effect.Finding{Search: &effect.Search{Reaches: reaches}}, "writes files in", dest)
}

func (c *Call) realPath(file word.Word) string {
	abs := c.Scope.Abs(file).String()
	if c.w.env.Resolve != nil {
		abs = c.w.env.Resolve(abs)
	}
	return strings.TrimSuffix(strings.TrimSuffix(abs, "/."), "/")
}

func (c *Call) writesSome(f effect.Finding, verb string, dir word.Word) {
	f.Effect = effect.Write
	c.access(f, verb, dir)
	const lookCost = 2000
	if _, holdsProtected := c.reaches(dir, false, ancestor); !holdsProtected || !c.Spend(lookCost) {
		return
	}
	file, _ := f.Search.Reaches(func(file string) bool {
		names := []string{strings.ToLower(file)}
		return slices.ContainsFunc(c.w.guarded, func(g guarded) bool { return c.w.closest(names, &g) == within })
	})
	if file != "" {
		c.MayWrite(word.Of(file))
	}
}
