package program

import (
	"encoding/json"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/argv"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/shell"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

const (
	packageDirFlags = "--prefix -C --dir --cwd"
	workspaceFlags  = "--workspace --filter -F"
	packageVerbs    = `add install i ci remove rm uninstall unlink link update up upgrade publish pack init create info
		view list ls why audit outdated config cache store env patch`
)

// packageManager handles npm and its kin, whose scripts are shell too.
func (c *call) packageManager() {
	if c.Name == "bun" && argv.ParseLeading(c.Args, "").Has("-e --eval -p --print") {
		c.interpreter()
		return
	}
	s, words := c.Scope, argv.ParseLeading(c.Args, c.packageFlags()).Operands
	if words.At(0).In("workspace") {
		s, words = s.Anywhere(), words.From(2)
	}
	verb, rest := words.At(0), words.From(1)
	switch {
	case verb.In("dlx"):
		c.Exec(s, rest.Prepend("pnpx"))
		return
	case verb.In("exec") && c.Name != "npm": // These run only what is there.
		c.Exec(s, rest.Prepend("npx", "--no"))
		return
	case verb.In("exec x"):
		c.Exec(s, rest.Prepend("npx"))
		return
	}
	// npm keeps --dry-run for itself, and runs the script for real.
	if c.rehearses() && !verb.In("run run-script") {
		return
	}
	if !c.Args.Has("--dry-run") || c.Name == "npm" && !c.Args.Has("--") {
		c.applyRules()
		c.installByTable()
	}
	switch {
	case verb.In("run run-script"):
		named := argv.ParseLeading(rest, c.packageFlags()).Operands
		c.packageTask(s, named.At(0), named.From(1))
	case c.Name == "npm" && verb.In("test start stop restart"), c.Name != "npm" && !verb.In(packageVerbs):
		c.packageTask(s, verb, rest)
	}
}

// packageFlags lists the package manager's flags that take a value.
func (c *call) packageFlags() string {
	const shared = packageDirFlags + " " + workspaceFlags + " --registry --loglevel"
	if c.Name == "npm" {
		return shared + " -w"
	}
	return shared
}

// packageTask runs a script of package.json, or else the installed program of that name.
func (c *call) packageTask(s shell.Scope, name word.Word, args word.List) {
	all := argv.Parse(c.Args, c.packageFlags())
	if all.Has(packageDirFlags) {
		s = s.In(all.Value(packageDirFlags))
	}
	if all.Has(workspaceFlags + " -w -r --recursive --workspaces") {
		s = s.Anywhere()
	}
	if c.Name == "npm" { // it keeps the flags before "--" for itself
		args = argv.Parse(args, c.packageFlags()).Operands
	}
	switch {
	case c.Name == "bun" && name.Like("*.ts|*.js|*.tsx|*.mjs"):
		c.in(s).codeFile("node", name)
	case c.packageScript(s, name.String(), args):
	case c.Name != "npm" && c.catalog.Knows(name.String()):
		c.Exec(s, append(word.List{name}, args...))
	}
}

// packageScript runs a script of package.json with its hooks, and reports
// whether there was one.
func (c *call) packageScript(s shell.Scope, name string, args word.List) bool {
	var manifest struct{ Scripts map[string]string }
	file := s.Abs(word.Of("package.json"))
	text, _ := c.Contents(c.Open(file))
	if json.Unmarshal([]byte(text.TrimPrefix("\ufeff").String()), &manifest) != nil || manifest.Scripts[name] == "" {
		return false
	}
	for _, script := range []string{"pre" + name, name, "post" + name} {
		command, id := word.Of(manifest.Scripts[script]), file.String()+" "+script
		if command.Empty() {
			continue
		}
		c.Record(id, command.String())
		if script == name {
			command = word.Concat(command, args.Quote())
		}
		run := func() { c.Within(id, func() { c.Shell(s, command) }) }
		if isChore(name) {
			c.inChore(run)
		} else {
			run()
		}
	}
	return true
}
