// Package snippet reads a program in Python, JavaScript and their kin, just
// enough to tell code from strings and comments, and to list what it calls.
package snippet

import (
	"strconv"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// A Snippet is a program that has been lexed.
type Snippet struct {
	// Language is "python", "node" for every JavaScript runtime, or else the interpreter's name.
	Language string
	// Source has each string replaced by its index in quotes: "0", "1".
	Source  string
	Strings word.List
	// Commands holds what stands in backticks, where those run a shell.
	Commands word.List

	aliases  map[string]string
	assigned map[string]int
}

// Lex reads a program. It accepts any text.
func Lex(language string, program word.Word) Snippet {
	s := Snippet{Language: language}
	text := program.String()
	var code []byte
	for i := 0; i < len(text); {
		rest := text[i:]
		previous := byte('\n')
		if len(code) > 0 {
			previous = code[len(code)-1]
		}
		switch ch := rest[0]; {
		case s.startsComment(rest, previous):
			i += skipTo(rest, "\n")
		case strings.HasPrefix(rest, "/*") && word.Among(language, "node php"):
			i += skipTo(rest, "*/") + 2
		case ch == '"' || ch == '`' || ch == '\'' && language != "osascript":
			start, end, width := delimited(rest)
			body := program.Slice(i+start, i+end)
			if ch == '`' && language != "node" {
				s.Commands = append(s.Commands, body)
			}
			code = append(code, strconv.Quote(strconv.Itoa(len(s.Strings)))...)
			s.Strings = append(s.Strings, body.Unescape())
			i += width
		case !word.IsNameByte(previous) && s.startsCommand(rest):
			end := 3 + skipTo(rest[3:], string(")}]/"[strings.IndexByte("({[/", rest[2])]))
			s.Commands = append(s.Commands, program.Slice(i+3, i+end))
			code, i = append(code, '0'), i+end+1
		default:
			if width := s.pattern(rest, code); width > 0 {
				code, i = append(code, '0'), i+width
			} else {
				code, i = append(code, ch), i+1
			}
		}
	}
	s.Source = string(code)
	s.assigned = findAssignments(s.Source)
	if word.Among(language, "python node") {
		s.aliases = findAliases(s.Source)
	}
	return s
}

// skipTo returns the index of end in s, or the length of s.
func skipTo(s, end string) int {
	before, _, _ := strings.Cut(s, end)
	return len(before)
}

func (s Snippet) startsCommand(rest string) bool {
	start := rest[:min(3, len(rest))]
	return s.Language == "perl" && word.Like(start, "qx(|qx{|qx/|qx[") ||
		s.Language == "ruby" && word.Like(start, "%x(|%x{|%x[")
}

func (s Snippet) startsComment(rest string, previous byte) bool {
	switch s.Language {
	case "node":
		return strings.HasPrefix(rest, "//")
	case "lua", "osascript":
		return strings.HasPrefix(rest, "--")
	case "php":
		return rest[0] == '#' || strings.HasPrefix(rest, "//")
	}
	return rest[0] == '#' && previous != '$'
}

// delimited finds the body of the string that starts text, and its width with its quotes.
func delimited(text string) (start, end, width int) {
	quote := text[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(text, triple) {
		quote = triple
	}
	for i := len(quote); i < len(text); i++ {
		if text[i] == '\\' {
			i++
		} else if strings.HasPrefix(text[i:], quote) {
			return len(quote), i, i + len(quote)
		}
	}
	return len(quote), len(text), len(text)
}

// pattern returns the width of the regular expression that starts rest, or 0.
func (s Snippet) pattern(rest string, code []byte) int {
	if strings.IndexByte("/smy", rest[0]) < 0 || !word.Among(s.Language, "perl ruby node awk") {
		return 0
	}
	start, parts := 0, 1
	switch before := string(code[max(0, len(code)-8):]); {
	case rest[0] == '/' && expectsValue(strings.TrimRight(before, " ")):
	case rest[0] != '/' && s.Language == "perl" && startsPerlPattern(before, rest):
		start = 1
		if rest[0] != 'm' {
			parts = 2
		}
	default:
		return 0
	}
	const longest = 512
	end := rest[start]
	if end == '{' {
		end = '}'
	}
	for i := start + 1; i < min(len(rest), longest) && rest[i] != '\n'; i++ {
		switch rest[i] {
		case '\\':
			i++
		case end:
			parts--
		}
		if parts == 0 {
			return i + 1
		}
	}
	return 0
}

// expectsValue tells a slash that starts a pattern from one that divides.
func expectsValue(before string) bool {
	return before == "" || strings.ContainsAny(before[len(before)-1:], "(,=~!&|{};\n") ||
		word.Like(before, "*if|*unless|*split|*grep")
}

func startsPerlPattern(before, rest string) bool {
	inName := before != "" && (word.IsNameByte(before[len(before)-1]) || word.Like(before, "*$|*-|*@|*%"))
	return !inName && len(rest) > 2 && strings.IndexByte("/|#!,:@{", rest[1]) >= 0
}
