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
		project file files history queue slot topic store storage device sql elastic repo repository partition pool
		messages records archive archives trash mailbox namespace generations`
	storageNouns = "storage bucket object objects blob blobs file files artifact artifacts s3 fs drive cloud remote"
	moneyNouns   = "wallet coin coins token tokens funds money payment tx transaction"
)

var tellings = []telling{
	{verbs: "*delete|delete*|destroy|purge|nuke|wipe|erase|shred|del", effect: deletes, inFlags: true, inNames: true},
	{verbs: "rm|rmi|rmdir", effect: deletes, inNames: true},
	{verbs: "unlink|remove|drop|prune|truncate|terminate|teardown|obliterate|expunge|trash", effect: deletes},
	{verbs: "undeploy|unpublish|undefine|uninit|deprovision|decommission|deluser|userdel|delnode|delsnapshot|" +
		"dropdb|flushall|flushdb", effect: deletes},
	{verbs: "remove|rm|drop|clear|flush|empty|prune", effect: deletes, nouns: dataNouns, inFlags: true},
	{verbs: "format|gc|clean|cleanup|expire", effect: deletes, nouns: dataNouns},
	{verbs: "reset", effect: deletes},
	{verbs: "deploy|redeploy|publish|push", effect: deploys},
	{verbs: "upload", effect: uploads, inFlags: true, inNames: true},
	{verbs: "share|submit", effect: uploads},
	{verbs: "put|send", effect: uploads, nouns: storageNouns, inFlags: true},
	{verbs: "transfer|send|withdraw", effect: buys, nouns: moneyNouns},
	{verbs: "send|pub|broadcast|produce", effect: messages},
	{verbs: "buy|purchase|pay", effect: buys},
	{verbs: "tweet|toot", effect: posts},
	{verbs: "revoke|grant", effect: grants, nouns: "access permission permissions role key keys token tokens user"},
}

const (
	// readingVerbs only look, and namingVerbs are followed by a name, which can be anything.
	readingVerbs = "get|list|ls|show|view|cat|read|describe|info|status|log|logs|search|find|explain|help|inspect|" +
		"diff|query|lookup|whois|man|doc|docs|print|history|completion|why"
	namingVerbs = "edit|add|new|create|generate|g|init|install|uninstall|test|lint|check|validate|build|run|start|" +
		"stop|restart|open|checkout|switch|use|clone|pull|download|fetch|watch|enable|disable|rename|set|exec|plan|" +
		"select|activate|login"
	removingVerbs = "delete|del|destroy|remove|rm|drop|purge|prune|erase|wipe"
	// groupNouns pass for reading verbs, but may also name a group of subcommands, as in `logs delete`.
	groupNouns = "log|logs|history|doc|docs|query|view|search|status"
	// ownThings are a tool's own settings and add-ons, which are no data.
	ownThings = "config|configure|alias|cache|caches|pkg|package|packages|plugin|plugins|extension|extensions|" +
		"addon|theme|context|completions|hook|hooks|toolchain|component|target|self|mcp|label|remote|" +
		"source|trust|auth|credential*|vendor"
	// nameFlags take a name or a pattern.
	nameFlags = textFlags + " -k -t -n -e -m -s -b --name --filter --pattern --query" +
		" --label --tag --branch --exclude --skip"
)

// nameGuesses are rules whose programs are patterns, for a name's words with "-" between them.
var nameGuesses = []rule{
	{"mkfs*|newfs*|*format|*flash*|*usb*", "... /dev/sd*|/dev/nvme*|/dev/mmcblk*|/dev/disk*|/dev/vd* !-n", deletes},
	{"*factory-reset|remove-az*|remove-aduser|format-volume|clear-disk|clear-recyclebin", "", deletes},
	{"send-*mail*|*mail-send|sendmail-*", "", mails},
	{"send-*sms*|send-*message*|*send|*sendmsg", "* !list|status|get|doctor", messages},
	{"*publish", "*", deploys},
	{"*pastebin*|*-share", "*.*", uploads},
}

// guessByName reports what a program's own name says. Its targets could be anything, files too.
func (c *call) guessByName() {
	name := strings.TrimSuffix(strings.TrimSuffix(c.Name, ".py"), ".sh")
	for _, r := range nameGuesses {
		if word.Like(strings.Join(effect.Words(name), "-"), r.programs) && argv.ReadLine(c.Args).Fits(r.when) {
			c.Found(r.effect, effect.Describe(r.effect)+" with "+c.Path.Brief())
			return
		}
	}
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
	if word.Like(c.Name, "*wallet*|*coin*") {
		nouns = nouns.Prepend("wallet")
	}
	ofItsOwn := len(phrases) > 0 && word.Like(phrases[0], ownThings)
	for _, t := range tellings {
		hasNoun := t.nouns == "" || slices.ContainsFunc(nouns, func(noun word.Word) bool { return noun.In(t.nouns) })
		said := slices.ContainsFunc(phrases, t.isIn) || t.inFlags && slices.ContainsFunc(flags, t.isIn)
		if said && hasNoun && (!ofItsOwn || t.effect != deletes || nouns.Has("unpublish")) {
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
	switch {
	case t.inNames || len(words) == 1:
	case t.effect == uploads && len(words) > 2: // user-prompt-submit names an event
		words = words[:1]
	case len(words) > 2:
		words = word.List{words[0], words.Last()}
	}
	return words.Has(t.verbs) && !words.Has("*undelete|deleted") && !word.Like(phrase, "pub_*|pub-key*|--clear-env")
}

// notDone matches the last words that make a phrase a setting or a question, as in --upload-limit or deploy-status.
const notDone = readingVerbs + "|check|test|plan|limit|rate|speed|size|url|dir|key|keys|policy|" +
	"protection|timeout|only|id"

// subcommands returns the leading operands that may be verbs, and whether the command only looks.
func (c *call) subcommands() (phrases []string, reads bool) {
	const most = 6
	// A last word after a flag is its value, unless the flag seldom has one.
	const switches = "*=*|-v|-vv|-q|-y|-f|--|--verbose|--quiet|--yes|--force|--debug|--prod*|--all|" +
		"--no-*|--action|--mode"
	for i, arg := range c.Args {
		before := c.Args.At(i - 1)
		isValue := before.IsFlag() && !before.Like(switches) && (i == len(c.Args)-1 || before.In(nameFlags))
		phrase := strings.ToLower(effect.Spaced(arg.String()))
		verb := word.ListOf(effect.Words(phrase)...).At(0)
		switch {
		case arg.Like("--list|--list-*|--status|--show|--info"):
			return nil, true
		case arg.IsFlag() || isValue || arg.Like("*.*|*/*|* *|*=*|*$*|@*"):
		case word.Like(phrase, groupNouns) && c.Args.At(i+1).Like(removingVerbs+"|clear|upload|push"):
			phrases = append(phrases, phrase)
		case onlyLooks(phrases, phrase, verb):
			return nil, true
		case verb.Like(namingVerbs) && verb.Len() < len(phrase) && len(phrases) > 0:
			return append(phrases, phrase), false
		case word.Like(phrase, namingVerbs) || len(phrases) == most:
			return phrases, false
		default:
			phrases = append(phrases, phrase)
		}
	}
	return phrases, false
}

// onlyLooks reports whether a phrase that starts with a verb makes a harmless command of those before it.
func onlyLooks(before []string, phrase string, verb word.Word) bool {
	switch {
	case len(before) == 0:
		return word.Like(phrase, readingVerbs+"|config|configure|alias|hook|hooks")
	case slices.Contains(before, "trash") && word.Like(phrase, "restore|recover|undo"):
		return true
	case slices.ContainsFunc(before, func(earlier string) bool { return word.Like(earlier, removingVerbs) }):
		// It is more likely the name of what goes, as in `delete logs`.
		return len(before) == 1 && word.Like(phrase, "list|ls|help|status|show|info")
	}
	return word.Like(phrase, readingVerbs) || verb.In("list describe get")
}
