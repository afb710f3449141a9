package program

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/argv"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/search"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// This file holds what git does to the files of the work tree.

// discards reports that files are put back as a commit has them.
func (g gitCall) discards(files word.List) {
	for _, file := range files {
		g.Writes(file)
	}
	// The work lost is the point, so the files are not targets that an exception could excuse.
	lost := named(word.Of("uncommitted changes").Doubt())
	f := g.Finding(deletes, "discards uncommitted changes to "+files.BriefOr("every file"), lost...)
	const most = 20
	f.Keeps = len(files) > 0 && len(files) <= most && !slices.ContainsFunc(files, g.hasChanges)
	g.Add(f)
}

func (g gitCall) hasChanges(file word.Word) bool {
	_, written := g.Written(file)
	return written || g.Status(file) != effect.Committed
}

// remove handles `git rm`, which unless it is forced refuses a file with changes.
func (g gitCall) remove() {
	o := argv.Parse(g.rest, "")
	if !o.Surely("--cached -n --dry-run") && len(o.Operands) > 0 {
		f := g.deletion("deletes", o.Operands...)
		f.Keeps = !mayForce(g.rest) && !o.Has("-r")
		g.Add(f)
	}
}

// worktree handles `git worktree remove`, which unless it is forced refuses one with changes.
func (g gitCall) worktree() {
	if operands := argv.Parse(g.rest, "").Operands; operands.At(0).In("remove") {
		f := g.deletion("deletes the worktree", operands[1:]...)
		f.Keeps = !mayForce(g.rest) || len(g.rest) == 2 && !g.rest[1].IsFlag()
		g.Add(f)
	}
}

func mayForce(args word.List) bool {
	return argv.Parse(args, "").HasLike("-f|--f*") || slices.ContainsFunc(args, word.Word.StartsWithGap)
}

func (g gitCall) add() {
	o := argv.Parse(g.rest, "--chmod --pathspec-from-file")
	if o.Surely("-n --dry-run") {
		return
	}
	if len(o.Operands) == 0 && o.Has("-A -u --all --update") {
		o.Operands = word.ListOf(":/")
	}
	g.stages(o.Operands, search.Walk{Ignores: !o.Has("-f --force")}, o.Has("-u --update"))
}

func (g gitCall) commit() {
	o := argv.Parse(g.rest, "-m -F -C -c -t -S? -u? --message --file --author --date --fixup --squash --trailer")
	for _, file := range o.Values("-F --file") {
		g.Reads(file)
	}
	if o.Has("-a --all") {
		o.Operands = word.ListOf(":/")
	}
	g.stages(o.Operands, search.Walk{Ignores: true}, true)
	if o.Has("-n") || o.HasLike("--no-veri*") {
		g.alsoMeans("--no-verify", "-n")
	}
}

// alsoMeans adds other spellings of a flag, for trigger words.
func (g gitCall) alsoMeans(flags ...string) { g.outer.words = g.outer.words.Prepend(flags...) }

// stages records that files go into the index. Only those with changes do.
func (g gitCall) stages(pathspecs word.List, walk search.Walk, onlyTracked bool) {
	if status := g.Env().Status; status != nil {
		walk.Takes = func(file string) bool {
			held := status(file)
			return held == effect.Changed || held == effect.Untracked && !onlyTracked
		}
	}
	g.searchesPathspecs(pathspecs, walk)
}

func (g gitCall) searchesPathspecs(pathspecs word.List, walk search.Walk) {
	for _, spec := range pathspecs {
		if spec.Like(":!*|:^*|:(exclude)*") {
			walk.Exclude = append(walk.Exclude, spec.TrimPrefix(":(exclude)").TrimLeft(":!^").String())
		}
	}
	for _, spec := range pathspecs {
		switch {
		case spec.Is(":/"):
			g.Searches(word.Of(cmp.Or(g.repo().Root, ".")), walk)
		case spec.HasPrefix(":"):
		case spec.HasGlob() && !spec.Contains("/"): // git's globs match at any depth
			narrowed := walk
			narrowed.Include = []string{spec.String()}
			g.Searches(word.Of("."), narrowed)
		default:
			g.Searches(spec, walk)
		}
	}
}

