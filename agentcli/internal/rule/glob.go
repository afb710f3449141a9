package rule

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
)

// A glob with more wildcard levels than this is not looked into, and so frees nothing.
const maxGlobLevels = 3

const globCharacters = "*?["

// Places returns every real place that a path target can stand for, or false if that is not known.
func Places(t effect.Target, disk Disk) ([]string, bool) {
	return (&judge{Facts: Facts{Disk: disk}}).places(t)
}

func (j *judge) places(t effect.Target) (places []string, known bool) {
	if t.Kind != effect.Path || !t.Known || !filepath.IsAbs(t.Value) {
		return nil, false
	}
	if !isGlob(t.Value) {
		return j.placesOf(t.Value), true
	}
	// The pattern stands for what the call may yet put there.
	if matches, known := j.expand(t.Value); known {
		return j.placesOf(append(matches, t.Value)...), true
	}
	return nil, false
}

func (j *judge) placesOf(names ...string) (places []string) {
	for _, name := range names {
		// Some programs act on a link and others on what it leads to, so both count.
		dir, base := filepath.Split(strings.TrimRight(name, "/"))
		places = append(places, j.resolve(name), filepath.Join(j.resolve(dir+"/"), base))
	}
	return slices.Compact(places)
}

// everyPlace reports whether t is a known path, and ok holds for each of its places.
func (j *judge) everyPlace(t effect.Target, ok func(path string) bool) bool {
	places, known := j.places(t)
	return known && !slices.ContainsFunc(places, func(path string) bool { return !ok(path) })
}

// expand returns what a pattern matches now. Past "**" there is nothing to look
// up, since that stands for a walk that follows no links.
func (j *judge) expand(pattern string) (matches []string, known bool) {
	fixed := fixedPart(pattern)
	rest := "/" + strings.Trim(pattern[len(fixed):], "/")
	if !canExpand(elements(rest)) {
		return nil, false
	}
	head, tail, walks := strings.Cut(rest, "/**")
	matches, known = j.Disk.Glob(j.resolve(fixed), elements(head))
	for i := range matches {
		if walks {
			matches[i] = strings.TrimSuffix(matches[i], "/") + "/**" + tail
		}
	}
	return matches, known
}

// canExpand reports whether every shell reads a pattern as Disk.Glob does, and keeps below its first folder.
func canExpand(pattern []string) bool {
	levels := 0
	for i, part := range pattern {
		if hasWildcard(part) {
			levels++
		}
		// In some shells ".*" matches "..".
		matchesParent, _ := filepath.Match(part, "..")
		mayClimb := part == ".." || matchesParent && i < len(pattern)-1 && !hasWildcard(part[:1])
		// Parentheses in plain text, as in "(auth)" or "[draft] (1)", are part of a name.
		grouped := strings.Contains(strings.ReplaceAll(part, " (", ""), "(") && strings.ContainsAny(part, "*?[|@+!")
		if mayClimb || grouped || strings.ContainsAny(part, "{}\\") || strings.Contains(part, "[:") {
			return false
		}
	}
	return levels <= maxGlobLevels
}

func isGlob(path string) bool { return strings.ContainsAny(path, globCharacters) }

// hasWildcard is isGlob without brackets, which are as likely to be part of a file's name.
func hasWildcard(path string) bool { return strings.ContainsAny(path, "*?") }

// fixedPart returns a pattern up to the folder before its first wildcard.
func fixedPart(pattern string) string {
	i := strings.IndexAny(pattern, globCharacters)
	if i < 0 {
		return pattern
	}
	return pattern[:strings.LastIndexByte(pattern[:i], '/')+1]
}

func elements(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
}

// withinPattern reports whether all that a path, which may be a glob, stands
// for is matched by a pattern or lies below a match.
func withinPattern(pattern, path []string) bool {
	// reached[i] says that the pattern so far can end just before path[i].
	reached := make([]bool, len(path)+1)
	reached[0] = true
	for n, want := range pattern {
		last := n == len(pattern)-1
		if want == "**" && !last {
			for i := range path {
				reached[i+1] = reached[i+1] || reached[i]
			}
			continue
		}
		for i, name := range slices.Backward(path) {
			reached[i+1] = reached[i] && covers(want, name, last)
		}
		reached[0] = false
	}
	return slices.Contains(reached, true)
}

// covers reports whether one element of a pattern matches all that one of a path stands for.
func covers(want, name string, last bool) bool {
	if want == name || want == "**" {
		return true
	}
	if hasWildcard(name) {
		return want == "*" && (name != "**" || last)
	}
	matched, _ := filepath.Match(want, name)
	return matched
}

// mayHold reports whether a pattern can match dir, a parent of it, or something in it.
func mayHold(pattern, dir string) bool {
	parts := strings.Split(dir, "/")
	for i, part := range strings.Split(pattern, "/") {
		if i >= len(parts) || part == "**" {
			break
		}
		if matched, _ := filepath.Match(part, parts[i]); !matched && part != parts[i] {
			return false
		}
	}
	return true
}

func (j *judge) resolve(path string) string {
	if !filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	real, ok := j.resolved[path]
	if !ok {
		if j.resolved == nil {
			j.resolved = map[string]string{}
		}
		real = j.Disk.Resolve(path)
		j.resolved[path] = real
	}
	return real
}

// inside reports whether path is strictly below dir. Both are clean.
func inside(dir, path string) bool {
	return path != dir && strings.HasPrefix(path, strings.TrimSuffix(dir, "/")+"/")
}

func contains(dir, path string) bool { return path == dir || inside(dir, path) }

// allTargets is false for a finding that names no target, or one that is a guess.
func allTargets(targets []effect.Target, ok func(effect.Target) bool) bool {
	return len(targets) > 0 && !slices.ContainsFunc(targets, func(t effect.Target) bool { return !t.Known || !ok(t) })
}
