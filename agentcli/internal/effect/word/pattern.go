package word

import (
	"path"
	"strings"
)

// Among reports whether word is in a set written with spaces between its members.
func Among(word, set string) bool {
	if word == "" || !strings.Contains(set, word) {
		return false
	}
	for member := range strings.FieldsSeq(set) {
		if member == word {
			return true
		}
	}
	return false
}

// Like reports whether s matches one of the patterns, which are separated by
// "|" and in which "*" is any text.
func Like(s, patterns string) bool {
	for pattern := range strings.SplitSeq(patterns, "|") {
		if Wildcard(s, pattern) {
			return true
		}
	}
	return false
}

// Wildcard is [Like] for a single pattern.
func Wildcard(s, pattern string) bool {
	head, rest, starred := strings.Cut(pattern, "*")
	if !starred {
		return s == pattern
	}
	s, ok := strings.CutPrefix(s, head)
	for ok {
		if head, rest, starred = strings.Cut(rest, "*"); !starred {
			return strings.HasSuffix(s, head)
		}
		_, s, ok = strings.Cut(s, head)
	}
	return false
}

// HasGlob reports whether s has one of a shell's wildcards.
func HasGlob(s string) bool { return strings.ContainsAny(s, "*?[") }

// Glob matches one element of a path as a shell does. A malformed pattern matches only itself.
func Glob(pattern, name string) bool {
	ok, _ := path.Match(strings.ReplaceAll(pattern, "[!", "[^"), name)
	return ok || pattern == name
}

// IsDigit reports whether c is an ASCII digit.
func IsDigit(c byte) bool { return '0' <= c && c <= '9' }

// IsNameByte reports whether c may be part of a variable's name.
func IsNameByte(c byte) bool { return c == '_' || IsDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' }
