package program

import (
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/argv"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// A rule gives an effect to some uses of some programs. Its terms are those of [effect.Use].
type rule struct {
	programs, when string
	effect         effect.Effect
}

// The effects, under the names that the tables use.
const (
	deletes     = effect.Delete
	pushes      = effect.GitPush
	deploys     = effect.Deploy
	uploads     = effect.Upload
	mails       = effect.Email
	messages    = effect.Message
	posts       = effect.Post
	buys        = effect.Purchase
	operates    = effect.Home
	forces      = effect.ForcePush
	installs    = effect.Install
	administers = effect.Admin
	reaches     = effect.Remote
	migrates    = effect.Database
	grants      = effect.Access
	hides       = effect.Opaque
	tampers     = effect.Tamper
	// harmless exempts a use from the rules after it.
	harmless effect.Effect = ""
)

// isMain reports whether a rule has one of the effects that [guesses] would otherwise look for.
func (r rule) isMain() bool {
	return !slices.Contains([]effect.Effect{installs, administers, reaches, migrates, grants}, r.effect)
}

// subcommand returns a rule's terms without those about flags, and those that exclude.
func (r rule) subcommand() string {
	var terms []string
	for term := range strings.FieldsSeq(r.when) {
		if term[0] != '-' && term[0] != '!' {
			terms = append(terms, term)
		}
	}
	return strings.Join(terms, " ")
}

func tables() [][]rule {
	return [][]rule{
		adminRules, remoteRules, accessRules, migrationRules,
		systemRules, cloudRules, containerRules, dataRules, releaseRules, peopleRules,
	}
}

func (k *catalog) rulesFor(name string) []rule {
	rules, ok := k.rules[name]
	if ok {
		return rules
	}
	for _, table := range tables() {
		for _, r := range table {
			if word.Among(name, r.programs) {
				rules = append(rules, r)
			}
		}
	}
	k.rules[name] = rules
	return rules
}

// applyRules applies the program's lines of the tables, and reports whether they settle what it does.
func (c *call) applyRules() bool {
	const lookUpCost = 10
	return c.Spend(lookUpCost) && c.apply(c.catalog.rulesFor(c.Name), c.Args)
}

func (c *call) apply(rules []rule, args word.List) (settled bool) {
	if len(rules) == 0 || !c.Spend(len(rules)*len(args)/64) {
		return false
	}
	if c.Is(taskRunners) {
		args = onlyTasks(args)
	}
	l := argv.ReadLine(args)
	var found []effect.Effect
	for _, r := range rules {
		used, ok := l.Match(r.when)
		if !ok || slices.Contains(found, r.effect) {
			continue
		}
		if r.effect == harmless {
			return settled || r.programs != "*"
		}
		settled = settled || r.isMain() || r.effect == reaches
		found = append(found, r.effect)
		if r.effect == migrates {
			c.changes(c.namedDatabase(), l.Operands.First(2).Prepend(c.Name).Brief())
		} else {
			c.Add(c.findingByRule(r.effect, l, used))
		}
	}
	return settled
}

// onlyTasks blanks a task runner's folders and checks. A task can stand anywhere, so they could pass for one.
func onlyTasks(args word.List) word.List {
	const places = "-C -f --directory --file --dir --justfile --taskfile"
	tasks := slices.Clone(args)
	for i, arg := range args {
		if !arg.IsFlag() && (args.At(i-1).In(places) || arg.Like(notDeployTasks)) {
			tasks[i] = word.Of(".")
		}
	}
	return tasks
}

func (c *call) findingByRule(e effect.Effect, l argv.Line, used int) effect.Finding {
	if isOutgoing(e) {
		c.checkCards(c.Args...)
		c.checkCards(c.In.Text)
	}
	if e == mails || e == messages {
		c.sendsAttached(c.attachments(l))
	}
	f := c.Finding(e, effect.Describe(e)+" with "+l.Operands.Prepend(c.Name).Brief(), c.ruleTargets(e, l, used)...)
	if e == posts && c.Is("gh glab") {
		c.describeForgePost(&f, l)
	}
	return f
}

// isOutgoing reports whether an effect sends something away.
func isOutgoing(e effect.Effect) bool {
	return slices.Contains([]effect.Effect{uploads, mails, messages, posts, buys}, e)
}

const dryRunFlags = "--dry-run --dryrun --dry_run -dry-run -dryrun --dryRun --dry --what-if --whatif --noop --no-act " +
	"--simulate --validate-only"

// rehearses reports whether the call only asks for help or for a dry run, in
// one of the ways that most programs share.
func (c *call) rehearses() bool {
	var flags argv.Flags
	for i, arg := range c.Args {
		if arg.Is("--") {
			break
		}
		if arg.IsFlag() && !c.Args.At(i-1).In(textFlags+" -m -b") {
			f, _ := argv.Whole(arg)
			flags = append(flags, f)
		}
	}
	helps := flags.Surely("--help -help --generate-cli-skeleton") || c.Args.At(0).Is("help") ||
		c.Args.Last().In("-? /?") || len(flags) == 1 && c.Args.Last().Is("-h")
	return helps || len(c.Args) == 1 && flags.Surely("--version -version -V -v") || flags.DryRun(dryRunFlags)
}
