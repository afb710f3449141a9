package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// A Call is one run of a program, with its words expanded.
type Call struct {
	w     *walker
	Scope Scope
	// Name is the program as the tables know it, and Path the word as written.
	Name string
	Path word.Word
	Args word.List
	In   Stream

	// Out is what it prints: unknown, unless the program's code knows better.
	Out Stream
	// Sure is set when it is taken never to fail.
	Sure bool
}

// Env returns what is known of the machine.
func (c *Call) Env() *effect.Env { return &c.w.env }

// Is reports whether the program is one of the names, which are separated by spaces.
func (c *Call) Is(names string) bool { return word.Among(c.Name, names) }

// Var returns a variable's value, or a gap.
func (c *Call) Var(name string) word.Word { return c.w.get(&c.Scope, name) }

// IsSet reports whether the Env or the command gives a variable a value.
func (c *Call) IsSet(name string) bool { return c.w.lookup(&c.Scope, name) != nil }

// Run examines another program, and returns its output.
func (c *Call) Run(s Scope, words word.List, in Stream) Stream { return c.w.run(s, words, in).Out }

// Exec runs another program as part of this call, whose input and output it takes over.
func (c *Call) Exec(s Scope, words word.List) { c.Out = c.Run(s, words, c.In) }

// Shell runs text in a new shell, with args as $0, $1 and so on.
func (c *Call) Shell(s Scope, text word.Word, args ...word.Word) {
	s.bind(binding{child: true})
	s.args, s.errexit = args, false
	if len(args) == 0 {
		s.args = word.ListOf("sh")
	}
	c.Out = c.w.shell(s, text, c.In)
}

// Command runs text in the host's own shell.
func (c *Call) Command(text word.Word) {
	c.w.keys = c.In
	c.Out = c.w.shell(c.Scope, text, c.In)
}

// Types examines keystrokes. They may be meant for a shell or for any other
// program, so text that is not shell is no cause to ask.
func (c *Call) Types(s Scope, keys word.Word) {
	if c.SpendText(keys.Len()) {
		stmts, _ := c.w.parse(keys, syntax.LangBash)
		c.w.stmts(s, stmts, Stream{})
	}
}

// Add records a finding as it is.
func (c *Call) Add(f effect.Finding) {
	if f.Effect != effect.Admin || !c.Scope.Contained { // A container's system is its own.
		c.w.add(f)
	}
}

// Sifts runs body, and keeps only those of its findings and accesses that pass.
func (c *Call) Sifts(passes func(effect.Finding) bool, body func()) {
	outer := c.w.passes
	c.w.passes = func(f effect.Finding) bool { return passes(f) && (outer == nil || outer(f)) }
	body()
	c.w.passes = outer
}

// Finding makes a finding of this call, which says where it happens if that is not here.
func (c *Call) Finding(e effect.Effect, summary string, targets ...effect.Target) effect.Finding {
	if !c.Scope.Local() {
		summary += " on " + c.Scope.Place.Brief()
	}
	return effect.Finding{Effect: e, Summary: summary, Targets: targets, Dir: c.Scope.KnownDir()}
}

// Found records a finding of this call.
func (c *Call) Found(e effect.Effect, summary string, targets ...effect.Target) {
	c.Add(c.Finding(e, summary, targets...))
}

// AddWords records words that an owner's trigger words are looked for in.
func (c *Call) AddWords(words ...string) { c.w.report.AddWords(c.Scope.KnownDir(), words...) }

// AddArgs is AddWords for a command that may name files.
func (c *Call) AddArgs(args []effect.Arg) { c.w.report.AddArgs(c.Scope.KnownDir(), args) }

// Record adds something that decided the findings to the report's digest.
func (c *Call) Record(name, text string) { c.w.record(name, text) }

// Targets makes targets that are not local paths.
func Targets(kind effect.TargetKind, values ...word.Word) []effect.Target {
	var targets []effect.Target
	for _, value := range values {
		if !value.Empty() {
			targets = append(targets, effect.Target{Kind: kind, Value: value.String(), Known: value.Known()})
		}
	}
	return targets
}

