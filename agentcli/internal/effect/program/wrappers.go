package program

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/argv"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/shell"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// A wrapper is a program that runs the command given after its own arguments.
type wrapper struct {
	programs string
	// sub is the subcommand, in the terms of a rule, or "".
	sub string
	// valued lists its flags that take a value.
	valued string
	// skip is the number of operands before the command.
	skip int
	// script lists the flags whose value is shell text, and chdir those that
	// name the directory to run in.
	script, chdir string
	// inert lists the flags with which it runs nothing.
	inert string
	// runs is the program, and any flags, to which the rest is passed, or "".
	runs  string
	style style
}

type style int

const (
	// joins: the words are joined and given to a shell.
	joins style = 1 << iota
	// remote: the command runs in a container or on another machine.
	remote
	// distant: that place is another machine.
	distant
	// asRoot: it takes root's powers.
	asRoot
	// newUser: the command runs as someone else, without these variables.
	newUser
	// packaged: the command's name may be a package's, with a scope or version.
	packaged
	// afterDashes: the command is what follows "--", if that is there.
	afterDashes
	// afterCommandFlag: the command is what follows -c or --command, and there is none otherwise.
	afterCommandFlag
	// startsShell: with no command it runs a shell on its input.
	startsShell
	// scriptOnly: operands are never a command.
	scriptOnly
	// eachOperand: every operand is a piece of shell text.
	eachOperand
	// anywhere: the command runs in a directory that is not known.
	anywhere
	// sendsInput: its input goes to another machine.
	sendsInput
	// ruled: the rules apply to it as well.
	ruled
)

func (w wrapper) is(s style) bool { return w.style&s != 0 }

func isWrapper(name string) bool {
	return slices.ContainsFunc(wrappers, func(w wrapper) bool { return word.Among(name, w.programs) })
}

// unwrap runs the command inside a wrapper, and reports whether this was one.
func (c *call) unwrap() bool {
	for _, w := range wrappers {
		if !c.Is(w.programs) {
			continue
		}
		args, ok := argv.After(c.Args, w.sub)
		if !ok {
			continue
		}
		c.words = c.Args.First(len(c.Args) - len(args))
		if w.is(ruled) {
			c.byTables()
		}
		if w.runs == "" {
			c.wrapped(w.read(args))
			return true
		}
		if args.At(0).Is("--") {
			args = args[1:]
		}
		c.Exec(c.Scope, args.Prepend(strings.Fields(w.runs)...))
		return true
	}
	return false
}

// A wrapping is a wrapper's command line, taken apart.
type wrapping struct {
	wrapper
	argv.Flags
	// subject is the operand before the command, such as a container, and rest is all that follows it.
	subject word.Word
	rest    word.List
	command word.List
}

func (w wrapper) read(args word.List) wrapping {
	valued := w.valued + " " + w.script + " " + w.chdir
	o := argv.ParseLeading(args, valued)
	rest := o.Operands.From(w.skip)
	line := wrapping{wrapper: w, Flags: o.Flags, subject: o.Operands.First(w.skip).At(0), rest: rest, command: rest}
	if w.skip > 0 || w.is(scriptOnly) { // flags may follow the operand too
		more := argv.ParseLeading(rest, valued)
		if w.is(scriptOnly) {
			more = argv.Parse(rest, valued)
		}
		if !w.is(packaged) || len(more.Flags) == 0 {
			line.Flags, line.command = append(line.Flags, more.Flags...), more.Operands
		}
	}
	if i := args.Index("--"); i >= 0 && w.is(afterDashes) {
		line.command = args[i+1:]
	}
	if w.is(afterCommandFlag) {
		line.command = nil
		if i := args.Index("-c|--command"); i >= 0 {
			line.command = args[i+1:]
		}
	}
	return line
}

