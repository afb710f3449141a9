package snippet

import (
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// Calls yields each dotted name in the code, with the text that follows it.
// A method of an expression starts with its dot.
func (s Snippet) Calls(yield func(name, rest string) bool) {
	code := strings.NewReplacer("::", ".", "->", ".", "?.", ".").Replace(s.Source)
	for i := 0; i < len(code); i++ {
		start := i
		for i < len(code) && (word.IsNameByte(code[i]) || code[i] == '.' || code[i] == '$') {
			i++
		}
		if i > start && !yield(code[start:i], strings.TrimLeft(code[i:], " ")) {
			return
		}
	}
}

// longestCall is how much of a call's text is read.
const longestCall = 2048

// Arguments returns the expressions that a call is given, with lists flattened.
func Arguments(rest string) []string {
	rest = strings.TrimPrefix(rest[:min(len(rest), longestCall)], "(")
	var args []string
	start, depth, lists := 0, 0, 0
	add := func(end int) {
		if arg := strings.TrimSpace(rest[start:end]); arg != "" {
			args = append(args, arg)
		}
		start = end + 1
	}
	for i := range len(rest) {
		switch ch := rest[i]; {
		case ch == '[' && depth == 0 && strings.TrimSpace(rest[start:i]) == "":
			lists, start = lists+1, i+1
		case ch == ']' && depth == 0 && lists > 0:
			lists--
			add(i)
		case ch == '(' || ch == '[' || ch == '{':
			depth++
		case depth > 0:
			if ch == ')' || ch == ']' || ch == '}' {
				depth--
			}
		case ch == ',':
			add(i)
		case strings.IndexByte(")}];", ch) >= 0, ch == '\n' && lists == 0 && strings.TrimSpace(rest[start:i]) != "":
			add(i)
			return args
		}
	}
	add(len(rest))
	return args
}

// Imported returns the real name of something that was imported under another.
func (s Snippet) Imported(name string) string {
	alias, _, _ := strings.Cut(name, ".")
	if original, ok := s.aliases[alias]; ok {
		return original + name[len(alias):]
	}
	return name
}

// findAliases reads `import os as o` and `const {rm: remove} = …`.
func findAliases(source string) map[string]string {
	aliases := map[string]string{}
	for statement := range strings.FieldsFuncSeq(source, func(r rune) bool { return r == ';' || r == '\n' }) {
		statement = strings.TrimSpace(statement)
		if word.Like(statement, "const {*|let {*|var {*|const{*") {
			statement, _, _ = strings.Cut(strings.ReplaceAll(statement, ":", " as "), "=")
		} else if !strings.Contains(statement, "import") {
			continue
		}
		names := strings.FieldsFunc(statement, func(r rune) bool { return strings.ContainsRune(" ,{}()", r) })
		for i := 1; i+1 < len(names); i++ {
			if names[i] == "as" && names[i-1] != "*" {
				aliases[names[i+1]] = names[i-1]
			}
		}
	}
	return aliases
}

// First works out the first of a call's arguments.
func (s Snippet) First(rest string) word.Word {
	for _, arg := range Arguments(rest) {
		return s.Value(arg)
	}
	return word.Word{}
}

// Literals returns every string among a call's arguments.
func (s Snippet) Literals(rest string) word.List {
	var values word.List
	for i, piece := range strings.Split(strings.Join(Arguments(rest), ","), `"`) {
		if i%2 == 1 {
			values = append(values, s.Value(`"`+piece+`"`).Likely())
		}
	}
	return values
}

// Printed returns the first thing that an awk program prints.
func (s Snippet) Printed() word.Word {
	_, rest, _ := strings.Cut(s.Source, "print")
	return s.First(strings.TrimLeft(rest, "f "))
}
