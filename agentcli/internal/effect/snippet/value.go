package snippet

import (
	"strconv"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// maxFollowed is how many variables and calls deep a value is worked out.
const maxFollowed = 3

// Value works out an expression: its strings, the variables that are assigned
// once, and the commonest ways to build a path. All else is a gap.
func (s Snippet) Value(expr string) word.Word { return s.value(expr, 0) }

func (s Snippet) value(expr string, depth int) word.Word {
	var b word.Builder
	for term, divides := range terms(expr) {
		if divides { // as pathlib joins paths
			b.Add(word.Of("/"))
		}
		b.Add(s.term(strings.TrimPrefix(strings.TrimSpace(term), "await "), depth))
	}
	return b.Word()
}

// terms yields what "+" and "/" join outside brackets, and whether "/" came before it.
func terms(expr string) func(yield func(string, bool) bool) {
	return func(yield func(string, bool) bool) {
		start, open, divides := 0, 0, false
		for i := range len(expr) {
			switch ch := expr[i]; {
			case ch == '(' || ch == '[':
				open++
			case ch == ')' || ch == ']':
				open--
			case open == 0 && (ch == '+' || ch == '/'):
				if !yield(expr[start:i], divides) {
					return
				}
				start, divides = i+1, ch == '/'
			}
		}
		yield(expr[start:], divides)
	}
}

func (s Snippet) term(term string, depth int) word.Word {
	if depth >= maxFollowed {
		return s.literals(term)
	}
	name, rest, isCall := strings.Cut(term, "(")
	if resolved := s.Resolve(term); !isCall && len(resolved) == 1 && resolved[0] != term {
		return s.value(resolved[0], depth+1)
	}
	switch {
	case !isCall || !closesLast(rest):
	case word.Like(name, "Path.home|*.Path.home|os.homedir"):
		return word.Of("~")
	case word.Like(name, "*tmpdir|*gettempdir"):
		return word.Of("/tmp")
	case word.Like(name, "tempfile.mkdtemp|mkdtemp") && !strings.Contains(rest, "dir"):
		return word.Of("/tmp/" + word.AnyName)
	case word.Like(name, "*mkdtempSync|fs*.mkdtemp"):
		return s.path(rest, depth).Append(word.AnyName)
	case word.Like(name, "*path.join|File.join|Path|pathlib.Path|*expanduser|File.expand_path|str"):
		return s.path(rest, depth)
	}
	return s.literals(term)
}

// closesLast reports whether the bracket that was just opened closes at the very end.
func closesLast(rest string) bool {
	open := 1
	for i := range len(rest) {
		open += strings.Count(rest[i:i+1], "(") - strings.Count(rest[i:i+1], ")")
		if open == 0 {
			return i == len(rest)-1
		}
	}
	return false
}

// path joins a call's arguments. In most languages a later one that is absolute starts the path again.
func (s Snippet) path(rest string, depth int) word.Word {
	const most = 8
	var parts word.List
	for i, arg := range Arguments("(" + rest) {
		part := s.value(arg, depth+1)
		if i >= most {
			return word.Unknown()
		}
		if i > 0 && part.HasPrefix("/") {
			part = part.Doubt()
		}
		parts = append(parts, part)
	}
	return parts.Join("/")
}

// literals returns the strings of an expression, with gaps for all else.
func (s Snippet) literals(expr string) word.Word {
	var b word.Builder
	for i, piece := range strings.Split(expr, `"`) {
		n, err := strconv.Atoi(piece)
		code := strings.Trim(piece, " .,")
		if i%2 == 1 && err == nil && n >= 0 && n < len(s.Strings) {
			b.Add(s.template(s.Strings[n]))
		} else if code != "" && !word.Among(code, "f r b rb") {
			b.Add(word.Unknown())
		}
	}
	return b.Word()
}

// template doubts a string that the language may fill in.
func (s Snippet) template(text word.Word) word.Word {
	if strings.ContainsAny(text.String(), "{%") || text.Contains("$") && s.Language != "python" {
		return text.Doubt()
	}
	return text
}

// Resolve replaces a variable that is assigned once by what it was assigned.
func (s Snippet) Resolve(expr string) []string {
	if at := s.assigned[expr]; at > 0 {
		return Arguments("(" + s.Source[at:min(len(s.Source), at+longestCall)])
	}
	return []string{expr}
}

// findAssignments maps each variable that gets a value in one place only to where that value starts.
func findAssignments(source string) map[string]int {
	assigned := map[string]int{}
	previous := ""
	for i := 0; i < len(source); i++ {
		start := i
		for i < len(source) && (word.IsNameByte(source[i]) || source[i] == '$' || source[i] == '.') {
			i++
		}
		if i == start {
			continue
		}
		name, rest := source[start:i], strings.TrimLeft(source[i:], " ")
		_, again := assigned[name]
		next := rest[:min(len(rest), 3)]
		switch {
		case word.Among(previous, "for as") || word.Like(next, "+=*|/=*|:=*|of |=>*") || isParameter(source[:start]):
			assigned[name] = 0
		case !word.Like(next, "=*") || word.Like(next, "==*|=~*"):
		case again:
			assigned[name] = 0
		default:
			assigned[name] = len(source) - len(rest) + 1
		}
		previous = name
	}
	return assigned
}

// isParameter reports whether what follows is in the head of a function or of a loop.
func isParameter(before string) bool {
	const longestHead = 120
	line := before[max(0, len(before)-longestHead):]
	line = strings.TrimSpace(line[strings.LastIndexAny(line, "\n;{:)")+1:])
	return word.Like(line, "*def *|*function *|*function(*|*lambda*|for *,") && !strings.Contains(line, " in ")
}
