package toolcall

import (
	"maps"
	"path/filepath"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/program"
)

// A Shell says how a shell tool's parameters are to be read.
type Shell struct {
	// Key names the parameter that holds the command.
	Key string
	// DirKey and EnvKey name those with the folder and the variables, if the host heeds any.
	DirKey, EnvKey string
	// Inert lists those that change with every retry, and do not change what runs.
	Inert []string
	// Place is where it runs, if that is not this machine.
	Place string
	// OpenInput says that the agent can later type into the command, with no hook.
	OpenInput bool
}

// Examined is a call, and what it would do.
type Examined struct {
	effect.Report
	*Call
	// Command is the text of a shell tool, and empty for any other.
	Command string
	// Dir is the folder that the call starts in.
	Dir string
}

// Examine finds the call's effects, without running anything.
func (c *Call) Examine(env effect.Env) Examined {
	found := Examined{Call: c, Dir: env.Dir}
	switch {
	case c.wraps:
		return found
	case c.unreadable:
		found.Report = unreadable(env)
	case c.shell != nil:
		found = c.examineShell(env)
	default:
		found.Report = program.Examine(env, func(t effect.Tool) {
			for _, step := range c.steps {
				step(t)
			}
		})
	}
	if c.leavesSandbox {
		const summary = "runs outside the sandbox that the admin requires"
		found.Findings = append(found.Findings, effect.Finding{Effect: effect.Tamper, Summary: summary, Dir: found.Dir})
	}
	found.AddWords(found.Dir, NameWords(c.Tool+" "+c.Params.Text("action"))...)
	return found
}

func unreadable(env effect.Env) effect.Report {
	return program.Examine(env, func(t effect.Tool) { t.Add(effect.Opaque, "has parameters that cannot be read") })
}

func (c *Call) examineShell(env effect.Env) Examined {
	command, ok := c.Params.command(c.shell.Key)
	if !ok {
		return Examined{Report: unreadable(env), Call: c, Dir: env.Dir}
	}
	if c.shell.DirKey != "" {
		env.Dir = folder(c.Params.Text(c.shell.DirKey), env)
	}
	if vars := c.Params.Object(c.shell.EnvKey); c.shell.EnvKey != "" && len(vars) > 0 {
		env.Vars = maps.Collect(maps.All(env.Vars))
		for name := range vars {
			env.Vars[name] = vars.Text(name)
		}
	}
	found := Examined{Call: c, Command: command, Dir: env.Dir}
	switch {
	case c.shell.Place != "":
		found.Report = program.Examine(env, func(t effect.Tool) { t.Runs(command, c.shell.Place) })
	case c.shell.OpenInput:
		found.Report = program.OpenShell(command, env)
	default:
		found.Report = program.Shell(command, env)
	}
	return found
}

func folder(dir string, env effect.Env) string {
	switch {
	case dir == "":
		return env.Dir
	case dir == "~" || strings.HasPrefix(dir, "~/"):
		return filepath.Join(env.Home, dir[1:])
	case filepath.IsAbs(dir):
		return filepath.Clean(dir)
	}
	return filepath.Join(env.Dir, dir)
}

// Rest returns, as JSON with sorted keys, the parameters that matter beyond
// Command and Dir, or "" if there are none.
func (e Examined) Rest() string {
	if e.unreadable {
		return string(e.raw)
	}
	fields := maps.Clone(e.Params)
	if e.Command != "" {
		for _, key := range append([]string{e.shell.Key, e.shell.DirKey}, e.shell.Inert...) {
			delete(fields, key)
		}
	}
	if len(fields) == 0 {
		return ""
	}
	return fields.String()
}

// Quote returns s as one word of a POSIX shell.
func Quote(s string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-:"
	if s != "" && strings.Trim(s, plain) == "" {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

// quoteAll writes words as shell text, with a space before each.
func quoteAll(words []string) string {
	var b strings.Builder
	for _, word := range words {
		b.WriteString(" " + Quote(word))
	}
	return b.String()
}
