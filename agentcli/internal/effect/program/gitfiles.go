package program

import (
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
	walk := search.Walk{Ignores: !o.Has("-x -X")}
	if !o.Has("-X") {
		walk.Exclude = o.Values("-e --exclude").Strings()
	}
	if status := g.Env().Status; status != nil {
		walk.Takes = func(file string) bool { return status(file) == effect.Untracked }
	}
	g.walksPathspecs(o.Operands, walk, g.RemovesSome)
}
