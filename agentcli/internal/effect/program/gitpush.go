package program

import (
	"slices"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/argv"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/shell"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// plainPushFlags lists the flags that leave a push plain. Any other does not,
// which also covers the abbreviations that git accepts.
const plainPushFlags = `-u -q -v -o -4 -6 --set-upstream --quiet --verbose --progress --porcelain --no-verify --verify
	--atomic --push-option --no-tags --no-follow-tags --thin --signed`

// A push is what one `git push` does to a remote.
type push struct {
	remote   word.Word
	branches word.List
	// plain and main are as in a finding.
	plain, main     bool
	forces, deletes bool
}

func (g gitCall) push() {
	o := argv.Parse(g.rest, "-o --push-option --repo --receive-pack --exec")
	if o.DryRun("-n --dry-run") || o.Surely("--help") {
		return
	}
	p := g.readPush(o)
	f := effect.Finding{
		Effect: pushes, Summary: p.summary(), Targets: shell.Targets(effect.Branch, p.branches...),
		Dir: g.Scope.KnownDir(), Plain: p.plain, Main: p.main,
	}
	if p.deletes {
		g.Found(deletes, f.Summary, f.Targets...)
	}
	g.Add(f)
	if p.forces || p.deletes {
		f.Effect = forces
		g.Add(f)
	}
	if p.forces {
		g.alsoMeans("--force", "-f")
	}
	if p.remote.Like("heroku*|dokku*|*git.heroku.com*") {
		g.Found(deploys, "deploys by pushing to "+p.remote.Brief())
	}
}

func (g gitCall) readPush(o argv.Options) push {
	repo := g.repo()
	p := push{
		remote:  o.Operands.At(0),
		main:    o.Has("--all --mirror --branches"),
		forces:  o.HasLike("-f|--for*|--mi*"),
		deletes: o.HasLike("-d|--de*|--pru*"),
	}
	configured := repo.Custom || g.catalog.gitConfigured || slices.ContainsFunc(g.settings, steersPush)
	unusual := slices.ContainsFunc(o.Flags, func(f argv.Flag) bool { return !word.Among(f.Name, plainPushFlags) })
	p.plain = g.verb == "push" && !configured && !unusual && p.remote.Known()

	refspecs := o.Operands.From(1)
	if len(refspecs) == 0 && !o.Surely("--tags --all --mirror --branches") {
		refspecs = word.ListOf("HEAD")
	}
	for _, refspec := range refspecs {
		refspec, forced := refspec.CutPrefix("+")
		branch, isBranch := g.destination(repo, refspec)
		p.forces = p.forces || forced
		p.deletes = p.deletes || refspec.HasPrefix(":")
		p.plain = p.plain && isBranch && !p.forces && !p.deletes
		p.main = p.main || branch.In("main master") || slices.Contains(repo.Heads, branch.String())
		p.branches = append(p.branches, branch)
	}
	return p
}

func (p push) summary() string {
	what := p.branches.BriefOr("every branch or tag")
	if p.deletes {
		return "deletes " + what + " from " + word.Or(p.remote, word.Of("the remote")).Brief()
	}
	if !p.remote.Empty() {
		what += " to " + p.remote.Brief()
	}
	if p.forces {
		return "force-pushes " + what
	}
	return "pushes " + what
}

// destination returns the remote name that a refspec updates, and whether it
// is a single branch.
func (g gitCall) destination(repo effect.Repo, refspec word.Word) (word.Word, bool) {
	source, dest, explicit := refspec.Cut(":")
	if !explicit {
		dest = source
		if source.Is("HEAD") || source.Is("@") {
			dest = g.branch(repo)
		}
		if upstream, ok := repo.PushesTo[dest.String()]; ok && dest.Known() {
			dest = word.Of(upstream)
		}
	}
	dest = dest.TrimPrefix("refs/").TrimPrefix("heads/")
	if dest.In("HEAD") {
		dest = anyBranch()
	}
	special := refspec.Like("*tags/*|*refs/for/*|*refs/notes/*|*refs/remotes/*")
	return dest, !special && !g.isTag(repo, source) && !dest.Empty() && !dest.HasGlob()
}

func (g gitCall) isTag(repo effect.Repo, name word.Word) bool {
	version := name.TrimPrefix("v")
	return name.In("tag") || repo.IsTag != nil && repo.IsTag(name.String()) ||
		slices.Contains(g.catalog.gitTags, name) ||
		version.Contains(".") && word.IsDigit(version.String()[0])
}

// steersPush reports whether a git setting can change where a push goes.
func steersPush(setting word.Word) bool {
	return word.Like(setting.Lower(), "push.*|remote.*|branch.*")
}
