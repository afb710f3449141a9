package rule

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// A pathRule is the part of a rule that is about files.
type pathRule struct {
	*judge
	only, except message.Conditions
}

func namesPaths(c message.Conditions) bool { return len(c.Paths) > 0 || c.OutsideProject }

// byPaths applies a rule's paths, and the switches that free some deletions.
func (j *judge) byPaths(r Rule, f effect.Finding) (certainty, []effect.Target) {
	p := pathRule{j, r.Only, r.Except}
	narrowed := namesPaths(r.Only)
	switches := f.Effect == effect.Delete && !narrowed && slices.ContainsFunc(deletionSwitches(), r.frees)
	if !narrowed && !namesPaths(r.Except) && !switches {
		return yes, nil
	}
	if switches && f.Keeps && r.frees(message.FreeRecoverable) {
		return no, nil
	}
	targets := f.Targets
	if f.Effect != effect.Delete {
		targets = ofKind(targets, effect.Path)
	}
	if f.Search != nil {
		return p.bySearch(f)
	}
	if isAccess(f) && len(targets) == 0 {
		return no, nil
	}
	return strictest(targets, func(t effect.Target) certainty {
		places, known := j.places(t)
		switch {
		case t.Kind != effect.Path && t.Known:
			return certain(!narrowed) // A table or a container is no file.
		case !t.Known && isAccess(f):
			return p.byLastName(t.Value)
		case !known:
			return maybe
		case narrowed:
			return p.byOnly(f, append(places, filepath.Clean(t.Value)))
		}
		return certain(slices.ContainsFunc(places, func(path string) bool {
			return !p.excuses(path) && (!switches || !j.disposable(r, path))
		}))
	})
}

func isAccess(f effect.Finding) bool { return f.Effect == effect.Read || f.Effect == effect.Write }

// byOnly reports whether one of places is named, or holds something named that the step reaches.
func (p pathRule) byOnly(f effect.Finding, places []string) certainty {
	if slices.ContainsFunc(places, p.restricts) {
		return yes
	}
	highest := no
	for _, place := range slices.Compact(places) {
		highest = max(highest, p.byWhatIsBelow(f, place))
	}
	return highest
}

// byWhatIsBelow judges a step on a folder. Deleting or sending one takes all that is in it.
// Copying onto it may change any of that, and moving it takes that out from under a rule.
func (p pathRule) byWhatIsBelow(f effect.Finding, place string) certainty {
	dir, _, walks := strings.Cut(place, "/**")
	dir = cmp.Or(dir, "/")
	switch {
	case walks:
	case f.Effect == effect.Read && !p.movesAway(f):
		return no
	case p.holdsNamedFolder(dir) && isAccess(f) && !f.Gone:
		return maybe
	case p.holdsNamedFolder(dir):
		return yes
	case isAccess(f) && (!f.Gone || p.inTemp(dir) || p.namedAsOutput(dir)):
		return no // A name that may be at any depth is not looked for in what is only scratch.
	}
	if !p.mayBeBelow(dir) {
		return no
	}
	pattern := elements(place)
	found, sure := p.Disk.Find(dir, func(path string) bool {
		return p.restricts(path) && withinPattern(pattern, elements(path))
	})
	switch {
	case found != "" && !isAccess(f):
		return yes
	case found != "" || !sure:
		return maybe
	}
	return no
}

// movesAway reports whether a read is that of a move's source.
func (j *judge) movesAway(read effect.Finding) bool {
	return slices.ContainsFunc(j.call.Accesses, func(f effect.Finding) bool {
		isRead := func(t effect.Target) bool { return slices.Contains(read.Targets, t) }
		return f.Gone && slices.ContainsFunc(f.Targets, isRead)
	})
}

// mayBeBelow reports whether a walk from a place could come to a named path.
func (p pathRule) mayBeBelow(place string) bool {
	dir := strings.ToLower(filepath.Clean(fixedPart(place)))
	return slices.ContainsFunc(p.only.Paths, func(entry string) bool {
		folder, _, anchored := p.folder(entry)
		return !anchored || contains(dir, strings.ToLower(folder)) || contains(strings.ToLower(folder), dir)
	})
}

// holdsNamedFolder reports whether a place is above one that the rule names in
// full, which a walk might not reach within its bound.
func (p pathRule) holdsNamedFolder(place string) bool {
	return slices.ContainsFunc(p.only.Paths, func(entry string) bool {
		folder, pattern, anchored := p.folder(entry)
		return anchored && pattern == "" && inside(strings.ToLower(place), strings.ToLower(folder)) &&
			!p.excuses(folder)
	})
}

