package shell

import (
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// A relation says where a path, which may be a glob, stands to another.
type relation int

const (
	unrelated relation = iota
	ancestor
	parent
	within // the same path, or one inside it
)

func relate(glob, file string) relation {
	split := func(p string) []string { return strings.FieldsFunc(p, func(r rune) bool { return r == '/' }) }
	return relateParts(split(glob), split(file), false)
}

// relateParts compares paths element by element. After "**", which comes from
// find, hidden names match too, and the rest must name the file or a folder
// above it: otherwise every search would reach into every folder.
func relateParts(glob, file []string, deep bool) relation {
	for ; len(glob) > 0 && len(file) > 0; glob, file = glob[1:], file[1:] {
		if glob[0] == "**" && !deep {
			if len(glob) == 1 {
				return within
			}
			best := unrelated
			for i := range file {
				best = max(best, relateParts(glob[1:], file[i:], true))
			}
			return best
		}
		if !word.Glob(glob[0], file[0]) || !deep && file[0][0] == '.' && glob[0][0] != '.' {
			return unrelated
		}
	}
	switch {
	case len(file) == 0:
		return within
	case len(file) == 1:
		return parent
	}
	return ancestor
}
