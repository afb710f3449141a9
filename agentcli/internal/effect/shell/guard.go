package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// A guarded path is a protected one, under each name it has.
type guarded struct {
	path   string
	names  []string
	secret bool
}

func (w *walker) guardedPaths() []guarded {
	if w.guarded == nil {
		for _, file := range append([]string{w.env.Secrets}, w.env.Protected...) {
			if file != "" {
				w.guarded = append(w.guarded, guarded{path: file, secret: file == w.env.Secrets})
			}
		}
	}
	return w.guarded
}

// names returns a path as written and with its links followed, in lower case
// because macOS ignores case.
func (w *walker) names(file string) []string {
	if names, ok := w.resolved[file]; ok {
		return names
	}
	names := []string{strings.ToLower(path.Clean(file))}
	if w.env.Resolve != nil && w.spend(1) {
		names = append(names, strings.ToLower(w.env.Resolve(file)))
	}
	w.resolved[file] = slices.Compact(names)
	return w.resolved[file]
}

// reaches reports whether file leads to a guarded path, or is a folder at most
// as far above it as furthest.
func (c *Call) reaches(file word.Word, secretOnly bool, furthest relation) (string, bool) {
	if !c.Scope.Local() || file.Empty() || file.Len() > maxPath || len(c.w.guardedPaths()) == 0 {
		return "", false
	}
	abs := c.Scope.Abs(file)
	var names []string
	if !abs.HasGap() {
		names = c.w.names(abs.String())
	}
	for i := range c.w.guarded {
		g := &c.w.guarded[i]
		if secretOnly && !g.secret {
			continue
		}
		if abs.HasGap() && g.endsWith(path.Clean(abs.AfterGaps())) {
			return g.path, true
		}
		closest := c.w.closest(names, g)
		// A search, or a folder above it, reaches only a file that is there.
		direct := closest == within && !abs.HasGlob()
		if closest >= furthest && (direct || c.w.env.Exists == nil || c.Exists(word.Of(g.path))) {
			return g.path, true
		}
	}
	return "", false
}

// endsWith tests a path of which only the end is known, which must name the file itself.
func (g guarded) endsWith(tail string) bool {
	if len(tail) < 2 || tail[0] != '/' {
		return false
	}
	itsFolder := tail != "/*" && strings.HasSuffix(path.Dir(g.path), strings.TrimSuffix(tail, "/*"))
	return strings.HasSuffix(g.path, tail) || g.secret && itsFolder
}

func (w *walker) closest(names []string, g *guarded) relation {
	if g.names == nil {
		g.names = w.names(g.path)
	}
	closest := unrelated
	for _, name := range names {
		for _, guardedName := range g.names {
			closest = max(closest, relate(name, guardedName))
		}
	}
	return closest
}

// Protects reports whether a file is a protected one.
func (c *Call) Protects(file word.Word) bool {
	_, ok := c.reaches(file, false, within)
	return ok
}

// adminFolder holds what `agentcli harden` installs.
const adminFolder = "/opt/agent-constitution"

func (c *Call) checkChange(file word.Word, furthest relation) {
	if g, ok := c.reaches(file, false, furthest); ok {
		c.Found(effect.Tamper, "changes "+g+", which is protected", Targets(effect.Path, word.Of(g))...)
		return
	}
	abs := c.Scope.Abs(file)
	if !c.Scope.Local() || abs.Len() > maxPath {
		return
	}
	names := []string{path.Clean(abs.Lower())}
	if !abs.HasGap() {
		names = c.w.names(abs.String())
	}
	switch {
	case slices.ContainsFunc(names, isRulesFile) || c.globsRulesFile(abs):
		c.Found(effect.Tamper, "changes the rules in "+abs.Brief(), c.pathTarget(file))
	case slices.ContainsFunc(names, c.w.steersHooks):
		c.Found(effect.Tamper, "changes the hook settings in "+abs.Brief(), c.pathTarget(file))
	}
}

func isRulesFile(file string) bool { return path.Base(file) == effect.RulesFile }

// globsRulesFile reports whether a glob, or a name that find looks for, matches a project's rules that are there.
func (c *Call) globsRulesFile(glob word.Word) bool {
	name := glob.Base().Lower()
	dir, _, walks := glob.Cut("/**")
	if !word.HasGlob(name) || name == "**" || !word.Glob(name, effect.RulesFile) || name[0] != '.' && !walks {
		return false
	}
	if !walks {
		dir = word.Of(path.Dir(glob.String()))
	}
	return c.Exists(dir.Under(word.Of(effect.RulesFile)))
}

// steersHooks reports whether a file can tell a host to skip its hooks.
func (w *walker) steersHooks(file string) bool {
	steers := func(h effect.Hooks) bool { return word.Like(file, strings.ToLower(h.Files)) }
	return isWithin(file, adminFolder) || slices.ContainsFunc(w.env.Hooks, steers)
}

func (c *Call) checkRead(file word.Word, furthest relation) {
	if g, ok := c.reaches(file, true, furthest); ok {
		c.Found(effect.Tamper, "reads the pairing's secrets in "+g, Targets(effect.Path, word.Of(g))...)
	}
}

// SetVariable returns the name of a variable that is like the patterns, and
// that the Env or the command sets to something. Case is ignored.
func (c *Call) SetVariable(patterns string) (string, bool) {
	c.Spend(c.Scope.vars.length() / 16)
	patterns = strings.ToLower(patterns)
	for b := c.Scope.vars; b != nil; b = b.older {
		if b.name == "" || !word.Like(strings.ToLower(b.name), patterns) {
			continue
		}
		if now := c.w.lookup(&c.Scope, b.name); now != nil && !now.expired && !now.values.At(0).Is("") {
			return b.name, true
		}
	}
	return "", false
}
