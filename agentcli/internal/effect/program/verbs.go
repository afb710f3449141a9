package program

import (
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/argv"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// This file finds the verbs that mean the same in any program, wherever they
// stand: `projects delete`, `drop-table`, `--delete-disk`, `lxc-destroy`.

// A telling is a set of such verbs.
type telling struct {
	verbs  string
	effect effect.Effect
	// nouns, if there are any, lists those of which the command must have one.
	nouns string
	// inFlags and inNames say that the verbs also tell in a long flag, and in the program's name.
	inFlags, inNames bool
}

const (
	dataNouns = `all data db database databases table tables collection index bucket volume volumes disk disks snapshot
		snapshots backup backups vm vms machine instance cluster node container containers image images user account
		project file files history queue slot topic store storage device`
	storageNouns = "storage bucket object objects blob blobs file files artifact artifacts s3 fs drive cloud remote"
)

var tellings = []telling{
	{verbs: "*delete|delete*|destroy|purge|nuke|wipe|erase|del", effect: deletes, inFlags: true, inNames: true},
	{verbs: "rm|rmi|rmdir|shred|unlink|remove|drop|prune|truncate|terminate|teardown|obliterate|expunge|trash", effect: deletes},
	{verbs: "undeploy|unpublish|undefine|uninit|deluser|userdel|delnode|delsnapshot|dropdb|flushall|flushdb", effect: deletes},
	{verbs: "remove|rm|drop|clear|flush|empty", effect: deletes, nouns: dataNouns, inFlags: true},
	{verbs: "format|gc", effect: deletes, nouns: dataNouns},
	{verbs: "reset", effect: deletes},
	{verbs: "deploy|redeploy|publish|push", effect: deploys},
	{verbs: "upload", effect: uploads, inFlags: true, inNames: true},
	{verbs: "share|submit", effect: uploads},
	{verbs: "put|send", effect: uploads, nouns: storageNouns, inFlags: true},
	{verbs: "send|pub|broadcast", effect: messages},
	{verbs: "buy|purchase|pay", effect: buys},
	{verbs: "tweet|toot", effect: posts},
}

const (
	// readingVerbs only look, and namingVerbs are followed by a name, which can be anything.
	readingVerbs = "get|list|ls|show|view|cat|read|describe|info|status|log|logs|search|find|explain|help|inspect|diff|" +
		"query|lookup|whois|man|doc|docs|print|history|completion|why"
	namingVerbs = "edit|add|new|create|generate|g|init|install|uninstall|test|lint|check|validate|build|run|start|stop|" +
		"restart|open|checkout|switch|use|clone|pull|download|fetch|watch|enable|disable|rename|set|exec|plan|select"
	// ownThings are a tool's own settings and add-ons, which are no data.
	ownThings = "config|configure|alias|cache|caches|pkg|package|packages|plugin|plugins|extension|extensions|" +
		"addon|theme|context|completions|hook|hooks|toolchain|component|target|self|mcp|label|remote|" +
		"source|trust|auth|credential*|vendor"
	// nameFlags take a name or a pattern.
	nameFlags = textFlags + " -k -t -n -e -m -s -b --name --filter --pattern --query" +
		" --label --tag --branch --exclude --skip"
)

// guessByName reports what a program's own name says. Its targets could be anything, files too.
func (c *call) guessByName() {
	name := strings.TrimSuffix(strings.TrimSuffix(c.Name, ".py"), ".sh")
	for _, t := range tellings {
		if t.inNames && t.isIn(name) {
			c.Found(t.effect, effect.Describe(t.effect)+" with "+c.Path.Brief())
			return
		}
	}
}

// guessByVerbs reports what a command line's subcommands and flags say.
func (c *call) guessByVerbs() {
	phrases, reads := c.subcommands()
	if reads {
		return
	}
	l := argv.ReadLine(c.Args)
	var flags []string
	for _, f := range l.Flags {
		isSetting := word.Like(f.Name, "--no-*|*-on-*|*-if-*|*:*") || f.Value.Is("false")
		if len(f.Name) > len("-del") && !isSetting {
			flags = append(flags, f.Name)
		}
	}
	nouns := word.ListOf(effect.Words(strings.Join(slices.Concat(phrases, flags), " "))...)
	ofItsOwn := len(phrases) > 0 && word.Like(phrases[0], ownThings)
	for _, t := range tellings {
		hasNoun := t.nouns == "" || slices.ContainsFunc(nouns, func(noun word.Word) bool { return noun.In(t.nouns) })
		said := slices.ContainsFunc(phrases, t.isIn) || t.inFlags && slices.ContainsFunc(flags, t.isIn)
		if said && hasNoun && (!ofItsOwn || t.effect != deletes) {
			c.Add(c.findingByRule(t.effect, l, len(l.Operands)))
			return
		}
	}
}

// isIn reports whether one of the verbs starts or ends a phrase such as "drop-table" or "db:drop".
func (t telling) isIn(phrase string) bool {
	words := word.ListOf(effect.Words(phrase)...)
	if words.At(0).Like(readingVerbs) || words.Last().Like(notDone) || len(words) > 1 && words.Has(ownThings) {
		return false
	}
	if !t.inNames && len(words) > 2 {
		words = word.List{words[0], words.Last()}
	}
	return words.Has(t.verbs) && !words.Has("undelete|deleted")
}

// notDone matches the last words that make a phrase a setting or a question, as in --upload-limit or deploy-status.
const notDone = readingVerbs + "|check|test|plan|limit|rate|speed|size|url|dir|key|keys|policy|protection|timeout|only|id"

// subcommands returns the leading operands that may be verbs, and whether the command only looks.
func (c *call) subcommands() (phrases []string, reads bool) {
	const most = 4
	// A last word after a flag is its value, unless the flag seldom has one.
	const switches = "*=*|-v|-vv|-q|-y|-f|--|--verbose|--quiet|--yes|--force|--debug|--prod*|--all|--no-*|--action|--mode"
	for i, arg := range c.Args {
		before := c.Args.At(i - 1)
		isValue := before.IsFlag() && !before.Like(switches) && (i == len(c.Args)-1 || before.In(nameFlags))
		switch phrase := arg.Lower(); {
		case arg.Like("--list|--list-*|--status|--show|--info"):
			return nil, true
		case arg.IsFlag() || isValue || arg.Like("*.*|*/*|* *|*=*|*$*|@*"):
		case word.Like(phrase, readingVerbs) && (len(phrases) < 2 || i == len(c.Args)-1):
			return nil, true
		case word.Like(phrase, "config|configure|alias") && len(phrases) == 0:
			return nil, true
		case word.Like(phrase, namingVerbs) || len(phrases) == most:
			return phrases, false
		default:
			phrases = append(phrases, phrase)
		}
	}
	return phrases, false
}
