package program

import (
	"slices"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/argv"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/shell"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

const (
	readingVerbs  = "get|list|ls|show|view|cat|read|edit|describe|info|status|logs|search|find|add|new|create|generate|init|install|test|lint|check|config|explain"
	deletingVerbs = "delete|destroy|purge|nuke|delete-*|delete_*|*-delete|*:delete|*:destroy|*:drop"
)

// guesses are the rules for any program that no table knows.
var guesses = []rule{
	{"*", "deploy|redeploy|publish", deploys},
	{"*", deletingVerbs + "|prune|wipe|erase|rm|rmdir", deletes},
	{"*", "upload|upload-*|upload_*", uploads},
	{"*", "buy|purchase|pay", buys},
	{"*", "tweet|toot", posts},
	{"*", readingVerbs, harmless},
	{"*", "* " + readingVerbs, harmless},
	{"*", "* deploy|publish", deploys},
	{"*", "* " + deletingVerbs + "|rm", deletes},
	{"*", "* * delete|destroy", deletes},
	{"*", "db|database drop|reset|wipe", deletes},
	{"*", "drop $", deletes},
	{"*", "* upload", uploads},
	{"*", "... mail|email|emails|gmail send", mails},
	{"*", "... send-mail|send-email|sendmail|send_email", mails},
	{"*", "... send --to=*@*.*", mails},
	{"*", "... sms|message|messages|chat|dm send", messages},
	{"*", "... send-sms|send-message", messages},
	{"*", "... light|lights|plug|door|garage|thermostat ... on|off|toggle|lock|unlock|open|close", operates},
}

// telltales are the programs that, named among an unknown program's arguments,
// show it to be a wrapper.
const telltales = "rm rimraf find git ssh scp rsync curl sh bash sudo docker kubectl helm terraform aws gcloud npm npx make psql mysql"

// guess reads the arguments of a program that no table describes.
func (c *call) guess() {
	c.guessWrapped()
	c.mentionsAgentcli()
	if word.Like(c.Name, deployNames) && !word.Like(c.Name, notDeployNames) {
		c.Found(deploys, "deploys with "+c.Path.Brief())
	}
	// These take the name of a project or of its files, which can be anything.
	if word.Like(c.Name, "create-*|*lint|*lint.*|*fmt|*test|*tests|*test*.sh|*check") {
		return
	}
	// A last word after a flag is its value, unless the flag seldom has one.
	const switches = "*=*|-v|-vv|-q|-y|-f|--|--verbose|--quiet|--yes|--force|--debug|--prod*|--all|--no-*|--to"
	args := c.Args
	if before := args.At(len(args) - 2); before.IsFlag() && !before.Like(switches) {
		args = args[:len(args)-1]
	}
	c.apply(guesses, args)
}

// guessWrapped examines a command among the arguments.
func (c *call) guessWrapped() {
	// Tools that set up an environment mostly take their command after "--".
	if o := argv.Parse(c.Args, ""); c.catalog.Knows(shell.ProgramName(o.Operands.At(o.Dashes))) {
		c.Exec(c.Scope, o.Operands[o.Dashes:])
		return
	}
	i := slices.IndexFunc(c.Args, func(arg word.Word) bool { return arg.In(telltales) || arg.Like(readingVerbs) })
	// An early "rm" is a subcommand, which the rules find.
	if name := c.Args.At(i); name.In(telltales) && i < len(c.Args)-1 && (!name.In("rm") || i > 1) {
		c.Exec(shell.Elsewhere(word.Of(c.Name)), c.Args[i:]) // it may run the command anywhere
	}
}
