package program

import (
	"path"
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/search"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// A chore is a test run, a build or a server. Its code and recipes clear up after
// themselves, and compute what they run, so only part of what is found in them counts.

const choreWords = `test tests spec conftest e2e integration unit bench benchmark coverage cover check verify validate
	ci lint vet fmt format typecheck build compile bundle all dist gen generate codegen docs clean distclean dev serve
	server start run watch setup manage config install postinstall prepare deps`

// isChore reports whether the name of a task or a file says that it is a chore, and no more than that.
func isChore(name string) bool {
	const graver = "deploy publish release push upload delete remove purge wipe destroy drop reset nuke prod production"
	words := word.ListOf(effect.Words(name)...)
	has := func(set string) bool { return slices.ContainsFunc(words, func(w word.Word) bool { return w.In(set) }) }
	return has(choreWords) && (!has(graver) || has("test tests spec"))
}

// asChore runs body, as a chore if it is one.
func (c *call) asChore(chore bool, body func()) {
	if !chore {
		body()
		return
	}
	c.inChore(func() { c.Sifts(c.mattersInChore, body) })
}

// inChore runs body, and takes the code files that it runs for chores.
func (c *call) inChore(body func()) {
	c.catalog.chores++
	body()
	c.catalog.chores--
}

func (c *call) mattersInChore(f effect.Finding) bool {
	switch f.Effect {
	case deletes:
		return slices.ContainsFunc(f.Targets, c.isValued)
	case hides, migrates, installs, effect.Read:
		return false
	case effect.Write:
		return f.Targets[0].Known
	}
	return true
}

// generated matches the names of what builds and tests leave behind.
const generated = "*.o|*.a|*.so|*.dylib|*.exe|*.class|*.pyc|*.out|*.log|*.tmp|*.bak|*.test|*.prof|*.map|*~|" +
	"*.egg-info|cover*|.cover*|*cache*|*test*|tmp*|temp*|bin|obj|build|dist|out|output|target|node_modules"

// isValued reports whether a target is known, and is more than a chore's own leavings.
func (c *call) isValued(t effect.Target) bool {
	if t.Kind != effect.Path || !t.Known {
		return false
	}
	file := path.Clean(t.Value)
	below, inProject := strings.CutPrefix(file, c.Env().Dir+"/")
	switch {
	case !inProject || word.Like(path.Base(file), ".env*|.git|*.pem|*.key") || word.Among(below, "* **"):
		return true
	case word.Of(below).Split("/").Has(generated):
		return false
	}
	fixed := word.Of(file).Before("*?[")
	if fixed.Len() < len(file) {
		return fixed.HasSuffix("/") && word.Among(file[fixed.Len():], "* **") && c.holdsWork(fixed)
	}
	return c.holdsWork(fixed)
}

// holdsWork reports whether a file or folder is there, and is not ignored by git.
func (c *call) holdsWork(file word.Word) bool {
	return c.Exists(file) && !search.Ignored(file.String(), c.Env())
}

const (
	// programFolders matches where installed and built code is, which is taken for a program.
	programFolders = "*/node_modules/*|*/site-packages/*|*/dist/*|*/build/*|*/.next/*|*/.venv/*|*/venv/*|*/vendor/*|" +
		"/usr/*|/opt/homebrew/*|/nix/*|*.min.js"
	// frameworks matches the text of a test, and of a server, whose handlers do not run as it starts.
	frameworks = "*import unittest*|*import pytest*|*node:test*|*bun:test*|*vitest*|*minitest*|*RSpec.*|*.listen(*|" +
		"*createServer(*|*Bun.serve(*|*Deno.serve(*|*Flask(*|*FastAPI(*|*sinatra*|*serve_forever(*"
)

// codeFile examines a local file of Python, JavaScript or Ruby, as inline code is.
func (c *call) codeFile(language string, file word.Word) {
	abs := c.Scope.Abs(file)
	if !word.Among(language, "python node ruby") || abs.Like(programFolders) {
		return
	}
	text := c.code(c.Open(file))
	if text.Empty() || text.Len() > effect.MaxCommand {
		return
	}
	c.read = true
	c.Within(abs.String(), func() {
		inTests := file.Like("test/*|tests/*|spec/*|*/tests/*|*/__tests__/*")
		if c.catalog.chores == 0 && !inTests && !isChore(file.Base().String()) && !text.Like(frameworks) {
			c.Sifts(isEvident, func() { c.inline(language, text) })
			return
		}
		// What a test or a server seems to send is a mock's, or a handler's.
		staysHere := func(f effect.Finding) bool { return word.Among(string(f.Effect), "delete tamper write") }
		c.asChore(true, func() { c.Sifts(staysHere, func() { c.inline(language, text) }) })
	})
}

// isEvident leaves out the commands that a program computes, as nearly every one of some size does.
func isEvident(f effect.Finding) bool {
	return f.Effect != hides || !strings.Contains(f.Summary, "not known until it runs")
}
