package search

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// A pattern is one line of a .gitignore, or one of a tool's globs.
type pattern struct {
	parts []string
	// anchored is set when it matches from the top, and not at any depth.
	anchored, dirOnly, negated bool
}

func parsePattern(line string) pattern {
	var p pattern
	line, p.negated = strings.CutPrefix(line, "!")
	line, p.dirOnly = strings.CutSuffix(line, "/")
	p.anchored = strings.Contains(line, "/")
	p.parts = strings.Split(strings.TrimPrefix(strings.TrimPrefix(line, "./"), "/"), "/")
	return p
}

// patterns reads a tool's globs.
func patterns(globs []string) []pattern {
	const most = 256
	var parsed []pattern
	for queue := slices.Clone(globs); len(queue) > 0; queue = queue[1:] {
		before, rest, _ := strings.Cut(queue[0], "{")
		choices, after, closed := strings.Cut(rest, "}")
		if !closed || len(queue)+len(parsed) > most {
			parsed = append(parsed, parsePattern(queue[0]))
			continue
		}
		for choice := range strings.SplitSeq(choices, ",") {
			queue = append(queue, before+choice+after)
		}
	}
	return parsed
}

func (p pattern) matches(names []string, isDir bool) bool {
	if p.dirOnly && !isDir {
		return false
	}
	if !p.anchored {
		return word.Glob(p.parts[0], names[len(names)-1])
	}
	// reached[i] is set when the parts so far can end just before names[i].
	reached := make([]bool, len(names)+1)
	reached[0] = true
	for n, part := range p.parts {
		if part != "**" || n == len(p.parts)-1 { // a last "**" takes at least one name
			for i, name := range slices.Backward(names) {
				reached[i+1] = reached[i] && word.Glob(part, name)
			}
			reached[0] = false
		}
		for i := 0; part == "**" && i < len(names); i++ {
			reached[i+1] = reached[i+1] || reached[i]
		}
	}
	return reached[len(names)]
}

// An ignoreFile holds patterns for what is below a folder.
type ignoreFile struct {
	dir      string
	patterns []pattern
	// top marks the top of a repository.
	top bool
}

func (l *look) readIgnores(dir, file string) ignoreFile {
	ignores := ignoreFile{dir: strings.TrimSuffix(dir, "/") + "/"}
	if l.env.ReadFile == nil {
		return ignores
	}
	text, _ := l.env.ReadFile(file) // A missing one ignores nothing.
	for line := range strings.Lines(strings.TrimPrefix(string(text), "\ufeff")) {
		if line = strings.TrimRight(line, " \r\n"); line != "" && line[0] != '#' {
			ignores.patterns = append(ignores.patterns, parsePattern(line))
		}
	}
	l.left -= len(ignores.patterns)
	return ignores
}

// isIgnored applies the last pattern that matches, in the innermost file that has one.
func isIgnored(ignores []ignoreFile, file string, isDir bool) bool {
	for _, ignore := range slices.Backward(ignores) {
		below, ok := strings.CutPrefix(file, ignore.dir)
		if !ok {
			continue
		}
		names := strings.Split(below, "/")
		for _, p := range slices.Backward(ignore.patterns) {
			if p.matches(names, isDir) {
				return !p.negated
			}
		}
	}
	return false
}

// ignoresAbove returns the patterns that apply to a root from outside it.
func (l *look) ignoresAbove(root string) []ignoreFile {
	if !l.Ignores || l.env.Git == nil {
		return nil
	}
	repo := l.env.Git(root)
	if repo.Root == "" {
		return nil
	}
	var ignores []ignoreFile
	for dir := root; dir != repo.Root && dir != "/"; {
		dir = path.Dir(dir)
		ignores = append(ignores, l.readIgnores(dir, dir+"/.gitignore"))
	}
	for _, file := range slices.Backward(repo.Excludes) {
		ignores = append(ignores, l.readIgnores(repo.Root, file))
	}
	slices.Reverse(ignores)
	return append(ignores, ignoreFile{dir: repo.Root + "/", top: true})
}

// ignoresIn adds a folder's own patterns to those that it inherits. A .gitignore counts only in a repository.
func (l *look) ignoresIn(dir folder, entries []fs.DirEntry) []ignoreFile {
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name })
	}
	ignores := slices.Clip(dir.ignores)
	if l.Ignores && has(".git") && len(dir.below) > 0 {
		ignores = l.ignoresAbove(dir.path) // Another repository starts here.
	}
	inRepository := slices.ContainsFunc(ignores, func(f ignoreFile) bool { return f.top })
	if inRepository && has(".gitignore") {
		ignores = append(ignores, l.readIgnores(dir.path, dir.path+"/.gitignore"))
	}
	for _, name := range l.IgnoreFiles {
		if has(name) {
			ignores = append(ignores, l.readIgnores(dir.path, dir.path+"/"+name))
		}
	}
	return ignores
}

// Ignored reports whether git ignores an absolute path, or a folder above it.
func Ignored(file string, env *effect.Env) bool {
	l := look{Walk: Walk{Ignores: true}, env: env}
	file = l.resolve(file)
	ignores := l.ignoresAbove(file)
	for ; file != "/"; file = path.Dir(file) {
		if isIgnored(ignores, file, env.Exists != nil && env.Exists(file+"/.")) {
			return true
		}
	}
	return false
}
