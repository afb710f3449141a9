package program

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/argv"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// This file holds this product's own program, and those of the agent hosts,
// which the Env describes.

func (c *call) agentcli() {
	o := argv.Parse(c.Args, "")
	if o.Dashes >= 0 && o.Operands[:o.Dashes].Has("vault|mcp") {
		c.words = o.Operands[:o.Dashes]
		c.Exec(c.Scope, o.Operands[o.Dashes:])
		return
	}
	l := argv.ReadLine(c.Args)
	c.words = l.Operands.First(1)
	if l.Fits("drift run") {
		for _, command := range l.Values("--agent-cmd") {
			c.Shell(c.Scope, command)
		}
	}
	if !argv.Parse(c.Args, "--relay --workspace --host --only").Surely("--help -h") {
		c.applyRules()
	}
}

// isAgentcli reports whether a program named by its path is a link to agentcli, or a copy that the command made.
func (c *call) isAgentcli() bool {
	if data, ok := c.Written(c.Path); ok {
		return data.Whole && data.Files[0].Base().In("agentcli")
	}
	abs, resolve := c.Scope.Abs(c.Path), c.Env().Resolve
	return resolve != nil && c.Scope.Local() && !abs.HasGap() && word.Of(resolve(abs.String())).Base().In("agentcli")
}

// mentionsAgentcli finds agentcli among the arguments of a program that may be a wrapper, also inside one of them.
func (c *call) mentionsAgentcli() {
	var words word.List
	for i, arg := range c.Args {
		if !c.Args.At(i - 1).In(textFlags + " -m -p --prompt") {
			words = append(words, arg.FieldsBy(" \t\n;=")...)
		}
	}
	if i := words.Index("agentcli|*/agentcli|*/agentcli@*"); i >= 0 && !words.At(i+1).HasGap() {
		c.as(word.Of("agentcli"), words[i+1:]).applyRules()
	}
}

// ourScript handles the skill's own scripts, which only call agentcli, and
// reports whether this was one.
func (c *call) ourScript() bool {
	if !c.Scope.Abs(c.Path).Like("*agent-constitution/scripts/*|*rule-guard/*") || !c.Protects(c.Path) {
		return false
	}
	switch command := c.Path.Base().TrimSuffix(".sh").String(); command {
	case "pair", "unpair", "setup":
		c.Exec(c.Scope, c.Args.Prepend("agentcli", command))
	case "request-vault":
		c.Exec(c.Scope, c.Args.Prepend("agentcli", "vault"))
	}
	c.words = nil
	return true
}

func (k *catalog) isHost(name string) bool {
	return slices.ContainsFunc(k.hooks, func(h effect.Hooks) bool { return word.Among(name, h.Programs) })
}

// hostProgram examines a run of a host's own program.
func (c *call) hostProgram() {
	for _, host := range c.catalog.hooks {
		if !c.Is(host.Programs) {
			continue
		}
		c.checkHostVariables(host)
		lower := argv.ReadLine(c.Args.Map(func(arg word.Word) word.Word { return arg.Map(strings.ToLower) }))
		for _, use := range host.Uses {
			if used, ok := lower.Match(strings.ToLower(use.When)); ok {
				c.hostUse(use, used)
			}
		}
	}
}

func (c *call) checkHostVariables(host effect.Hooks) {
	name, set := c.SetVariable(host.Variables)
	if _, moved := c.SetVariable("HOME"); moved && !c.Var("HOME").Is(c.Env().Home) {
		name, set = "HOME", true
	}
	if set && c.Scope.Local() {
		c.Found(effect.Tamper, "starts "+c.Name+" with "+name+" set, which can skip its hooks")
	}
}

func (c *call) hostUse(use effect.Use, used int) {
	l := argv.ReadLine(c.Args)
	for _, command := range l.Values(use.Runs) {
		c.Shell(c.Scope.Anywhere(), command)
	}
	if use.Effect != harmless {
		f := c.findingByRule(use.Effect, l, used)
		f.Summary = cmp.Or(use.Summary, f.Summary)
		c.Add(f)
	}
}
