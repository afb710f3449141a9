// Package program knows what programs do. Most are lines in its tables, the
// commonest have code of their own, and the rest are guessed at from their
// verbs. [Shell] and [Examine] are the classifier's entry points. Nothing is run.
package program

import (
	"slices"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/shell"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// Shell reports the effects of a shell command.
func Shell(command string, env effect.Env) effect.Report {
	return examine(env, func(c *call) { c.Command(word.Of(command)) })
}

// OpenShell is Shell for a command into which the agent can later type, with no hook.
func OpenShell(command string, env effect.Env) effect.Report {
	return examine(env, func(c *call) {
		c.In = shell.Stream{Text: word.Unknown(), Composed: true, Typed: true}
		c.Command(word.Of(command))
	})
}

func examine(env effect.Env, describe func(*call)) effect.Report {
	known := &catalog{hooks: env.Hooks, rules: map[string][]rule{}}
	return shell.Examine(env, known, func(c *shell.Call) { describe(&call{Call: c, catalog: known}) })
}

// A catalog is what is known of programs during one tool call.
type catalog struct {
	hooks []effect.Hooks
	// rules holds the tables' lines for the programs met so far.
	rules map[string][]rule
	// gitTags holds the tags that the command makes, and gitConfigured is set
	// once it changes where pushes go.
	gitTags       word.List
	gitConfigured bool
	// gitHooksOff is set once it configures git to run no hooks.
	gitHooksOff bool
	// remotesChanged is set once it changes which repository gh acts on.
	remotesChanged bool
	// chores is how many test runs and builds the walk is inside.
	chores int
}

// A call is one run of a program.
type call struct {
	*shell.Call
	catalog *catalog
	// words are the arguments that trigger words are looked for in.
	words word.List
	// read is set once the program's own code has been read, so its name need not be guessed from.
	read bool
}

// Run implements [shell.Programs].
func (k *catalog) Run(run *shell.Call) {
	c := &call{Call: run, catalog: k, words: run.Args}
	c.dispatch()
	c.addTriggerWords()
}

// Knows implements [shell.Programs].
func (k *catalog) Knows(name string) bool {
	return k.describes(name) || len(k.rulesFor(name)) > 0 ||
		slices.ContainsFunc(installers, func(in installer) bool { return word.Among(name, in.programs) })
}

// describes reports whether enough is known of a program that nothing need be guessed.
func (k *catalog) describes(name string) bool {
	return handler(name) != nil || word.Among(name, textPrograms) || word.Among(name, plainPrograms) ||
		isWrapper(name) || k.isHost(name) || slices.ContainsFunc(k.rulesFor(name), rule.isMain)
}

// dispatch applies everything that is known about the program.
func (c *call) dispatch() {
	if c.Path.Contains("/") && c.localProgram() {
		return
	}
	if handle := handler(c.Name); handle != nil {
		c.fileAccess()
		handle(c)
		return
	}
	if c.unwrap() {
		return
	}
	c.fileAccess()
	c.byTables()
}

// byTables examines a program that needs no code of its own.
func (c *call) byTables() {
	if c.rehearses() {
		return
	}
	c.hostProgram()
	copies := c.copyByTable()
	c.installByTable()
	settled := c.applyRules() || copies
	switch {
	case !c.catalog.describes(c.Name):
		c.guess()
	case c.Name == "go" && c.Args.At(0).In("run"):
		c.mentionsAgentcli()
	case !settled && (!c.catalog.isHost(c.Name) || c.Args.At(0).Like("session*")): // A host's operands are a prompt.
		c.guessBeyondRules()
	}
}

// in returns a copy of the call in another scope.
func (c *call) in(s shell.Scope) *call {
	inner := *c.Call
	inner.Scope = s
	return &call{Call: &inner, catalog: c.catalog}
}

// as returns a copy of the call that is a run of another program.
func (c *call) as(path word.Word, args word.List) *call {
	inner := c.in(c.Scope)
	inner.Path, inner.Name, inner.Args = path, shell.ProgramName(path), args
	return inner
}

// code returns the text of a stream that decides the findings, or "" for a file that is missing.
func (c *call) code(in shell.Stream) word.Word {
	text, _ := c.Code(in)
	return text
}

// named makes the target of an effect on something that is no file, such as a table or a container.
func named(things ...word.Word) []effect.Target { return shell.Targets(effect.Other, things...) }

// anyInput stands for the words that xargs and its kin read.
func anyInput() word.Word { return word.Gap("input") }
