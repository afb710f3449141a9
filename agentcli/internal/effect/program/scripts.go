package program

import (
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/argv"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/shell"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// shellProgram handles sh and its kin.
func (c *call) shellProgram() {
	args := c.Args
	for args.At(0).HasPrefix("+") { // +x, +o NAME
		args = args.From(1 + strings.Count(args[0].String(), "o"))
	}
	o := argv.ParseLeading(args, "-o -O --rcfile --init-file")
	operands := o.Operands
	if operands.At(0).Is("-") {
		operands = operands[1:]
	}
	c.words = nil
	switch {
	case o.Surely("-n --help --version"):
	case o.Has("-c --command") && c.Is("csh tcsh fish"): // their first argument is $1, not $0
		c.Shell(c.Scope, operands.At(0), operands.From(1).Prepend(c.Name)...)
	case o.Has("-c --command"):
		c.Shell(c.Scope, operands.At(0), operands.From(1)...)
	case o.Has("-s") || len(operands) == 0:
		c.RunInput(c.Scope, operands.Prepend("sh")...)
	default:
		c.Path, c.Args, c.words = operands[0], operands[1:], operands
		c.Reads(c.Path) // With -x or -v it is shown.
		text, ok := c.Script(c.Path)
		if !ok {
			c.readLikelyFiles()
			c.unreadScript()
		} else if !c.ourScript() {
			c.RunScript(text)
		}
	}
}

// localProgram examines a program named by its path, and reports whether it
// was a shell script that could be read.
func (c *call) localProgram() bool {
	if c.ourScript() {
		return true
	}
	if c.isAgentcli() {
		c.Name = "agentcli"
		return false
	}
	text, ok := c.Script(c.Path)
	if !ok {
		return false
	}
	language, declared := interpreterOf(text)
	if !declared && word.Like(c.Name, "*.py|*.js|*.rb|*.pl|*.ts") {
		return false
	}
	if declared && !word.Among(language, "sh bash zsh dash ksh ash mksh") {
		if _, written := c.Written(c.Path); written {
			c.inline(dialectOf(language).language, text)
		} else {
			c.codeFile(dialectOf(language).language, c.Path)
		}
		return false
	}
	c.RunScript(text)
	return true
}

// interpreterOf returns the program that a script's first line names.
func interpreterOf(script word.Word) (string, bool) {
	line, ok := script.Before("\n").CutPrefix("#!")
	words := line.Fields()
	if words.At(0).Base().Is("env") {
		words = argv.ParseLeading(words[1:], "").Operands
	}
	return shell.ProgramName(words.At(0)), ok
}

// unreadScript goes by the name of a script whose text is not there to read.
func (c *call) unreadScript() {
	if c.ourScript() {
		return
	}
	script := c.as(c.Path, c.Args)
	script.read = c.read
	if script.Name == "pair.sh" && strings.HasPrefix(c.Args.At(0).Lower(), "claw") {
		c.Exec(c.Scope, c.Args.Prepend("agentcli", "pair"))
	}
	if !script.unwrap() {
		script.byTables()
	}
}

// windowsShell finds the plainest uses of PowerShell and cmd, by the first
// word of each command.
func (c *call) windowsShell() {
	if c.In.Unknown() && (len(c.Args) == 0 || c.Args.Last().Is("-")) {
		c.RunInput(c.Scope)
	}
	for i, arg := range c.Args {
		// PowerShell takes any start of a flag's name.
		switch flag := arg.Lower(); {
		case flag == "-ec" || len(flag) > 1 && strings.HasPrefix("-encodedcommand", flag):
			c.Found(effect.Opaque, "runs an encoded PowerShell command")
		case word.Among(flag, "/c /k") || len(flag) > 1 && strings.HasPrefix("-command", flag):
			c.windowsCommands(c.Args[i+1:].Join(" "))
			return
		}
	}
	switch {
	case c.Name == "cmd" && c.Args.At(0).Is("package"): // Android's
		c.Exec(c.Scope, c.Args[1:].Prepend("pm"))
	case c.Name == "powershell":
		c.windowsCommands(argv.ParseLeading(c.Args, "").Operands.Join(" "))
	}
}

func (c *call) windowsCommands(text word.Word) {
	s := c.Scope
	s.Dir = s.Dir.Doubt() // Its changes of folder are not followed.
	for _, command := range text.FieldsBy(";|&{}()\n") {
		words := command.Fields()
		rehearses := slices.ContainsFunc(words, func(w word.Word) bool { return w.Lower() == "-whatif" })
		if word.Like(words.At(0).Lower(), "[*io.*]::delete") {
			words = word.ListOf("remove-item")
		}
		if len(words) > 0 && !words[0].HasGlob() && !rehearses {
			if word.Among(words[0].Lower(), "ri rd del erase rmdir") { // Remove-Item's other names
				words[0] = word.Of("remove-item")
			}
			c.Exec(s, words)
		}
	}
}
