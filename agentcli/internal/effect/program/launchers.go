package program

import (
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/argv"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/shell"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// This file holds the wrappers that a line of the table cannot describe.

func (c *call) env() {
	o := argv.ParseLeading(c.Args, "-u -C -S -P --unset --chdir --split-string")
	s := c.Scope
	c.words = nil
	if o.Surely("--help --version") {
		return
	}
	if o.Operands.At(0).Is("-") {
		o.Operands, s = o.Operands[1:], s.Bare()
	}
	if o.Has("-i -u --ignore-environment --unset") {
		s = s.Bare()
	}
	if o.Has("-C --chdir") {
		s = s.In(o.Value("-C --chdir"))
	}
	if o.Has("-S --split-string") {
		c.Shell(s, word.Concat(o.Value("-S --split-string"), o.Operands.Quote()))
		return
	}
	command := exportLeading(&s, o.Operands)
	// In `env $(cat .env) tool`, the gap is settings.
	if len(command) > 1 && command[0] == word.FileData() {
		command, s = command[1:], s.Bare()
	}
	c.Exec(s, command)
}

// readsScript matches the commands whose input is a script to examine, and no upload.
const readsScript = "sh|bash|zsh|*sh -s*|sudo *sh"

func (c *call) ssh() {
	valued := "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -Q -R -S -W -w -pw --ssh"
	if c.Name == "autossh" {
		valued += " -M"
	}
	o := argv.ParseLeading(c.Args, valued)
	for len(o.Operands) > 1 && holdsOptions(o.Operands[0], o.Operands[1]) {
		o.Operands = argv.ParseLeading(o.Operands[1:], valued).Operands
	}
	if len(o.Operands) == 0 {
		return
	}
	host, more := o.Operands[0], argv.ParseLeading(o.Operands[1:], valued)
	flags, there := append(o.Flags, more.Flags...), shell.Elsewhere(host)
	c.words = word.List{host}
	for _, option := range flags.Values("-o") {
		if name := option.Before("= "); name != option && strings.HasSuffix(name.Lower(), "command") {
			c.Shell(there, option.From(name.Len()+1))
		}
	}
	if flags.Has("-R") {
		summary := "opens a tunnel from " + host.Brief() + " to this machine"
		c.Found(grants, summary, shell.Targets(effect.Host, hostOf(host))...)
	}
	if o.Surely("-N -G -O -W") || more.Surely("-N") {
		return
	}
	// `ssh -T git@HOST` only tests a key.
	if !isLoopback(hostOf(host)) && (!host.HasPrefix("git@") || len(more.Operands) > 0) {
		c.reaches(host, hostOf(host))
	}
	command := more.Operands.Join(" ")
	if command.Empty() {
		c.RunInput(there)
		return
	}
	if !command.Like(readsScript) {
		c.sendInput(hostOf(host))
	}
	c.Shell(there, command)
}

// holdsOptions reports whether an unknown word is ssh's options, by its name or by a user@host after it.
func holdsOptions(arg, next word.Word) bool {
	beforeHost := next.Contains("@") && !next.Contains(" ") && next != word.Gap("@")
	return arg.HasGap() && (word.Like(arg.Lower(), "*opt*|*args*|*flags*") || beforeHost)
}

// schedule handles the programs that take commands to run later.
func (c *call) schedule() {
	o := argv.Parse(c.Args, "-u -f -q -t")
	switch {
	case c.Name != "crontab" && o.Has("-f"):
		c.Shell(c.Scope, c.code(c.Open(o.Value("-f"))))
	case c.Name != "crontab":
		c.In.Redirected = c.In.Redirected || !c.In.Unknown() // echo is to at what a heredoc is to sh
		c.RunInput(c.Scope)
	case o.Has("-r"):
		c.Found(deletes, "deletes the crontab", named(word.Of("the crontab"))...)
	case !o.Has("-l -e"):
		table := c.code(c.Open(word.Or(o.Operands.At(0), word.Of("-"))))
		for _, entry := range table.Split("\n") {
			c.cronEntry(entry.TrimPrefix(word.Unknown().String()).Fields()) // after `crontab -l`
		}
	}
}

func (c *call) cronEntry(fields word.List) {
	const timeFields = 5
	switch first := fields.At(0).String(); {
	case first == "":
	case first[0] == '@':
		c.Shell(c.Scope.Anywhere(), fields[1:].Join(" "))
	case first[0] == '*' || word.IsDigit(first[0]):
		c.Shell(c.Scope.Anywhere(), fields.From(timeFields).Join(" "))
	}
}

func (c *call) screen() {
	o := argv.ParseLeading(c.Args, "-S -c -e -h -p -t -T -r -x -Logfile")
	if !o.Has("-X") {
		c.Exec(c.Scope, o.Operands)
	} else if o.Operands.At(0).Is("stuff") {
		c.Shell(c.Scope.Anywhere(), o.Operands.At(1).TrimSuffix("^M").Unescape())
	}
}

// tmux handles the commands that tmux starts or types.
func (c *call) tmux() {
	args := argv.ParseLeading(c.Args, "-L -S -f").Operands
	for len(args) > 0 {
		end := args.Index(";")
		if end < 0 {
			end = len(args)
		}
		operands := argv.ParseLeading(args[:end].From(1), "-t -s -n -c -e -x -y -F -N -p").Operands
		switch {
		case args[0].In("send-keys send"):
			keys := operands.Without(func(key word.Word) bool { return key.Like("Enter|ENTER|C-*|Escape") })
			c.Types(c.Scope.Anywhere(), keys.Join(" "))
		case !args[0].In("new new-session new-window neww split-window splitw respawn-pane run-shell run"):
		case len(operands) == 1:
			c.Shell(c.Scope.Anywhere(), operands[0])
		default:
			c.Exec(c.Scope.Anywhere(), operands)
		}
		args = args.From(end + 1)
	}
}

// editor handles editors and debuggers, whose start-up commands can reach a shell.
func (c *call) editor() {
	if c.In.Typed && !argv.ReadLine(c.Args).HasFlag("--version|--help|*-batch|--headless|-es") {
		c.Found(hides, "runs whatever is later typed into "+c.Name)
	}
	for _, arg := range c.Args {
		c.shellEscapes(arg.TrimLeft("+:"), "! shell")
	}
}

// expect handles the commands that an expect script starts and types.
func (c *call) expect() {
	o := argv.Parse(c.Args, "-c -f")
	script := append(o.Values("-c"), c.code(c.In), c.code(c.Open(word.Or(o.Value("-f"), o.Operands.At(0)))))
	for _, line := range script.Join("\n").FieldsBy("\n;") {
		switch verb, rest, _ := line.TrimSpace().Cut(" "); verb.String() {
		case "spawn", "exec":
			c.Types(c.Scope, rest.TrimPrefix("-noecho "))
		case "send":
			c.Types(c.Scope.Anywhere(), rest.TrimPrefix("-- ").Trim(`"`).Unescape().Replace("\r", word.Of("\n")))
		}
	}
}

// shellEscapes runs the lines of text that start with one of the marks.
func (c *call) shellEscapes(text word.Word, marks string) {
	for _, line := range text.Split("\n") {
		for mark := range strings.FieldsSeq(marks) {
			rest, ok := line.TrimSpace().CutPrefix(mark)
			if ok && (strings.HasSuffix(mark, "!") || rest.HasPrefix(" ")) {
				c.Types(c.Scope.Anywhere(), rest)
			}
		}
	}
}