func (w *walker) callExpr(s Scope, expr *syntax.CallExpr, in Stream) outcome {
	words := w.fields(&s, expr.Args)
	if len(words) == 0 {
		return w.assignments(s, expr.Assigns)
	}
	inner := s
	for _, assign := range expr.Assigns {
		w.assign(&inner, assign, true)
	}
	result := w.simple(inner, words, in)
	for _, assign := range expr.Assigns { // they last for this command only
		result.ok = w.restored(result.ok, &s, assignedName(assign))
		result.failed = w.restored(result.failed, &s, assignedName(assign))
	}
	return result
}

func (w *walker) restored(after, before *Scope, name string) *Scope {
	if after == nil {
		return nil
	}
	s := *after
	if old := w.lookup(before, name); old != nil {
		s.bind(*old)
	} else {
		s.bind(binding{name: name, values: word.List{word.Gap(name)}, expired: true})
	}
	return &s
}

// simple walks a command as the shell finds it: an alias, a function, a
// builtin or a program.
func (w *walker) simple(s Scope, words word.List, in Stream) outcome {
	name := words[0].String()
	if text, ok := w.aliases[name]; ok && w.active["alias "+name] == 0 {
		w.active["alias "+name]++
		w.source(s, word.Concat(text, words[1:].Quote()), in)
		w.active["alias "+name]--
	}
	if len(w.funcs[name]) > 0 {
		w.report.AddWords(s.KnownDir(), name)
		result := w.function(s, name, words[1:], in)
		if w.get(&s, name+definedMark).Known() || !w.programs.Knows(name) {
			return result
		}
	}
	c := &Call{w: w, Scope: s, Name: name, Path: words[0], Args: words[1:], In: in}
	if result, ok := c.builtin(); ok {
		c.AddWords(name)
		return result
	}
	c = w.run(s, words, in)
	result := outcome{&c.Scope, &s, c.Out}
	if c.Sure {
		result.failed = nil
	}
	return result
}

// run examines a program, and returns the finished call.
func (w *walker) run(s Scope, words word.List, in Stream) *Call {
	out := Stream{Text: word.Unknown(), Files: in.Files, Hint: in.Hint, Composed: in.Composed && !in.Typed}
	if in.Text == word.FileData() && len(in.Files) == 0 { // a file on another machine
		out.Text = in.Text
	}
	c := &Call{w: w, Scope: s, In: in, Out: out}
	if len(words) == 0 || !w.enter() {
		return c
	}
	defer w.leave()
	// Many programs pair one argument with each of the others.
	longest := s.Dir.Len() + slices.MaxFunc(words, func(a, b word.Word) int { return a.Len() - b.Len() }).Len()
	if !w.spend(len(words)/4 + len(words)*longest/256) {
		return c
	}
	c.Path, c.Args = words[0].Likely(), words[1:]
	c.Name = ProgramName(c.Path)
	if file := c.Path.Base(); file.HasGap() || file.HasGlob() && c.Name != "[" {
		c.hiddenName()
	} else {
		w.programs.Run(c)
	}
	return c
}

// hiddenName handles a program whose name is not known. It may well be a
// wrapper, as in `$SUDO rm x`, so its arguments are tried as a command too.
func (c *Call) hiddenName() {
	if c.Path == word.Setup() {
		return
	}
	c.Found(effect.Opaque, "runs a command that is not known until it runs: "+c.Path.Brief())
	if c.w.programs.Knows(ProgramName(c.Args.At(0))) {
		c.Run(c.Scope, c.Args, c.In)
	}
}

// ProgramName reduces /usr/bin/python3.12 or RM.exe to the name in the tables.
func ProgramName(path word.Word) string {
	const versioned = "python pypy pip perl ruby php lua ksh sqlite"
	const prefixed = "grm gfind gxargs gsed gtimeout gtruncate gshred gtar gcp gmv gdd gmake gawk mawk nawk"
	name := path.Base().TrimPrefix("=").Lower() // To zsh, =rm is the path of rm.
	for _, suffix := range []string{".exe", ".cmd", ".bat"} {
		name = strings.TrimSuffix(name, suffix)
	}
	if bare := strings.TrimRight(name, "0123456789."); word.Among(bare, versioned) {
		return bare
	}
	if word.Among(name, prefixed) {
		return name[1:]
	}
	return name
}
