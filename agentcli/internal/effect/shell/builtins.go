package shell

import (
	"path"
	"slices"
	"strconv"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/argv"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// builtin handles the commands that change the shell's own state.
func (c *Call) builtin() (outcome, bool) {
	w, s := c.w, c.Scope
	switch c.Name {
	case "cd", "pushd", "chdir":
		return c.cd(), true
	case "popd":
		s.Dir = c.Var(pushedDir)
		w.set(&s, pushedDir, AnyDir())
	case "exit":
		return outcome{}, true
	case "return", "break", "continue":
		w.frame.jumped = w.either(w.frame.jumped, &s)
		return outcome{}, true
	case "eval":
		return c.eval(), true
	case "source", ".":
		return c.sourceFile(), true
	case "builtin", "command":
		return c.bypassFunctions()
	case "trap":
		c.trap()
	case "alias":
		for _, arg := range c.Args {
			if name, text, ok := arg.Cut("="); ok {
				w.aliases[name.String()] = text
			}
		}
	case "set":
		s.setOptions(c.Args)
	case "shift":
		s.shift(c.Args)
	case "unset":
		for _, name := range argv.Parse(c.Args, "").Operands.Strings() {
			w.set(&s, name, word.Word{})
			w.set(&s, name+definedMark, word.Unknown())
		}
	case "read", "mapfile", "readarray", "getopts":
		o := argv.Parse(c.Args, "-a -d -i -n -N -p -u -O -s? -C -c")
		for _, name := range slices.Concat(o.Operands, o.Values("-a"), word.ListOf("REPLY")).Strings() {
			w.set(&s, name, word.Gap(name))
		}
		return uncertain(s), true
	case "printf":
		if !c.Args.At(0).Is("-v") {
			return outcome{}, false
		}
		printed := c.Run(s, c.Args.From(2).Prepend("printf"), Stream{})
		w.set(&s, c.Args.At(1).String(), printed.Text)
	default:
		return outcome{}, false
	}
	return certain(s), true
}

func (c *Call) eval() outcome {
	text := c.Args.Join(" ")
	if text.Hidden() && text.Contains(" ") { // a lone gap is reported as a name
		c.Found(effect.Opaque, "evaluates text that is not known until it runs")
	}
	return c.w.source(c.Scope, text, c.In)
}

func (c *Call) trap() {
	operands := argv.ParseLeading(c.Args, "").Operands
	if len(operands) > 1 && !operands[0].Is("-") {
		c.w.source(c.Scope, operands[0], Stream{})
		c.w.traps = append(c.w.traps, operands[0])
	}
}

// bypassFunctions handles `command cd` and the like. Programs are left to the
// table of wrappers.
func (c *Call) bypassFunctions() (outcome, bool) {
	if len(c.Args) == 0 || !c.Enter() {
		return outcome{}, false
	}
	defer c.Leave()
	inner := *c
	inner.Name, inner.Args = c.Args[0].String(), c.Args[1:]
	return inner.builtin()
}

// pushedDir is the variable that holds where popd returns to.
const pushedDir = "DIRSTACK"

func (c *Call) cd() outcome {
	before := c.Scope
	dest := c.cdDestination()
	after := before.In(dest)
	if dest.Split("/").Has("..") && after.Dir.Known() {
		// cd takes ".." by name, and only falls back on following links.
		written := after.Dir.String()
		after.Dir = word.Of(path.Clean(written))
		if resolve := c.w.env.Resolve; resolve != nil && resolve(after.Dir.String()) != resolve(written) {
			after.Dir = after.Dir.Doubt()
		}
	}
	c.w.set(&after, "OLDPWD", before.Dir)
	if c.Name == "pushd" {
		c.w.set(&after, pushedDir, before.Dir)
	}
	if c.IsSet("PWD") {
		c.w.set(&after, "PWD", after.Dir)
	}
	if c.IsDir(after.Dir) {
		return certain(after)
	}
	return outcome{ok: &after, failed: &before}
}

func (c *Call) cdDestination() word.Word {
	operands := argv.Parse(c.Args, "").Operands
	switch dest := operands.At(0); {
	case len(operands) == 0 && c.Name != "pushd":
		return c.Var("HOME")
	case dest.Is("-"):
		return c.Var("OLDPWD")
	case len(operands) != 1 || dest.Empty() || dest.HasPrefix("+"):
		return AnyDir()
	case c.IsSet("CDPATH") && !dest.HasPrefix("/") || dest.HasGlob():
		return dest.Doubt()
	default:
		return dest
	}
}

func (s *Scope) setOptions(args word.List) {
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg.Is("--") {
			s.args = s.withArgs(args[i+1:])
			return
		}
		if !arg.Like("-*|+*") {
			s.args = s.withArgs(args[i:])
			return
		}
		named := word.Word{}
		if arg.HasSuffix("o") {
			i++
			named = args.At(i)
		}
		if arg.Contains("e") || named.Is("errexit") {
			s.errexit = arg.HasPrefix("-") && arg.Known()
		}
	}
}

func (s *Scope) shift(args word.List) {
	count := word.Or(args.At(0), word.Of("1"))
	n, err := strconv.Atoi(count.String())
	if err != nil || !count.Known() || n < 0 || n >= len(s.args) || slices.Contains(s.args, anyArgs()) {
		s.args = s.withArgs(word.List{anyArgs()})
	} else {
		s.args = s.withArgs(s.args[n+1:])
	}
}
