package toolcall

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
)

// This file holds the queries, commands and code that a named tool is given.

func (n namedTool) queries() {
	if !n.does("sql query execute migration") {
		return
	}
	host := cmp.Or(n.p.Text("host"), n.p.Text("connection_string"), n.p.Text("connectionString"))
	if n.mentions(localDatabases) {
		host = "localhost"
	}
	queries := n.p.Texts("sql", "statement", "statements", "sqlStatements")
	if n.does("sql migration") || n.mentions(databases) || !n.does("docs doc documentation search") {
		queries = append(queries, n.p.Texts("query")...)
	}
	for _, query := range queries {
		n.Queries(query, host)
	}
}

// code examines the commands and code that the tool is given.
func (n namedTool) code() {
	runs := n.does("run exec execute shell bash terminal start eval evaluate repl python")
	isShell := n.does("shell bash terminal exec command cmd sh") && !slices.ContainsFunc(n.verbs, isReading) &&
		!n.does("kill stop close output status history create new open resize javascript js")
	command, given := n.command(runs || isShell)
	code, dir := cmp.Or(n.p.Text("code"), n.p.Text("script")), n.dir()
	switch {
	case given && n.mentions(remotes):
		n.Runs(command, cmp.Or(n.p.Text("host"), n.p.Text("hostname"), n.p.Text("server"), n.p.Text("pod"), n.name))
	case given:
		n.Evaluates("shell", command, dir)
	}
	switch {
	case code != "" && (runs || isShell):
		n.Evaluates(n.language(isShell), code, dir)
	case isShell && !given && len(n.p) > 0 && !n.mentions(databases) && n.p["sql"] == nil:
		n.Add(effect.Opaque, "runs a command from parameters that cannot be read")
	}
}

// command returns the shell text among the parameters. In a tool that does not
// say that it runs anything, a single word is only the name of an action.
func (n namedTool) command(runs bool) (text string, given bool) {
	var lines []string
	for _, key := range []string{"command", "cmd", "command_line", "commandLine", "argv"} {
		line, ok := n.p.command(key)
		if ok && (runs || strings.Contains(line, " ")) {
			lines = append(lines, line+quoteAll(n.p.Texts("args", "arguments")))
		}
	}
	if runs {
		lines = append(lines, n.p.Texts("commands")...)
	}
	return strings.Join(lines, "\n"), len(lines) > 0
}

func (n namedTool) dir() string {
	return cmp.Or(append(n.p.Texts("cwd", "workdir", "working_directory", "workingDirectory", "directory"), "")...)
}

// language returns that of the tool's code, by its parameters or else by its name.
func (n namedTool) language(isShell bool) string {
	if language := cmp.Or(n.p.Text("language"), n.p.Text("lang"), n.p.Text("runtime")); language != "" {
		return language
	}
	switch {
	case n.mentions("javascript js typescript node browser playwright puppeteer chrome"):
		return "javascript"
	case n.mentions("applescript osascript"):
		return "applescript"
	case isShell && !n.mentions("python jupyter"), n.p.Text("code") == "" && !n.mentions("python"):
		return "shell"
	}
	return "python"
}
