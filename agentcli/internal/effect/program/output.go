package program

import (
	"cmp"
	"encoding/base64"
	"path"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/argv"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/shell"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// This file holds the programs whose output can be worked out, because it so
// often becomes a path, a branch or a command.

func (c *call) prints(text word.Word) { c.Out, c.Sure = shell.Stream{Text: text}, true }

func (c *call) printsLine(text word.Word) { c.prints(text.Append("\n")) }

func (c *call) echo() {
	args, end := c.Args, "\n"
	for args.At(0).IsFlag() && args[0].From(1).Trim("neE").Empty() {
		if args[0].Contains("n") {
			end = ""
		}
		args = args[1:]
	}
	// sh and zsh interpret backslashes even without -e.
	c.prints(args.Join(" ").Unescape().Append(end))
}

func (c *call) printf() {
	operands := argv.ParseLeading(c.Args, "").Operands
	format, values := operands.At(0).Unescape(), operands.From(1)
	var b word.Builder
	for c.SpendText(format.Len()) {
		used := fill(&b, format, values)
		values = values.From(used)
		if len(values) == 0 || used == 0 {
			break
		}
	}
	c.prints(b.Word())
}

// fill writes a format once, with every verb taken as %s, and returns how many verbs it has.
func fill(b *word.Builder, format word.Word, values word.List) (used int) {
	text := format.String()
	for start := 0; start < len(text); {
		before, verb, _ := strings.Cut(text[start:], "%")
		b.Add(format.Slice(start, start+len(before)))
		verb = strings.TrimLeft(verb, "-+ #0123456789.")
		if verb == "" {
			break
		}
		start = len(text) - len(verb) + 1
		switch verb[0] {
		case '%':
			b.Add(word.Of("%"))
			continue
		case 'q':
			b.Add(values.At(used).Quote())
		case 'b':
			b.Add(values.At(used).Unescape())
		default:
			b.Add(values.At(used))
		}
		used++
	}
	return used
}

func (c *call) cat() {
	files := argv.Parse(c.Args, "").Operands
	if len(files) == 0 {
		files = word.ListOf("-")
	}
	c.Out = shell.Stream{}
	for _, file := range files {
		c.Out = c.Out.Then(c.Open(file))
	}
}

func (c *call) tee() {
	c.Out = c.In
	o := argv.Parse(c.Args, "")
	for _, file := range o.Operands {
		if o.Has("-a --append") {
			c.Appends(file, c.In)
		} else {
			c.Fills(file, c.In)
		}
	}
}

// base64 decodes a literal, so that the owner is told what it hides. Running
// it is opaque all the same.
func (c *call) base64() {
	if !argv.Parse(c.Args, "-w").Has("-d -D --decode") {
		return
	}
	if data, err := base64.StdEncoding.DecodeString(c.In.Text.TrimSpace().String()); err == nil {
		c.Out.Hint = word.Of(string(data))
	}
}

// sed notes what a substitution puts in, which its "e" flag also runs.
func (c *call) sed() {
	c.sedEmpties()
	o := argv.Parse(c.Args, "-e -f --expression -i?")
	script := word.Or(o.Value("-e --expression"), o.Operands.At(0))
	if script.Len() < 2 || !script.HasPrefix("s") {
		return
	}
	parts := script.Split(script.Slice(1, 2).String())
	c.Out.Hint = word.List{parts.At(2).Replace("&", anyInput()), anyInput()}.Join(" ")
	if len(parts) == 4 && parts[3].In("e ge eg pe ep") {
		c.In = shell.Stream{Text: word.Unknown(), Hint: c.Out.Hint}
		c.RunInput(c.Scope)
	}
}

func (c *call) mktemp() {
	o := argv.Parse(c.Args, "-p --suffix")
	template := o.Operands.At(0)
	if template.Empty() || o.Has("-t --tmpdir -p") {
		dir := word.Or(o.Value("-p --tmpdir"), c.tempDir())
		if o.Has("-p") && !c.IsDir(dir) { // then it prints nothing
			dir = dir.Doubt()
		}
		template = dir.Under(word.Or(template, word.Of("tmp."+word.AnyName)))
	}
	c.printsLine(word.Concat(template, o.Value("--suffix")))
	if !o.Has("-u --dry-run") {
		c.Makes(template)
	}
}

func (c *call) tempDir() word.Word {
	if c.IsSet("TMPDIR") && !c.Var("TMPDIR").Empty() {
		return c.Var("TMPDIR")
	}
	return word.Of("/tmp")
}

func (c *call) mkdir() {
	o := argv.Parse(c.Args, "-m --mode")
	for _, dir := range o.Operands {
		c.Makes(dir)
		if !c.Exists(dir) {
			c.Creates(dir)
		}
	}
	c.Out, c.Sure = shell.Stream{}, o.Surely("-p --parents")
}

// pathTool handles the programs that print a path.
func (c *call) pathTool() {
	o := argv.Parse(c.Args, "")
	file := o.Operands.At(0)
	switch {
	case c.Name == "pwd":
		c.printsLine(c.Scope.Dir)
	case len(o.Operands) != 1 || !file.Plain():
	case c.Name == "dirname":
		dir, _ := path.Split(file.TrimRight("/").String()) // path.Dir would remove ".."
		c.printsLine(word.Of(cmp.Or(strings.TrimRight(dir, "/"), path.Dir(file.String()))))
	case c.Name == "basename" && len(o.Flags) == 0:
		c.printsLine(file.Base())
	case c.Name == "realpath" && len(o.Flags) == 0, c.Name == "readlink" && o.Has("-f -e -m"):
		if resolve, abs := c.Env().Resolve, c.Scope.Abs(file); resolve != nil && abs.Known() && c.Scope.Local() {
			c.printsLine(word.Of(resolve(abs.String())))
		}
	case c.Name == "which":
		c.Out.Text = word.Gap("PATH").Under(file).Append("\n")
	}
}

func (c *call) date() {
	const separators = "*/*|* *|*%D*|*%x*|*%c*|*%n*|*%t*|*%e*|*%r*"
	if format := c.Args.Last(); format.HasPrefix("+%") && format.Known() && !format.Like(separators) {
		c.printsLine(word.Of(word.AnyName))
	}
}

// printsSetup reports whether the call is a well-known tool that prints
// settings for the shell to evaluate.
func (c *call) printsSetup() bool {
	const verbs = "init|init-*|*-init|env|shellenv|hook|activate|shell.*|shell|completion|completions|docker-env|export"
	return c.Is("ssh-agent dircolors lesspipe keychain path_helper register-python-argcomplete") ||
		c.Is(setupTools) && c.Args.At(0).Like(verbs)
}

const setupTools = `pyenv rbenv nodenv goenv jenv plenv brew direnv conda mamba micromamba fnm mise rtx asdf opam
	starship zoxide atuin minikube docker-machine kubectl helm gh npm poetry pdm go luarocks`
