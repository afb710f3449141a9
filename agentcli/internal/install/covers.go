package install

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/plan"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/machine"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/plainfile"
)

// Covers reports whether an event is one for the hooks that setup installed in
// that host: the conversation began or now works in one of its workspaces, or in
// a git worktree of one. When that cannot be told, it is.
func (in Installation) Covers(hostName string, event host.Event) bool {
	if len(in.sitesOf(hostName)) == 0 || !filepath.IsAbs(cmp.Or(event.Start, event.Dir)) {
		return true
	}
	wanted := func(w Workspace) bool { return w.has(hostName) && (w.Skill || event.Kind != host.ToolCall) }
	return slices.ContainsFunc(slices.Compact([]string{event.Start, event.Dir}), func(dir string) bool {
		return filepath.IsAbs(dir) && (in.inWorkspace(dir, wanted) || in.inForgottenWorkspace(dir))
	})
}

// NotCovering returns the hosts that have hooks, but would pass every tool call in dir.
func (in Installation) NotCovering(dir string) (names []string) {
	for h, s := range in.hosts {
		if s.Gate && !in.holdsIn(h, s, host.Event{Dir: dir}) {
			names = append(names, s.Host)
		}
	}
	return slices.Compact(names)
}

func (in Installation) holdsIn(h host.Installer, s Site, event host.Event) bool {
	return in.coversAll(h, s) || in.Covers(s.Host, event)
}

// Gates reports whether a host that sends prompt events from dir also sends its
// tool calls. Only one with Rule Guard alone does not.
func (in Installation) Gates(hostName, dir string) bool {
	if slices.ContainsFunc(in.sitesOf(hostName), func(s Site) bool { return s.Everywhere }) {
		return true
	}
	rulesAlone := func(w Workspace) bool { return w.has(hostName) && !w.Skill }
	if !slices.ContainsFunc(in.Workspaces, rulesAlone) {
		return true
	}
	gated := func(w Workspace) bool { return w.has(hostName) && w.Skill }
	return in.inWorkspace(dir, gated) || !in.inWorkspace(dir, rulesAlone) && !in.GuardOnly()
}

// WorkspaceAround returns the innermost workspace that holds dir, or "".
func (in Installation) WorkspaceAround(dir string) (found string) {
	for _, w := range in.Workspaces {
		if len(w.Dir) > len(found) && within(machine.Resolve(w.Dir), machine.Resolve(dir)) {
			found = w.Dir
		}
	}
	return found
}

// MeantFrom returns the workspace that a command run in dir is about, or "": the
// innermost around it, even one that was moved or cloned, or else the one that it is a worktree of.
func (in Installation) MeantFrom(dir string) string {
	around := in.WorkspaceAround(dir)
	for above := range upwards(dir) {
		if around != "" && !within(machine.Resolve(around), machine.Resolve(above)) {
			break
		}
		if plan.Exists(SkillDir(above)) {
			return in.NameOf(above)
		}
	}
	if around != "" {
		return around
	}
	for _, w := range in.Workspaces {
		if w.exists() && in.inWorkspace(dir, func(other Workspace) bool { return other.Dir == w.Dir }) {
			return w.Dir
		}
	}
	return ""
}

// NameOf returns the name that a folder is recorded under, since a link gives it another.
func (in Installation) NameOf(dir string) string {
	name, resolved := dir, machine.Resolve(dir)
	for _, w := range in.Workspaces {
		if w.Dir == dir {
			return dir
		}
		if machine.Resolve(w.Dir) == resolved {
			name = w.Dir
		}
	}
	return name
}

// inWorkspace tries the cheap ways first.
func (in Installation) inWorkspace(dir string, wanted func(Workspace) bool) bool {
	workspaces := slices.DeleteFunc(slices.Clone(in.Workspaces), func(w Workspace) bool { return !wanted(w) })
	if slices.ContainsFunc(workspaces, func(w Workspace) bool { return within(w.Dir, dir) }) {
		return true
	}
	dir = machine.Resolve(dir)
	here := findCheckout(dir)
	return slices.ContainsFunc(workspaces, func(w Workspace) bool {
		if !w.exists() {
			return false
		}
		workspace := machine.Resolve(w.Dir)
		if within(workspace, dir) {
			return true
		}
		if here.root == "" {
			return false
		}
		there := findCheckout(workspace)
		return here.linked && within(workspace, here.repo) || here.repo == there.repo && here.root != there.root
	})
}

// inForgottenWorkspace knows by its skill a workspace that was moved, cloned, or away long enough to be forgotten.
func (in Installation) inForgottenWorkspace(dir string) bool {
	for above := range upwards(dir) {
		if plan.Exists(SkillDir(above)) && !in.workspace(above).Skill {
			return true
		}
	}
	return false
}

// checkout is a folder that git has checked out.
type checkout struct {
	root string
	// repo is git's own folder, which all the worktrees of a repository share.
	repo   string
	linked bool
}

// findCheckout returns the zero checkout if dir is in none.
func findCheckout(dir string) checkout {
	for root := range upwards(dir) {
		dotGit := filepath.Join(root, ".git")
		if !plan.Exists(dotGit) {
			continue
		}
		text, _ := plainfile.Read(dotGit, 1) // In the main checkout it is a folder.
		gitDir, isFile := strings.CutPrefix(strings.TrimSpace(string(text)), "gitdir: ")
		if !isFile {
			return checkout{root: root, repo: dotGit}
		}
		gitDir = machine.Resolve(host.From(root, gitDir))
		if parent := filepath.Dir(gitDir); filepath.Base(parent) == "worktrees" {
			return checkout{root: root, repo: filepath.Dir(parent), linked: true}
		}
		return checkout{root: root, repo: gitDir}
	}
	return checkout{}
}

// upwards yields dir, and each folder above it.
func upwards(dir string) func(yield func(string) bool) {
	return func(yield func(string) bool) {
		for dir := filepath.Clean(dir); yield(dir) && dir != filepath.Dir(dir); {
			dir = filepath.Dir(dir)
		}
	}
}

func within(folder, path string) bool {
	rel, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(rel)
}