func (c *call) wrapped(w wrapping) {
	if w.Surely("--help --version --dry-run") || w.Surely(w.inert) {
		return
	}
	c.readFlagValues(w.Flags)
	s := c.wrappedScope(w)
	switch {
	case w.is(asRoot):
		c.Found(administers, "runs "+w.command.BriefOr("a shell")+" with "+c.Name)
	case w.is(packaged) && w.skip == 0:
		c.runsPackage(w)
	case w.is(remote) && !s.Contained:
		c.reaches(s.Place, c.wrappedHost(w))
	}
	if w.is(sendsInput) && c.In.Local() && !w.command.Join(" ").Like(readsScript) {
		c.sendInput(s.Place)
	}
	c.runWrapped(w, s)
	image := packageProgram(w.subject)
	if w.is(packaged) && w.skip > 0 && slices.ContainsFunc(c.catalog.rulesFor(image.String()), rule.isMain) {
		c.Run(s, append(word.List{image}, w.rest...), shell.Stream{}) // an image that is one tool
	}
}

func (c *call) runWrapped(w wrapping, s shell.Scope) {
	switch entrypoint := w.Value("--entrypoint"); {
	case w.Has(w.script):
		for _, text := range w.Values(w.script) {
			c.Shell(s, text)
		}
	case len(w.command) == 0 || w.is(scriptOnly):
		if w.is(startsShell) || w.Has("-s -i --shell --login") && c.Name == "sudo" {
			c.RunInput(s)
		}
	case w.is(eachOperand):
		for _, text := range w.command {
			c.Shell(s, text)
		}
	case w.is(joins):
		c.Shell(s, w.command.Join(" "))
	case !entrypoint.Empty():
		c.Exec(s, append(word.List{entrypoint}, w.command...))
	default:
		c.execWrapped(w, s)
	}
}

func (c *call) wrappedScope(w wrapping) shell.Scope {
	s := c.Scope
	switch {
	case w.is(remote):
		s = shell.Elsewhere(word.Or(w.subject, word.Of(c.Name)))
		s.Contained = !w.is(distant) && c.daemonHost().Empty()
		return s
	case w.is(newUser) && !w.Has("-E --preserve-env"):
		s = s.Bare()
		if w.Has("-i -l --login") || w.subject.Is("-") {
			s = s.Anywhere()
		}
	case w.is(anywhere):
		s.Dir = s.Dir.Doubt()
	}
	if w.Has(w.chdir) {
		s = s.In(w.Value(w.chdir))
	}
	return s
}

func (c *call) execWrapped(w wrapping, s shell.Scope) {
	command := exportLeading(&s, w.command)
	if len(command) > 0 && w.is(packaged) && w.skip == 0 {
		command = append(word.List{packageProgram(command[0])}, command[1:]...)
	}
	if script := w.command.At(0); w.sub == "run" && c.Is("uv pipx pdm hatch") && script.HasSuffix(".py") {
		command = w.command.Prepend("python")
	}
	if w.is(packaged) && command.At(0).IsFlag() {
		return // arguments for the image's own program
	}
	c.Exec(s, command)
}

// exportLeading applies the NAME=value words that start a command, and returns the rest.
func exportLeading(s *shell.Scope, command word.List) word.List {
	for len(command) > 0 {
		name, value, ok := command[0].Cut("=")
		if !ok || !syntax.ValidName(name.String()) {
			break
		}
		s.Export(name.String(), value)
		command = command[1:]
	}
	return command
}

// packageProgram returns the program in a package or image: @scope/tool@2, tool:latest.
func packageProgram(name word.Word) word.Word {
	if name.Like("./*|/*|../*") {
		return name
	}
	if unversioned := name.TrimPrefix("@").Before("@"); unversioned.HasSuffix("/cli") {
		return unversioned.TrimSuffix("/cli").Base()
	}
	name = word.Or(name.Base().Before("@:="), name.Base())
	if bare := name.TrimSuffix("-cli").TrimSuffix("-tools"); bare.In("aws azure netlify firebase eas expo") {
		return bare
	}
	return name.TrimPrefix("aws-")
}