// bySearch asks about a search that would show a restricted file. It never forbids one.
func (p pathRule) bySearch(f effect.Finding) (certainty, []effect.Target) {
	var places []string
	for _, t := range f.Targets {
		known, _ := p.places(t)
		places = append(places, known...)
	}
	if slices.ContainsFunc(places, p.restricts) {
		return yes, f.Targets
	}
	if !slices.ContainsFunc(places, p.mayBeBelow) {
		return no, nil
	}
	file, sure := f.Search.Reaches(p.restricts)
	switch {
	case file != "":
		return maybe, []effect.Target{{Kind: effect.Path, Value: file, Known: true}}
	case !sure:
		return maybe, f.Targets
	}
	return no, nil
}

// byLastName judges a read or a write whose folder is computed. Any other computed
// path escapes the rule, or every `cat "$f"` would ask.
func (p pathRule) byLastName(path string) certainty {
	name := filepath.Base(path)
	is := func(entry string) bool { return covers(entry, name, true) }
	if strings.ContainsAny(name, "$`") || slices.ContainsFunc(p.except.Paths, is) {
		return no
	}
	return min(maybe, certain(slices.ContainsFunc(p.only.Paths, is)))
}

// restricts reports whether "only" names a resolved path, and "except" does not.
func (p pathRule) restricts(path string) bool {
	named := p.only.OutsideProject && p.outsideProject(path) ||
		slices.ContainsFunc(p.only.Paths, func(entry string) bool { return p.mayBeIn(entry, path) })
	return named && !p.excuses(path)
}

func (p pathRule) excuses(path string) bool {
	return p.except.OutsideProject && p.outsideProject(path) ||
		slices.ContainsFunc(p.except.Paths, func(entry string) bool { return p.isIn(entry, path) })
}

// isIn reports whether a path is, or lies below, what an entry names. A relative
// entry does not match the folders that the project itself lives in.
func (j *judge) isIn(entry, path string) bool {
	folder, pattern, anchored := j.folder(entry)
	if !anchored {
		project := j.theProject().dir
		if contains(path, project) {
			return false
		}
		folder, pattern = j.baseOf(path, project), anyDepth(entry)
	}
	return contains(folder, path) && withinPattern(elements(pattern), elements(path[len(folder):]))
}

// mayBeIn is isIn for where a miss would let a call through. It ignores case, as macOS does.
func (j *judge) mayBeIn(entry, path string) bool {
	folder, pattern, anchored := j.folder(entry)
	if !anchored {
		if !mayName(strings.ToLower(entry), strings.ToLower(path)) {
			return false
		}
		base := ""
		if project := j.theProject(); project.isRepository {
			base = filepath.Dir(project.dir)
		}
		folder, pattern = j.baseOf(path, base), anyDepth(entry)
	}
	folder, path = strings.ToLower(folder), strings.ToLower(path)
	return contains(folder, path) && withinPattern(elements(strings.ToLower(pattern)), elements(path[len(folder):]))
}

// mayName is a quick first test, which spares most paths a look for their project: each
// plain run of a relative entry must be in a path that it matches.
func mayName(entry, path string) bool {
	if strings.ContainsAny(entry, `[\`) {
		return true
	}
	isBreak := func(r rune) bool { return r == '*' || r == '?' || r == '/' }
	for run := range strings.FieldsFuncSeq(strings.TrimPrefix(entry, "./"), isBreak) {
		if !strings.Contains(path, run) {
			return false
		}
	}
	return true
}

func anyDepth(entry string) string { return "**/" + strings.TrimPrefix(entry, "./") }

// baseOf returns the folder below which a relative entry is matched against a path.
func (j *judge) baseOf(path, project string) string {
	if project != "" && inside(project, path) {
		return project
	}
	if home := j.resolve(j.Home); inside(home, path) {
		return home
	}
	return "/"
}

// folder returns the real place of an entry that starts at / or ~, up to its first
// wildcard, and the pattern that follows.
func (j *judge) folder(entry string) (folder, pattern string, anchored bool) {
	if entry = strings.TrimSpace(entry); entry == "~" || strings.HasPrefix(entry, "~/") {
		entry = j.Home + entry[1:]
	}
	if !filepath.IsAbs(entry) {
		return "", "", false
	}
	fixed := fixedPart(entry)
	return j.resolve(fixed), entry[len(fixed):], true
}

// A project is where the conversation works.
type project struct {
	// dir is "" when that would be the whole home, or more.
	dir          string
	isRepository bool
}

func (j *judge) theProject() project {
	if j.project == nil {
		dir := j.Start
		if dir == "" {
			dir = j.call.Dir
		}
		found := j.projectAt(dir)
		j.project = &found
	}
	return *j.project
}

// projectAt returns the repository that holds dir, or else dir.
func (j *judge) projectAt(dir string) project {
	dir, home := j.resolve(dir), j.resolve(j.Home)
	if !filepath.IsAbs(dir) || contains(dir, home) {
		return project{}
	}
	if root := j.Disk.Root(dir); root != "" && !contains(root, home) {
		return project{root, true}
	}
	return project{dir: dir}
}

func (j *judge) outsideProject(path string) bool {
	project := j.theProject().dir
	return (project == "" || !contains(project, path)) && filepath.Dir(path) != "/dev" && !j.inTemp(path)
}
