package program

import (
	"strconv"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/argv"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/shell"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// applyPatch handles the command by which some hosts take a patch from their shell tool.
func (c *call) applyPatch() {
	c.words = nil
	c.agentPatch(word.Or(c.Args.At(0), c.code(c.In)))
}

// agentPatch reads a patch in the format that starts with "*** Begin Patch".
func (c *call) agentPatch(patch word.Word) {
	var updated word.Word
	files := 0
	for _, line := range patch.Split("\n") {
		header, file, _ := line.TrimSpace().Cut(":")
		file = c.ExpandHome(file.TrimSpace())
		switch header.String() {
		case "*** Delete File":
			c.deletes(file)
		case "*** Add File":
			c.Creates(file)
		case "*** Update File":
			updated = file
			c.Writes(file)
		case "*** Move to":
			c.Removes(updated)
			c.Replaces(file)
		default:
			continue
		}
		files++
	}
	if files == 0 {
		c.Found(hides, "applies a patch that cannot be read")
	}
}

// patch handles the program of that name.
func (c *call) patch() {
	o := argv.Parse(c.Args, "-p -i -d -o -r -F -B -z --strip --input --directory --output")
	if o.Surely("--dry-run -C --check") {
		return
	}
	inner := c.in(c.Scope.In(word.Or(o.Value("-d --directory"), word.Of("."))))
	if file := word.Or(o.Value("-o --output"), o.Operands.At(0)); !file.Empty() {
		inner.Writes(file)
		return
	}
	diff := c.In
	if o.Has("-i --input") {
		diff = inner.Open(o.Value("-i --input"))
	}
	inner.appliesDiff(diff, o.Value("-p --strip"))
}

// appliesDiff records the files that a unified diff changes, after stripping some folders from their paths.
func (c *call) appliesDiff(diff shell.Stream, strip word.Word) {
	folders, err := strconv.Atoi(strip.String())
	path := func(header word.Word) word.Word {
		name := header.From(len("+++ ")).Before("\t\r")
		if err != nil || folders < 0 {
			return name.Base()
		}
		return name.Split("/").From(folders).Join("/")
	}
	text, _ := c.Contents(diff)
	lines := text.Split("\n")
	for i, line := range lines {
		switch old := lines.At(i - 1); {
		case line.HasPrefix("rename from "):
			c.Removes(line.TrimPrefix("rename from "))
		case line.HasPrefix("rename to "):
			c.Replaces(line.TrimPrefix("rename to "))
		case !line.HasPrefix("+++ ") || !old.HasPrefix("--- "):
		case line.HasPrefix("+++ /dev/null"):
			c.deletes(path(old))
		default:
			c.Writes(path(line))
		}
	}
}
