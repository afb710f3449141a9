package program

import (
	"slices"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/argv"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/shell"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/snippet"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// A dialect is how an interpreter's command line gives it code.
type dialect struct{ language, codeFlags, valued string }

func dialectOf(program string) dialect {
	switch program {
	case "python", "pypy", "py", "ipython":
		return dialect{"python", "-c", "-W -X"}
	case "node", "nodejs", "deno", "tsx", "ts-node", "zx", "bun":
		return dialect{"node", "-e -p -pe --eval --print", "-r --require --import --loader --env-file"}
	case "perl":
		return dialect{program, "-e -E", "-M -I -i? -F? -m?"}
	case "ruby":
		return dialect{program, "-e", "-r -I -i? -F?"}
	case "php":
		return dialect{program, "-r --execute", "-d -c -S -t"}
	}
	return dialect{program, "-e", ""}
}

// interpreter finds the code that Python, Node and their kin are given.
func (c *call) interpreter() {
	d, args := dialectOf(c.Name), c.Args
	if i := args.Index("-m*"); d.language == "python" && i >= 0 && args[i].Len() > len("-m") && onlyOptions(args[:i]) {
		args = slices.Concat(args[:i], word.List{word.Of("-m"), args[i].From(len("-m"))}, args[i+1:])
	}
	switch verb, module := args.At(0), args.Index("-m"); {
	case d.language == "python" && module >= 0 && onlyOptions(args[:module]):
		c.module(args[module+1:])
		return
	case d.language == "node" && verb.In("--run"), c.Name == "deno" && verb.In("task"):
		c.Exec(c.Scope, args[1:].Prepend("npm", "run"))
		return
	case c.Name == "deno" && verb.In("publish add install"):
		c.byTables()
		return
	case c.Name == "deno" && verb.In("eval"):
		args = argv.Parse(args[1:], "").Operands.Prepend("-e")
	case c.Name == "deno" && verb.In("run"):
		args = args[1:]
	}
	c.interpret(d, argv.ParseLeading(args, d.codeFlags+" "+d.valued))
}

// onlyOptions reports whether Python's arguments name no code yet.
func onlyOptions(args word.List) bool {
	o := argv.ParseLeading(args, "-c -W -X")
	return len(o.Operands) == 0 && !o.Has("-c")
}

func (c *call) interpret(d dialect, o argv.Options) {
	c.words = o.Operands
	if d.language == "python" {
		c.readLikelyFiles()
	}
	if o.Has("-i") && word.Among(d.language, "perl ruby") {
		for _, file := range o.Operands {
			c.Writes(file)
		}
	}
	switch script := o.Operands.At(0); {
	case o.Has(d.codeFlags):
		c.inline(d.language, o.Values(d.codeFlags).Join("\n"))
		if c.In.Typed && o.Has("-i") && !word.Among(d.language, "perl ruby") {
			c.inlineStream(d.language, c.In)
		}
	case o.Surely("--version -V --help -h --check"):
	case o.Surely("-v -c -l -S") && !word.Among(d.language, "python perl"):
	case script.Empty() && o.HasLike("--test*|--watch*"):
	case script.Empty() || script.Is("-"):
		c.inlineStream(d.language, c.In)
	case script.Like("http://*|https://*"):
		c.Found(hides, "runs code from "+hostOf(script).Brief())
	default:
		if d.language == "node" && !script.Base().Contains(".") && c.Exists(script.Append(".js")) {
			script = script.Append(".js")
		}
		inner := c.as(script, o.Operands[1:])
		if data, ok := c.Written(script); ok {
			c.inlineStream(d.language, data)
		} else {
			inner.codeFile(d.language, script)
		}
		inner.unreadScript()
	}
}

// module runs `python -m NAME` as the program of that name.
func (c *call) module(command word.List) {
	c.words = nil
	name := command.At(0)
	switch file := name.Replace(".", word.Of("/")).Append(".py"); {
	case name.In("awscli"):
		c.Exec(c.Scope, command[1:].Prepend("aws"))
	case name.Known() && !c.catalog.Knows(name.String()) && c.Exists(file):
		c.Exec(c.Scope, append(word.List{word.Of("python"), file}, command[1:]...))
	case !name.HasGap():
		c.Exec(c.Scope, command)
	}
}

func (c *call) inlineStream(language string, in shell.Stream) {
	if !in.Whole || !in.Redirected && in.Text == c.In.Text {
		c.inline(language, in.Text)
	} else {
		c.codeFile(language, in.Files[0])
	}
}

func (c *call) awk() {
	o := argv.ParseLeading(c.Args, "-F -v -f -i")
	text := o.Operands.At(0)
	if o.Has("-f") || text.StartsWithGap() {
		return
	}
	c.inline("awk", text)
	c.Out.Hint = snippet.Lex("awk", text).Printed()
}
