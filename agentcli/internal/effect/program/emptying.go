package program

import (
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/argv"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// This file finds the edits that leave nothing in a file.

// sedWipes lists sed's scripts that keep no text, without their spaces.
const sedWipes = `d 1,$d 0,$d 1~1d /^/d /$/d /.*/d /^.*$/d /./d Q 1Q z s/.*// s/.*//g s/^.*$// s/^.*$//g s/.//g`

// sedEmpties reports the files that `sed -i` leaves empty, with no backup.
func (c *call) sedEmpties() {
	args := c.Args.Without(word.Word.Empty) // BSD's -i takes an empty suffix.
	o := argv.Parse(args, "-e -f --expression --file -i?")
	if !o.Has("-i --in-place") || !o.Value("-i --in-place").Empty() || o.Has("-f --file") {
		return
	}
	scripts, files := o.Values("-e --expression"), o.Operands
	if len(scripts) == 0 && (len(files) > 1 || len(args) == len(c.Args)) {
		scripts, files = files.First(1), files.From(1)
	}
	script := scripts.Join(";").Replace(" ", word.Word{}).TrimRight(";")
	printsNothing := o.Has("-n --quiet --silent") && !strings.ContainsAny(script.String(), "pP=")
	if script.Known() && (script.In(sedWipes) || printsNothing) {
		for _, file := range files {
			c.Empties(file)
		}
	}
}

// leavesEmpty reports whether a function that writes a file puts nothing in it.
func (p code) leavesEmpty(name, rest string, values word.List) bool {
	blank := func(text word.Word) bool { return text.Known() && text.TrimSpace().Empty() }
	switch {
	case word.Like(name, "*writeFile*|*writeTextFile*|*file_put_contents|File.write|Bun.write"):
		return len(values) > 1 && blank(values[1])
	case word.Like(name, "*.write_text|*.write_bytes"):
		return len(values) == 1 && blank(values[0])
	case !word.Like(name, "*open|*openSync") || !slices.ContainsFunc(p.Literals(rest), truncates):
		return false
	}
	_, after, _ := strings.Cut(rest, ")")
	return strings.HasPrefix(after, ".close(") || !p.mayWriteText()
}

func truncates(mode word.Word) bool { return mode.Like("w|w+|wb|wb+|wt|>*") && !mode.HasPrefix(">>") }

// mayWriteText reports whether the code calls anything that could put text in an open file.
func (p code) mayWriteText() bool {
	const inert = "*open|*openSync|*close|*closeSync|*truncate|*flush|*Path|*expanduser|*.join|require"
	for name, rest := range p.Calls {
		switch {
		case !p.Spend(1):
			return true
		case word.Like(name, "*write") && strings.HasPrefix(rest, `("`) && p.First(rest) == word.Of(""):
		case word.Like(name, "*print*|*puts|say|*write*"), strings.HasPrefix(rest, "(") && !word.Like(name, inert):
			return true
		}
	}
	return strings.Contains(p.Source, "<<")
}
