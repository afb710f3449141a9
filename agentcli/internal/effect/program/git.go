package program

import (
	"slices"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/argv"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/shell"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// A gitCall is one run of git, past its global options. Its scope is git's own, after -C.
type gitCall struct {
	*call
	// outer is the call as its shell sees it.
	outer *call
	// settings holds the -c options.
	settings word.List
	verb     string
	rest     word.List
}

func (c *call) git() {
	o := argv.ParseLeading(c.Args, "-C -c --git-dir --work-tree --namespace --config-env")
	s := c.Scope
	for _, dir := range o.Values("-C") {
		s = s.In(dir)
	}
	if o.Has("--git-dir --work-tree") || c.IsSet("GIT_DIR") || c.IsSet("GIT_WORK_TREE") {
		s = s.Anywhere()
	}
	verb, rest := o.Operands.At(0), o.Operands.From(1)
	if o.Surely("--help --version -h") || rest.At(0).Is("--help") || rest.At(0).Is("-h") {
		return
	}
	if verb.HasGap() {
		c.Found(hides, "runs a git command that is not known until it runs")
		return
	}
	g := gitCall{call: c.in(s), outer: c, settings: o.Values("-c --config-env"), verb: verb.String(), rest: rest}
	g.Name = "git"
	if !verb.In(gitVerbs) {
		g.alias()
	}
	g.run()
	c.Out, c.Sure = g.Out, g.Sure
}

// gitVerbs lists the commonest commands, which need no look for an alias.
const gitVerbs = `add blame branch checkout cherry-pick clean clone commit config describe diff fetch grep init log
	ls-files merge mv pull push rebase remote reset restore rev-parse revert rm show stash status switch tag worktree`

func (g gitCall) run() {
	switch g.verb {
	case "push", "send-pack":
		g.push()
	case "checkout", "switch":
		g.checkout()
	case "clean":
		g.clean()
	case "rm":
		g.remove()
	case "mv":
		g.Run(g.Scope, g.rest.Prepend("mv"), shell.Stream{})
	case "restore":
		if o := argv.Parse(g.rest, "-s --source"); !o.Surely("-S --staged") || o.Has("-W --worktree") {
			g.discards(o.Operands)
		}
	case "worktree":
		g.worktree()
	case "add", "stage":
		g.add()
	case "commit":
		g.commit()
	case "grep":
		g.grep()
	case "apply", "am":
		g.applyDiffs()
	case "show", "cat-file", "blame", "log", "annotate":
		g.shows()
	case "remote":
		g.catalog.remotesChanged = g.catalog.remotesChanged || g.rest.At(0).In("add set-url rename remove rm")
	case "branch", "rev-parse", "symbolic-ref":
		g.query()
	case "submodule", "bisect", "rebase", "filter-branch":
		g.runsCommands()
	case "config":
		g.catalog.gitConfigured = g.catalog.gitConfigured || slices.ContainsFunc(g.rest, steersPush)
		g.catalog.gitHooksOff = g.catalog.gitHooksOff || g.switchesHooksOff()
	case "tag":
		g.catalog.gitTags = append(g.catalog.gitTags, argv.Parse(g.rest, "-m -F -u").Operands.At(0))
	case "archive", "bundle", "diff", "format-patch":
		g.shows()
		g.Out.Text = word.FileData()
	}
	if word.Among(g.verb, "merge push pull rebase am") && g.skipsHooks() {
		g.alsoMeans("--no-verify")
	}
	if !argv.Parse(g.rest, "").Surely("--dry-run") {
		g.apply(g.catalog.rulesFor("git"), g.rest.Prepend(g.verb))
	}
}

// repo describes the repository that the call runs in.
func (c *call) repo() effect.Repo {
	if c.Env().Git == nil || !c.Scope.Dir.Known() || !c.Scope.Local() || !c.Spend(20*shell.FileCost) {
		return effect.Repo{}
	}
	return c.Env().Git(c.Scope.Dir.String())
}

func anyBranch() word.Word { return word.Gap("branch") }

// branch returns the branch that is checked out by now, or a gap.
func (c *call) branch(repo effect.Repo) word.Word {
	switch last, sure := c.LastSwitch(); {
	case last == nil && repo.Branch != "":
		return word.Of(repo.Branch)
	case last != nil && sure && last.Dir == c.Scope.Dir:
		return last.Branch
	}
	return anyBranch()
}

func (g gitCall) switches(branch word.Word) {
	g.outer.Switches(shell.Switch{Dir: g.Scope.Dir, Branch: branch})
}

func (g gitCall) alias() {
	text := word.Of(g.repo().Aliases[g.verb])
	for _, setting := range g.settings {
		if value, ok := setting.CutPrefix("alias." + g.verb + "="); ok {
			text = value
		}
	}
	if text.Empty() {
		return
	}
	command, isShell := text.CutPrefix("!")
	if !isShell {
		command = text.Prepend("git ")
	}
	g.Record("git alias "+g.verb, text.String())
	g.Within("git "+g.verb, func() { g.Shell(g.Scope, word.Concat(command, g.rest.Quote())) })
}

func (g gitCall) query() {
	switch words := g.rest.Prepend(g.verb).Join(" "); {
	case words.Like("branch --show-current|rev-parse --abbrev-ref HEAD|symbolic-ref --short HEAD"):
		g.printsLine(g.branch(g.repo()))
	case words.Like("rev-parse --show-toplevel"):
		if root := g.repo().Root; root != "" {
			g.printsLine(word.Of(root))
		}
	case words.Like("branch -m *|branch -M *|branch --move *|symbolic-ref HEAD *"):
		g.switches(anyBranch())
	}
}

// runsCommands handles the subcommands that run a command of the user's.
func (g gitCall) runsCommands() {
	const scripts = "-x --exec --tree-filter --index-filter"
	o := argv.Parse(g.rest, scripts+" --onto -s -X")
	for _, text := range o.Values(scripts) {
		g.Shell(g.Scope, text)
	}
	if g.verb == "rebase" && len(o.Operands) > 1 {
		g.switches(o.Operands[1])
	}
	if i := g.rest.Index("foreach|run"); i >= 0 && word.Among(g.verb, "submodule bisect") {
		g.Shell(g.Scope.Anywhere(), argv.ParseLeading(g.rest[i+1:], "").Operands.Join(" "))
	}
}
