// Package search works out which files a tool's walk over a folder would show:
// by the tool's rules for hidden, ignored and included files, and by its
// pattern. It looks at the disk only when asked, through the Env, within a bound.
package search

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// MaxEntries is how many files and folders one look passes.
const MaxEntries = 50_000

// takesCost is how many of those a question to git counts as.
const takesCost = 500

// unentered lists the folders that hold other people's files, and so many of
// them that every look would end at its bound. One is entered only if it is restricted itself.
const unentered = ".git node_modules site-packages __pycache__"

// A Walk says how a tool goes through a folder. The zero value shows every file.
type Walk struct {
	// SkipsHidden leaves out the names that start with a dot.
	SkipsHidden bool
	// Ignores leaves out what git ignores, and IgnoreFiles names more files of such patterns, as ".ignore".
	Ignores     bool
	IgnoreFiles []string
	// Follows enters the folders, and shows the files, that links lead to.
	Follows bool
	// Include holds patterns of which a file must match one, and Exclude those that
	// leave out a file or folder. They are written as in .gitignore, and may have {a,b}.
	Include, Exclude []string
	// Overrides says that Include also brings back a hidden or ignored file.
	Overrides bool
	// Shows tests a file's contents. If it is nil, all are shown.
	Shows func(contents []byte) bool
	// Takes tests a file's path last of all. If it is nil, all are taken.
	Takes func(path string) bool
}

// Under returns the search of an absolute folder, which may be a glob.
func (w Walk) Under(root string, env *effect.Env) *effect.Search {
	return &effect.Search{Reaches: func(restricted func(string) bool) (string, bool) {
		if env.ReadDir == nil {
			return "", false
		}
		l := look{Walk: w, env: env, restricted: restricted, left: MaxEntries}
		l.include, l.exclude = patterns(w.Include), patterns(w.Exclude)
		return l.from(root)
	}}
}

// A look is one walk in progress. It takes the nearest files first.
type look struct {
	Walk
	env              *effect.Env
	restricted       func(string) bool
	include, exclude []pattern
	left             int
	queue            []folder
	entered          map[string]bool
}

// A folder is one that waits to be listed.
type folder struct {
	// path has its links followed, and below is the way to it from the root.
	path    string
	below   []string
	ignores []ignoreFile
}

func (l *look) from(root string) (file string, sure bool) {
	l.entered = map[string]bool{}
	for _, match := range l.glob(root) {
		match = l.resolve(match)
		if l.env.Exists != nil && !l.env.Exists(match+"/.") {
			if l.shows(match) {
				return match, true
			}
			continue
		}
		l.queue = append(l.queue, folder{path: match, ignores: l.ignoresAbove(match)})
	}
	for ; len(l.queue) > 0 && l.left > 0; l.queue = l.queue[1:] {
		if file := l.list(l.queue[0]); file != "" {
			return file, true
		}
	}
	return "", l.left > 0
}

func (l *look) resolve(file string) string {
	if l.env.Resolve == nil {
		return path.Clean(file)
	}
	return l.env.Resolve(file)
}

// glob expands a path as a shell does.
func (l *look) glob(pattern string) []string {
	if !word.HasGlob(pattern) || l.env.Exists != nil && l.env.Exists(pattern) {
		return []string{pattern}
	}
	dir, name := path.Split(strings.TrimRight(pattern, "/"))
	var matches []string
	for _, parent := range l.glob(dir) {
		parent = strings.TrimSuffix(parent, "/") + "/"
		if !word.HasGlob(name) {
			matches = append(matches, parent+name)
			continue
		}
		for _, entry := range l.entries(parent) {
			if word.Glob(name, entry.Name()) && (entry.Name()[0] != '.' || name[0] == '.') {
				matches = append(matches, parent+entry.Name())
			}
		}
	}
	return matches
}

func (l *look) entries(dir string) []fs.DirEntry {
	if l.left <= 0 {
		return nil
	}
	entries := l.env.ReadDir(dir, l.left)
	l.left -= 1 + len(entries)
	return entries
}

// list goes through one folder, and returns any restricted file that is shown.
func (l *look) list(dir folder) string {
	if l.entered[dir.path] {
		return ""
	}
	l.entered[dir.path] = true
	entries := l.entries(dir.path)
	dir.ignores = l.ignoresIn(dir, entries)
	for _, entry := range entries {
		file, isDir := path.Join(dir.path, entry.Name()), entry.IsDir()
		real := file
		if entry.Type()&fs.ModeSymlink != 0 {
			if !l.Follows {
				continue
			}
			real = l.resolve(file)
			isDir = l.env.Exists != nil && l.env.Exists(real+"/.")
		}
		below := append(slices.Clip(dir.below), entry.Name())
		switch {
		case !l.passes(file, below, isDir, dir.ignores):
		case !isDir && l.shows(real):
			return real
		case isDir && (!word.Among(entry.Name(), unentered) || l.restricted(real)):
			l.queue = append(l.queue, folder{real, below, dir.ignores})
		}
	}
	return ""
}

func (l *look) passes(file string, below []string, isDir bool, ignores []ignoreFile) bool {
	fits := func(p pattern) bool { return p.matches(below, isDir) }
	included := slices.ContainsFunc(l.include, fits)
	switch {
	case slices.ContainsFunc(l.exclude, fits), !isDir && len(l.include) > 0 && !included:
		return false
	case included && l.Overrides:
		return true
	}
	return (!l.SkipsHidden || path.Base(file)[0] != '.') && !isIgnored(ignores, file, isDir)
}

func (l *look) shows(file string) bool {
	if l.left <= 0 || !l.restricted(file) || !l.hasMatch(file) {
		return false
	}
	if l.Takes == nil {
		return true
	}
	l.left -= takesCost
	return l.Takes(file)
}

func (l *look) hasMatch(file string) bool {
	if l.Shows == nil || l.env.ReadFile == nil {
		return true
	}
	contents, err := l.env.ReadFile(file)
	l.left -= len(contents) >> 10
	return err == nil && (len(contents) > effect.MaxCommand || l.Shows(contents))
}
