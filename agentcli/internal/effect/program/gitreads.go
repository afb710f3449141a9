package program

import (
	"cmp"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/argv"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/search"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// This file holds the files that git stages, searches and shows.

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
	if o.Has("-n") || g.skipsHooks() {
		g.alsoMeans("--no-verify", "-n")
	}
}

// stages records that files go into the index. Only those with changes do.
func (g gitCall) stages(pathspecs word.List, walk search.Walk, onlyTracked bool) {
	if status := g.Env().Status; status != nil {
		walk.Takes = func(file string) bool {
			held := status(file)
			return held == effect.Changed || held == effect.Untracked && !onlyTracked
		}
	}
	g.walksPathspecs(pathspecs, walk, g.Searches)
}

func (g gitCall) walksPathspecs(pathspecs word.List, walk search.Walk, step func(word.Word, search.Walk)) {
	for _, spec := range pathspecs {
		if spec.Like(":!*|:^*|:(exclude)*") {
			walk.Exclude = append(walk.Exclude, spec.TrimPrefix(":(exclude)").TrimLeft(":!^").String())
		}
	}
	for _, spec := range pathspecs {
		switch {
		case spec.Is(":/"):
			step(word.Of(cmp.Or(g.repo().Root, ".")), walk)
		case spec.HasPrefix(":"):
		case spec.HasGlob() && !spec.Contains("/"): // git's globs match at any depth
			narrowed := walk
			narrowed.Include = []string{spec.String()}
			step(word.Of("."), narrowed)
		default:
			step(spec, walk)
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
	g.walksPathspecs(look.files, walk, g.Searches)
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
