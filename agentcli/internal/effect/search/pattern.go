package search

import (
	"regexp"
	"strings"
	"sync"
)

// A Syntax is a way to write the text that a tool looks for.
type Syntax int

// The syntaxes of grep's -E, -G and -F. Ripgrep's and Perl's pass for Extended.
const (
	Extended Syntax = iota
	Basic
	Fixed
)

// A Query is what a tool looks for in each file.
type Query struct {
	Patterns []string
	Syntax   Syntax
	// AnyCase and WholeWords are grep's -i and -w. With Multiline a match may span lines.
	AnyCase, WholeWords, Multiline bool
}

// Shows returns the test for a file with a match. A pattern that cannot be read matches all.
func (q Query) Shows() func(contents []byte) bool {
	compiled := sync.OnceValues(func() (*regexp.Regexp, error) { return regexp.Compile(q.expression()) })
	return func(contents []byte) bool {
		re, err := compiled()
		return err != nil || re.Match(contents)
	}
}

func (q Query) expression() string {
	var choices []string
	for pattern := range strings.SplitSeq(strings.Join(q.Patterns, "\n"), "\n") {
		switch q.Syntax {
		case Fixed:
			pattern = regexp.QuoteMeta(pattern)
		case Basic:
			pattern = extended(pattern)
			fallthrough
		default:
			pattern = strings.NewReplacer(`\\`, `\\`, `\<`, `\b`, `\>`, `\b`).Replace(pattern)
		}
		choices = append(choices, "(?:"+pattern+")")
	}
	expression, flags := strings.Join(choices, "|"), "m"
	if q.WholeWords {
		expression = `(?:^|\W)(?:` + expression + `)(?:\W|$)`
	}
	if q.AnyCase {
		flags += "i"
	}
	if q.Multiline {
		flags += "s"
	}
	return "(?" + flags + ")" + expression
}

// extended rewrites a basic expression, in which these signs are special only after a backslash.
func extended(basic string) string {
	swaps := []string{`\\`, `\\`}
	for _, sign := range strings.Split("|(){}+?", "") {
		swaps = append(swaps, `\`+sign, sign, sign, `\`+sign)
	}
	return strings.NewReplacer(swaps...).Replace(basic)
}

// Literal returns the extended expression that matches text itself.
func Literal(text string) string { return regexp.QuoteMeta(text) }
