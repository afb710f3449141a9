package program

import (
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/argv"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/makefile"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/shell"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// make reads the recipes of the targets that are asked for, and of what those depend on.
func (c *call) make() {
	c.byTables()
	o := argv.Parse(c.Args, "-C -f -I -o -W -j? -l? --directory --file --makefile")
	if o.Surely("-n -q -t -v -h --just-print --dry-run --recon --question --touch --version --help") {
		return
	}
	s := c.Scope
	for _, dir := range o.Values("-C --directory") {
		s = s.In(dir)
	}
	inner := c.in(s)
	file, ok := inner.readMakefile(o.Value("-f --file --makefile"))
	if !ok {
		return
	}
	var goals []string
	for _, operand := range o.Operands {
		if name, value, assigns := operand.Cut("="); assigns {
			inner.Scope.Export(name.String(), value)
			file.Override(name.String())
		} else if !operand.Trim("0123456789").Empty() { // a number is -j's
			goals = append(goals, operand.String())
		}
	}
	if len(goals) == 0 {
		goals = []string{file.Default()}
	}
	for _, goal := range goals {
		inner.makeGoal(file, goal)
	}
}

func (c *call) readMakefile(named word.Word) (*makefile.File, bool) {
	read := func(name string) string { return c.code(c.Open(word.Of(name))).String() }
	for _, name := range []word.Word{named, word.Of("GNUmakefile"), word.Of("makefile"), word.Of("Makefile")} {
		if name.Empty() {
			continue
		}
		if text := c.code(c.Open(name)); !text.Empty() || name == named {
			return makefile.Parse(text.String(), read, c.Spend), !text.Empty()
		}
	}
	return nil, false
}

func (c *call) makeGoal(file *makefile.File, goal string) {
	c.In = shell.Stream{}
	c.Within("make "+c.Scope.Dir.String()+" "+goal, func() {
		c.asChore(isChore(goal) || goal == file.Default() && !word.Like(goal, deployNames), func() {
			for _, command := range file.Commands(goal) {
				c.Shell(c.Scope, word.Of(command))
			}
		})
	})
}
