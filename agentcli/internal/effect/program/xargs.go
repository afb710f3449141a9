package program

import (
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/argv"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/shell"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// This file holds the programs that run a command for each of many inputs.

// substitute puts value in place of a placeholder. Inside a longer word it is
// no longer just the match, as in {}/.., so it is doubted.
func (c *call) substitute(command word.List, placeholder string, value word.Word) word.List {
	return command.Map(func(arg word.Word) word.Word {
		if arg.Is(placeholder) {
			return value
		}
		if !c.SpendText(arg.Len() + strings.Count(arg.String(), placeholder)*value.Len()) {
			return word.Word{}
		}
		return arg.Replace(placeholder, value.Doubt())
	})
}

func (c *call) fd() {
	if i := c.Args.Index("-x|-X|--exec|--exec-batch"); i >= 0 {
		c.words = nil
		c.Exec(c.Scope, append(c.substitute(c.Args[i+1:], "{}", anyInput()), anyInput()))
	}
}

func (c *call) xargs() {
	const valued = `-a -d -E -I -J -L -n -P -R -S -s -i? -e? -l? --arg-file --delimiter --max-args --max-procs
		--max-chars --process-slot-var`
	const replace = "-I -J -i --replace"
	o := argv.ParseLeading(c.Args, valued)
	c.words = nil
	for _, file := range o.Values("-a --arg-file") {
		c.Reads(file)
	}
	if len(o.Operands) == 0 || o.Surely("--help --version") {
		return
	}
	items := c.In.Text.Fields().Map(word.Word.Doubt)
	if !c.In.Text.Known() || len(items) == 0 || len(items) > shell.MaxUnrolled || o.Has("-a --arg-file") {
		items = word.List{anyInput()}
	}
	// What find lists is known only by a pattern, which is enough to tell what is read.
	if listed := c.In.Lists; len(listed) > 0 && isReader(shell.ProgramName(o.Operands[0])) {
		items = listed
	}
	c.In = shell.Stream{}
	if o.Has(replace) {
		placeholder := word.Or(o.Value(replace), word.Of("{}")).String()
		for _, item := range items {
			c.Exec(c.Scope, c.substitute(o.Operands, placeholder, item))
		}
	} else {
		c.Exec(c.Scope, append(o.Operands.First(len(o.Operands)), items...))
	}
	c.Out = c.Out.Repeated()
}

func (c *call) parallel() {
	const valued = `-j -P -n -N -L -a -I -S -d -C --jobs --max-args --arg-file --colsep --delay --timeout --retries
		--joblog --results --halt --sshlogin --block --tagstring --workdir --env --header --delimiter`
	o := argv.ParseLeading(c.Args, valued)
	c.words = nil
	if c.rehearses() {
		return
	}
	command := o.Operands
	if end := command.Index(":::*"); end >= 0 {
		command = command[:end]
	}
	if len(command) == 0 {
		c.Shell(c.Scope, c.parallelInputs(o.Operands))
		return
	}
	text := command.Join(" ")
	if o.Has("-q --quote") {
		text = command.Quote()
	}
	placeholder := word.Or(o.Value("-I"), word.Of("{}")).String()
	if !text.Contains(placeholder) && !strings.Contains(strings.ReplaceAll(text.String(), "${", ""), "{") {
		text = text.Append(" " + placeholder)
	}
	s := c.Scope
	if o.Has("-S --sshlogin") {
		s = shell.Elsewhere(o.Value("-S --sshlogin"))
	}
	c.Shell(s, c.substitute(word.List{text}, placeholder, anyInput())[0])
}

// parallelInputs returns the inputs of a parallel with no command, which are commands themselves.
func (c *call) parallelInputs(operands word.List) word.Word {
	if operands.At(0).Is(":::") {
		return operands[1:].Join("\n")
	}
	if text, ok := c.Code(c.In); ok {
		return text
	}
	return word.Unknown()
}