func (g gitCall) grep() {
	look := readGrep(g.rest, "-A -B -C -m --max-depth --threads", search.Basic)
	if look.showsNames() {
		return
	}
	if len(look.files) == 0 {
		look.files = word.ListOf(".")
	}
	walk := search.Walk{Ignores: !look.Has("--no-index --no-exclude-standard"), Shows: look.query.Shows()}
	if status := g.Env().Status; status != nil && !look.Has("--untracked --no-index") {
		walk.Takes = func(file string) bool { return status(file) != effect.Untracked }
	}
	g.searchesPathspecs(look.files, walk)
}

// shows records the files whose contents a command prints, as `git show HEAD:.env` does.
func (g gitCall) shows() {
	o := argv.Parse(g.rest, "-n -S -G -L --format --pretty --grep --author --since --until -o --output")
	listsNames := o.Surely("--stat --name-only --name-status --numstat --shortstat --quiet -e")
	if listsNames || g.verb == "log" && !o.Has("-p -u --patch") {
		return
	}
	for i, operand := range o.Operands {
		_, file, inCommit := operand.Cut(":")
		switch {
		case inCommit && !operand.HasPrefix(":"):
			g.Reads(file)
		case o.Dashes >= 0 && i >= o.Dashes || operand.Like(".*|/*") && !operand.Contains("..") || g.Exists(operand):
			g.Reads(operand)
		}
	}
}

func (g gitCall) applyDiffs() {
	o := argv.Parse(g.rest, "-p --directory --include --exclude")
	if o.Surely("--check --stat --cached --abort --continue --skip") {
		return
	}
	if len(o.Operands) == 0 {
		o.Operands = word.ListOf("-")
	}
	for _, diff := range o.Operands {
		g.appliesDiff(g.Open(diff), word.Or(o.Value("-p"), word.Of("1")))
	}
}

func (g gitCall) checkout() {
	const creates = "-b -B -c -C --orphan --create --force-create"
	o := argv.Parse(g.rest, creates+" --conflict")
	first := o.Operands.At(0)
	switch {
	case g.verb == "switch" || o.Has(creates):
	case o.Dashes >= 0 && len(o.Operands) > o.Dashes:
		g.discards(o.Operands[o.Dashes:])
		return
	case len(o.Operands) > 1:
		g.discards(o.Operands[1:])
		return
	case o.Has("--ours --theirs -p --patch") || g.namesFile(first):
		g.discards(o.Operands)
		return
	}
	if o.Has("-f --force --discard-changes") {
		g.discards(nil)
	}
	switch {
	case o.Has(creates):
		g.switches(o.Value(creates))
	case first.In("-") || o.Has("-d --detach -t --track") || strings.ContainsAny(first.String(), "@~^"):
		g.switches(anyBranch())
	case !first.Empty():
		g.switches(first)
	}
}

// namesFile tells `git checkout FILE` from `git checkout BRANCH`.
func (g gitCall) namesFile(operand word.Word) bool {
	if operand.Empty() {
		return false
	}
	name := operand.Base()
	return operand.Like(".*|*/|/*") || operand.HasGlob() || operand == anyInput() ||
		name.Contains(".") && name.AfterLast(".").In(sourceExtensions) && !operand.Like(branchFolders) ||
		name.In("Makefile Dockerfile Gemfile Rakefile Procfile Jenkinsfile LICENSE README") ||
		g.Exists(operand) && !g.IsDir(operand)
}

const branchFolders = "feat/*|feature/*|fix/*|bugfix/*|hotfix/*|chore/*|origin/*|dependabot/*|renovate/*"

const sourceExtensions = `c cc cfg conf cpp cs css csv go h hpp html ini java js json jsx kt lock md mod php py rb rs
	scss sh sql sum swift tf toml ts tsx txt vue xml yaml yml`

func (g gitCall) clean() {
	o := argv.Parse(g.rest, "-e --exclude")
	if o.Surely("-n --dry-run") {
		return
	}
	if len(o.Operands) == 0 {
		o.Operands = word.ListOf(".")
	}
	g.Found(deletes, "deletes the untracked files in "+o.Operands.Brief(), g.PathTargets(o.Operands...)...)
}
