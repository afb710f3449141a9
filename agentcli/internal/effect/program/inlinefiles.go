package program

import (
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// This file holds what inline code does to files.

func (p code) removes(name string, values word.List) {
	files := word.List{p.ExpandHome(values.At(0))}
	switch {
	case word.Among(p.Language, "perl ruby") && len(values) > 1:
		files = values
	case files[0].Empty() || name[0] == '.' && p.Language == "python":
		files[0] = word.Unknown()
	}
	p.deletes(files...)
	if files[0].HasGap() {
		p.namedFiles(p.MayWrite)
	}
}

// subject returns the file that a function is given, or a gap if it is a method of one.
func (p code) subject(name string, values word.List) word.Word {
	if len(values) == 0 && strings.Contains(name, "dotenv") {
		return word.Of(".env")
	}
	if values.At(0).Empty() || word.Like(name, "*.read_*s|*.read_text|*.write_*|.open") {
		return word.Unknown()
	}
	return values[0]
}

// opens handles the functions that write a file, or may.
func (p code) opens(name, rest string, values word.List) {
	file := p.subject(name, values)
	switch {
	case word.Like(name, "*rename*|*replace|*move|*copy*|*.cp*|*.mv|*link*"):
		p.uses(p.Reads, file)
		p.uses(p.MayWrite, file)
		p.uses(p.Writes, word.Or(values.At(1), word.Unknown()))
	case strings.Contains(name, "chmod"):
		p.uses(p.Alters, file)
	case word.Like(name, "*open|*openSync") && !p.Literals(rest).Has("w|w+|wb|wt|a|a+|ab|r+|x|>*"):
		p.uses(p.Reads, word.Or(file.TrimLeft("<"), word.Unknown()))
	default:
		if p.Language == "perl" && name == "open" && len(values) > 1 { // Its first argument is the handle.
			file = values.Last()
		}
		file = file.TrimLeft("> ")
		p.uses(p.Writes, file)
		// A computed path is taken for one that the code names only if it names little else.
		if (!file.HasGap() || len(p.Strings) <= 2) && p.leavesEmpty(name, rest, values) {
			p.uses(p.Empties, file)
		}
	}
}

// uses applies a step to a file. If the code computes its path, every path that the code names could be it.
func (p code) uses(step func(word.Word), file word.Word) {
	if file.HasGap() {
		p.namedFiles(step)
	}
	if file.AfterGaps() != "" {
		step(p.ExpandHome(file))
	}
}

// namedFiles applies a step to every string that looks like a path.
func (p code) namedFiles(step func(word.Word)) {
	const most = 32 // Past that the code is about more than a few files.
	paths := p.Strings.Without(func(literal word.Word) bool {
		return !literal.Like("*.*|*/*") || literal.Like("* *|*\n*|*://*|*\\*") || literal.Len() <= 2
	})
	if !p.Spend(1+len(p.Strings)/16) || p.catalog.chores > 0 {
		return
	}
	for _, file := range paths.First(most) {
		step(p.ExpandHome(file.TrimLeft(">")))
	}
}
