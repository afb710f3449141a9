// Package argv reads a program's arguments: as getopt would where its flags are
// known ([Options]), and in every way that they could be meant where not ([Line]).
package argv

import (
	"slices"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// A Flag is one flag, with its value if it has one.
type Flag struct {
	Name  string
	Value word.Word
	// doubted is set when the flag may not be there, as in ${DRY:+--dry-run}.
	doubted bool
}

// Flags are a command line's flags, in order. Their methods take names
// separated by spaces.
type Flags []Flag

// Has reports whether any of the named flags may be present.
func (flags Flags) Has(names string) bool {
	return slices.ContainsFunc(flags, func(f Flag) bool { return word.Among(f.Name, names) })
}

// Surely reports whether one of them is certainly present. It is the test for
// a flag that makes a command harmless.
func (flags Flags) Surely(names string) bool {
	return slices.ContainsFunc(flags, func(f Flag) bool { return !f.doubted && word.Among(f.Name, names) })
}

// HasLike reports whether any flag's name is like the patterns.
func (flags Flags) HasLike(patterns string) bool {
	return slices.ContainsFunc(flags, func(f Flag) bool { return word.Like(f.Name, patterns) })
}

// Values returns the values of the named flags, in order.
func (flags Flags) Values(names string) word.List {
	var values word.List
	for _, f := range flags {
		if word.Among(f.Name, names) {
			values = append(values, f.Value)
		}
	}
	return values
}

// Value returns the last value given to any of the named flags, or "".
func (flags Flags) Value(names string) word.Word { return flags.Values(names).Last() }

// DryRun reports whether one of the named flags asks for a rehearsal, and is not taken back.
func (flags Flags) DryRun(names string) bool {
	value := flags.Value(names)
	takenBack := flags.Has("--no-dry-run") || word.Among(value.Lower(), "false none no 0")
	return flags.Surely(names) && !takenBack && value.Known()
}

// Whole reads an argument as one flag, with any value that "=" attaches.
func Whole(arg word.Word) (f Flag, attached bool) {
	name, value, attached := arg.Cut("=")
	return Flag{name.String(), value, name.Doubted()}, attached
}

// Options is a command line, read as getopt would.
type Options struct {
	Flags
	Operands word.List
	// Dashes is the number of operands before "--", or -1 if there is none.
	Dashes int
}

// Parse reads flags wherever they stand. valued lists those that take a value;
// "-i?" takes one only if it is attached.
func Parse(args word.List, valued string) Options { return parse(args, valued, false) }

// ParseLeading reads flags up to the first operand, as wrappers do.
func ParseLeading(args word.List, valued string) Options { return parse(args, valued, true) }

func parse(args word.List, valued string, leading bool) Options {
	o := Options{Dashes: -1}
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg.Is("--"):
			o.Dashes = len(o.Operands)
			o.Operands = append(o.Operands, args[i+1:]...)
			return o
		case arg.IsFlag():
			i += o.addFlag(arg, args.At(i+1), valued)
		case leading:
			o.Operands = args[i:]
			return o
		default:
			o.Operands = append(o.Operands, arg)
		}
	}
	return o
}

// addFlag adds a long flag or a bundle of short ones, and returns how many
// further arguments it used.
func (o *Options) addFlag(arg, next word.Word, valued string) int {
	f, attached := Whole(arg)
	takes := word.Among(f.Name, valued)
	if !arg.HasPrefix("--") && (!takes || len(f.Name) == 2) {
		return o.addBundle(arg, next, valued)
	}
	used := 0
	if takes && !attached {
		f.Value, used = next, 1
	}
	o.Flags = append(o.Flags, f)
	return used
}

func (o *Options) addBundle(arg, next word.Word, valued string) int {
	const longest = 32
	for i := 1; i < min(arg.Len(), longest); i++ {
		letter := arg.Slice(i, i+1)
		f := Flag{Name: "-" + letter.String(), doubted: !letter.Known()}
		switch takes := word.Among(f.Name, valued); {
		case takes && i+1 == arg.Len():
			f.Value = next
			o.Flags = append(o.Flags, f)
			return 1
		case takes || word.Among(f.Name+"?", valued):
			f.Value = arg.From(i + 1)
			o.Flags = append(o.Flags, f)
			return 0
		}
		o.Flags = append(o.Flags, f)
	}
	return 0
}

// LastApart splits a copy's operands into its sources and its destination.
func (o Options) LastApart() (sources word.List, dest word.Word) {
	if len(o.Operands) < 2 {
		return o.Operands, word.Word{}
	}
	return o.Operands.First(len(o.Operands) - 1), o.Operands.Last()
}
