package program

import (
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/argv"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/shell"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// guesses are the rules for any program that no table knows, in which it takes more than a verb to tell.
var guesses = []rule{
	{"*", readingVerbs + "|" + namingVerbs, harmless},
	{"*", "release|releases|deployment|deployments create|new", deploys},
	{"*", "pr|mr|pulls|pull-request|merge-request create|new|comment", posts},
	{"*", "pr|mr|pulls|pull-request|merge-request merge", pushes},
	{"*", "* " + readingVerbs + "|" + namingVerbs, harmless},
	{"*", "... mail|email|emails|gmail send", mails},
	{"*", "... send-mail|send-email|sendmail|send_email", mails},
	{"*", "... send --to=*@*.*", mails},
	{"*", "... sms|message|messages|chat|dm send", messages},
	{"*", "post * !*://*|/*|:*|localhost*", posts},
	{"*", "... transfer|withdraw 0.*|1*|2*|3*|4*|5*|6*|7*|8*|9*", buys},
	{"*", "format|flash|wipe ... /dev/*", deletes},
	{"*", "... send-sms|send-message", messages},
	{"*", "... light|lights|plug|door|garage|thermostat ... on|off|toggle|lock|unlock|open|close", operates},
}

// telltales are the programs that, named among an unknown program's arguments,
// show it to be a wrapper.
const telltales = "rm rimraf find git ssh scp rsync curl sh bash sudo docker kubectl helm terraform aws gcloud npm " +
	"npx make psql mysql"

// buildTools have subcommands that sound like an effect and are not one.
const buildTools = `go dotnet pipenv ansible-vault bundle bundler zig cmake bazel bazelisk ninja meson tox mvn mvnw
	gradle gradlew sbt lein cargo poetry uv pdm rye hatch pixi composer gem flutter dart mix swift pod cabal stack ng
	rails direnv`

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
	if !c.read && !isChore(c.Name) {
		c.guessByName()
	}
	if !c.apply(guesses, c.Args) {
		c.guessByVerbs()
		c.guessSQL()
	}
}

// guessBeyondRules looks for the verbs that a program's rules leave out.
func (c *call) guessBeyondRules() {
	if c.Is(textPrograms) || c.Is(plainPrograms) || c.Is(taskRunners) || c.Is(buildTools) || handler(c.Name) != nil {
		return
	}
	l := argv.ReadLine(c.Args)
	for _, r := range c.catalog.rulesFor(c.Name) {
		byFlag := strings.HasPrefix(r.when, "-")
		if r.isMain() && !byFlag && l.Fits(r.subcommand()) {
			return // That rule has found this use harmless.
		}
	}
	c.guessByVerbs()
}

// guessSQL finds a statement that removes data among the arguments.
func (c *call) guessSQL() {
	for i, arg := range c.Args {
		removes := word.Like(arg.Lower(), "delete from *|drop table *|drop database *|drop schema *|truncate table *")
		if removes && !c.Args.At(i-1).In(textFlags+" -m") && !c.Args.First(i).Has("search|find|grep|explain") {
			c.sql(arg, c.namedDatabase())
		}
	}
}

// guessWrapped examines a command among the arguments.
func (c *call) guessWrapped() {
	// Tools that set up an environment mostly take their command after "--".
	if o := argv.Parse(c.Args, ""); c.catalog.Knows(shell.ProgramName(o.Operands.At(o.Dashes))) {
		c.Exec(c.Scope, o.Operands[o.Dashes:])
		return
	}
	i := slices.IndexFunc(c.Args, func(arg word.Word) bool {
		return arg.In(telltales) || arg.Like(readingVerbs+"|add|new|create|install|test|edit|config")
	})
	// An early "rm" is a subcommand, which the rules find.
	if name := c.Args.At(i); name.In(telltales) && i < len(c.Args)-1 && (!name.In("rm") || i > 1) {
		c.Exec(shell.Elsewhere(word.Of(c.Name)), c.Args[i:]) // it may run the command anywhere
	}
}
