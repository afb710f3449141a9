package argv

import (
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// A Line is a command line whose flags are not known. Any word after a flag may
// be its value or an operand, and both readings are tried, which is why the
// tables need not list each program's global flags.
type Line struct {
	Flags
	Operands   word.List
	maybeValue []bool
}

// ReadLine reads a program's arguments.
func ReadLine(args word.List) Line {
	var l Line
	afterFlag, ended := false, false
	for i, arg := range args {
		switch {
		case arg.String() == "--" && !ended:
			ended, afterFlag = true, false
		case arg.IsFlag() && !ended:
			f, attached := Whole(arg)
			if next := args.At(i + 1); !attached && !next.IsFlag() {
				f.Value = next
			}
			l.Flags = append(l.Flags, f)
			afterFlag = !attached
		default:
			// An unknown word may hold flags, and cargo's +nightly is one.
			l.maybeValue = append(l.maybeValue, afterFlag || arg.StartsWithGap() || arg.Like("+*|@*"))
			l.Operands = append(l.Operands, arg)
			afterFlag = false
		}
	}
	return l
}

// HasFlag tests a flag term. A one-letter flag is also found in a short bundle.
func (l Line) HasFlag(term string) bool {
	for choice := range strings.SplitSeq(term, "|") {
		if slices.ContainsFunc(l.Flags, func(f Flag) bool { return f.fits(choice) }) {
			return true
		}
	}
	return false
}

func (f Flag) fits(choice string) bool {
	const longestBundle = 7
	name, value, tested := strings.Cut(choice, "=")
	if tested {
		return word.Wildcard(f.Name, name) && word.Wildcard(f.Value.String(), value)
	}
	if strings.HasPrefix(f.Name, "--") {
		return word.Wildcard(f.Name, name) && !f.Value.Is("false")
	}
	bundled := len(name) == 2 && len(f.Name) <= longestBundle && strings.Contains(f.Name[1:], name[1:])
	return bundled || word.Wildcard(f.Name, name)
}

// Fits reports whether the terms hold.
func (l Line) Fits(when string) bool {
	_, ok := l.Match(when)
	return ok
}

// Match tests a list of terms, and returns how many operands they used. The
// terms are described at effect.Use.
func (l Line) Match(when string) (used int, ok bool) {
	// reached[i] is set when the terms so far can end just before operand i.
	reached := make([]bool, len(l.Operands)+1)
	reached[0] = true
	for term := range strings.FieldsSeq(when) {
		switch {
		case term[0] == '-':
			ok = l.HasFlag(term)
		case strings.HasPrefix(term, "!-"):
			ok = !l.HasFlag(term[1:])
		case term[0] == '!':
			ok = !l.Operands.Has(term[1:])
		default:
			reached = l.advance(reached, term)
			ok = slices.Contains(reached, true)
		}
		if !ok {
			return 0, false
		}
	}
	return slices.Index(reached, true), true
}

func (l Line) advance(reached []bool, term string) []bool {
	next := make([]bool, len(reached))
	here := false
	for i, operand := range l.Operands {
		here = here || reached[i]
		if term == "..." {
			next[i] = here
			continue
		}
		next[i+1] = here && term != "$" && operandFits(operand, term)
		here = here && l.maybeValue[i]
	}
	if end := len(l.Operands); term == "..." || term == "$" {
		next[end] = here || reached[end]
	}
	return next
}

func operandFits(operand word.Word, term string) bool {
	return operand.Like(term) || !operand.Known() && word.Like("?", term)
}

// After returns the arguments that follow a subcommand, which is given in terms.
func After(args word.List, subcommand string) (word.List, bool) {
	if subcommand == "" {
		return args, true
	}
	used, ok := ReadLine(args).Match(subcommand)
	for ; ok && used > 0 && len(args) > 0; args = args[1:] {
		if !args[0].IsFlag() {
			used--
		}
	}
	return args, ok
}
