package effect

import (
	"slices"
	"strings"
	"unicode"
)

// A run is what trigger words are looked for in: one command, or a tool's name.
type run struct {
	// dir is as in a finding.
	dir  string
	args []Arg
}

// An Arg is one word of a command that really runs.
type Arg struct {
	Text string
	// File marks the name of a file that is only handled as data. A phrase may
	// go on into one, as "cat .env" does, but cannot start there.
	File bool
}

func (a Arg) isFlag() bool { return len(a.Text) > 1 && a.Text[0] == '-' }

// AddWords records a command, or a tool's name and action, for [Report.Triggered].
func (r *Report) AddWords(dir string, words ...string) {
	args := make([]Arg, len(words))
	for i, word := range words {
		args[i].Text = word
	}
	r.AddArgs(dir, args)
}

// AddArgs is AddWords for a command that may name files.
func (r *Report) AddArgs(dir string, args []Arg) { r.runs = append(r.runs, run{dir, args}) }

// Triggered lists the directories ("" if not known) in which an owner's word or
// phrase occurs in the tool's name or in a command that really runs. Case and
// punctuation are ignored, and the words of a phrase must come in order within
// one command, so "git push" matches "git -C api push". A flag in the phrase
// matches only a flag, wherever it stands. Data, such as a commit message, never matches.
func (r Report) Triggered(phrase string) (dirs []string) {
	var words, flags []string
	for field := range strings.FieldsSeq(phrase) {
		if (Arg{Text: field}).isFlag() && len(Words(field)) > 0 {
			flags = append(flags, field)
		} else {
			words = append(words, Words(field)...)
		}
	}
	if len(words)+len(flags) == 0 {
		return nil
	}
	for _, run := range r.runs {
		lacks := func(flag string) bool { return !run.hasFlag(flag) }
		if !slices.ContainsFunc(flags, lacks) && run.hasInOrder(words) {
			dirs = append(dirs, run.dir)
		}
	}
	return slices.Compact(dirs)
}

func (r run) hasInOrder(want []string) bool {
	found, previous := 0, ""
	for _, arg := range r.args {
		if arg.File && found == 0 {
			continue
		}
		for _, word := range Words(arg.Text) {
			// A name such as LinkedIn reaches here as two words.
			if found < len(want) && (want[found] == word || isJoined(want[found], previous, word)) {
				found++
			}
			previous = word
		}
	}
	return found == len(want)
}

func isJoined(whole, first, second string) bool {
	rest, ok := strings.CutPrefix(whole, first)
	return ok && rest == second && len(first) > 1 && len(second) > 1
}

// hasFlag finds a long flag, also as the start of a longer one, and short ones in any bundles.
func (r run) hasFlag(want string) bool {
	const longestBundle = len("-xvzf")
	letters := ""
	for _, arg := range r.args {
		if !arg.isFlag() {
			continue
		}
		rest, ok := strings.CutPrefix(strings.ToLower(arg.Text), strings.ToLower(want))
		if ok && len(want) > 2 && (rest == "" || rest[0] == '=' || rest[0] == '-') {
			return true
		}
		if name, _, _ := strings.Cut(arg.Text, "="); name != "-" && name[1] != '-' && len(name) <= longestBundle {
			letters += name[1:]
		}
	}
	return len(want) <= longestBundle && strings.Trim(want[1:], letters) == ""
}

// Spaced puts a space between the words of a name in camel case.
func Spaced(name string) string {
	var b strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			b.WriteByte(' ')
		}
		b.WriteRune(r)
		previous = r
	}
	return b.String()
}

// Words splits a name or phrase into its lower-case runs of letters and digits.
func Words(s string) []string {
	return strings.FieldsFunc(strings.ToLower(s), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}
