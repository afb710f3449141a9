package rulefile

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2/unstable"
)

// headers returns the line on which each rule starts, counted from 1.
func headers(text []byte) (lines []int) {
	var p unstable.Parser
	p.Reset(text)
	for p.NextExpression() {
		if e := p.Expression(); e.Kind == unstable.ArrayTable {
			key := e.Key()
			key.Next()
			lines = append(lines, bytes.Count(text[:key.Node().Raw.Offset], []byte("\n"))+1)
		}
	}
	return lines
}

// lineOf returns the line of a rule that holds a value, or else a key, or else
// its header. Rule -1 is what comes before the first.
func lineOf(text []byte, index int, key, value string) int {
	lines := strings.Split(string(text), "\n")
	starts := slices.Concat([]int{1}, headers(text), []int{len(lines) + 1})
	first, end := 1, len(lines)+1
	if index+2 < len(starts) {
		first, end = starts[index+1], starts[index+2]
	}
	for _, wanted := range []string{`"` + value + `"`, `'` + value + `'`, key} {
		if wanted == "" || value == "" && wanted != key {
			continue
		}
		for n := first; n < end; n++ {
			line := strings.TrimSpace(lines[n-1])
			isWords := strings.HasPrefix(line, "#") || strings.HasPrefix(line, "title") ||
				strings.HasPrefix(line, "description")
			if !isWords && strings.Contains(line, wanted) {
				return n
			}
		}
	}
	return first
}

func lineAt(text []byte, number int) string {
	lines := strings.Split(string(text), "\n")
	return strings.TrimSpace(lines[min(max(number, 1), len(lines))-1])
}

func firstBadLine(text []byte) int {
	return 1 + slices.IndexFunc(bytes.Split(text, []byte("\n")), func(line []byte) bool {
		return !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0
	})
}

// CommentOut returns a file's text with every rule made a comment, under a note.
func CommentOut(text []byte, note string) []byte {
	out := []byte("# " + note + "\n")
	for line := range bytes.Lines(bytes.TrimPrefix(text, []byte("\uFEFF"))) {
		if trimmed := bytes.TrimSpace(line); len(trimmed) > 0 && trimmed[0] != '#' {
			out = append(out, "# "...)
		}
		out = append(out, line...)
	}
	return out
}
