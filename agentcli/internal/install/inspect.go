package install

import (
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/harden"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/all"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/plan"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/toolcall"
)

// Problem is something wrong, and what to do about it.
type Problem = host.Problem

// Hook is one installed hook or plugin, and what stops it from running.
type Hook struct {
	Host     string
	Name     string // for people: "the rule-guard plugin", "the hooks in ~/.claude"
	Gates    bool   // it holds tool calls; otherwise it only injects rules
	Project  string // the folder that this is about, or "" for every one
	Problems []Problem
	// Hardened says that settings which this user cannot change run it.
	Hardened bool
}

// Inspect finds out whether each hook is able to run. A project is listed if it
// has hooks of its own, or stops the user's.
func Inspect(in Installation, now time.Time) []Hook {
	var hooks []Hook
	for h, s := range in.hosts {
		hooks = append(hooks, in.inspectSite(h, s, now)...)
	}
	var projects []string
	for _, w := range in.Workspaces {
		if w.exists() {
			hooks = append(hooks, in.inspectEarlier(w)...)
			projects = append(projects, w.Dir)
		}
	}
	for _, p := range in.projects() {
		projects = append(projects, p.dir, findCheckout(p.dir).root)
	}
	slices.Sort(projects)
	for _, dir := range slices.Compact(projects) {
		hooks = append(hooks, in.inspectProject(dir)...)
	}
	return withAdmins(hooks)
}

// withAdmins adds the hooks in the admin's settings. Where one is in order, a project has no say.
func withAdmins(hooks []Hook) []Hook {
	admins, err := harden.Root("").Inspect()
	if err != nil {
		return append(hooks, Hook{
			Host: "agentcli", Name: "the admin's settings", Gates: true, Problems: []Problem{host.Unusable(err)},
		})
	}
	for _, admin := range admins {
		if len(admin.Problems) == 0 {
			hooks = slices.DeleteFunc(hooks, func(h Hook) bool { return h.Host == admin.Host && h.Project != "" })
		}
		hook := Hook{Host: admin.Host, Name: "the admin's settings", Gates: true, Problems: admin.Problems}
		hook.Hardened = admin.Locked && len(admin.Problems) == 0
		hooks = slices.Insert(hooks, 0, hook)
	}
	return hooks
}

// inspectSite returns one Hook, or one for each part of a service.
func (in Installation) inspectSite(h host.Installer, s Site, now time.Time) (hooks []Hook) {
	service, ok := h.(host.Service)
	if !ok {
		return []Hook{{Host: s.Host, Name: "the hooks in " + in.Abbreviate(s.Dir), Gates: s.Gate,
			Problems: in.siteProblems(h, s)}}
	}
	gate, guard := s, s
	gate.Markdown, guard.Gate = false, false
	for _, part := range []Site{gate, guard} {
		if !part.Gate && !part.Markdown {
			continue
		}
		described := in.describe(h, part)
		hook := Hook{
			Host: s.Host, Name: service.PartName(described), Gates: part.Gate, Problems: in.siteProblems(h, part),
		}
		if part.Gate && len(hook.Problems) == 0 {
			hook.Problems = service.Running(described, now)
		}
		hooks = append(hooks, hook)
	}
	return hooks
}

func (in Installation) siteProblems(h host.Installer, s Site) []Problem {
	again := in.reinstall(h, s, "")
	described := in.describe(h, s)
	problems := h.Check(described, "")
	if len(problems) == 0 {
		problems = in.differences(again, func(j *job) { h.Install(j.files, described) })
	}
	return append(in.binaryProblems(again), problems...)
}

// reinstall returns the fix that puts a site's hooks back.
func (in Installation) reinstall(h host.Installer, s Site, workspace string) string {
	if s.Everywhere {
		return "run `agentcli init --host " + s.Host + "`"
	}
	command := "agentcli setup --host " + s.Host
	for _, w := range in.Workspaces {
		if workspace == "" && !isService(h) && w.has(s.Host) && w.Skill == s.Gate && w.exists() {
			workspace = w.Dir
		}
	}
	if workspace != "" {
		command += " --workspace " + toolcall.Quote(workspace)
	}
	if !s.Gate {
		command += " --only " + RuleGuard
	}
	return "run `" + command + "`"
}

// inspectEarlier looks at the hooks in a project's own settings, while they are the only ones.
func (in Installation) inspectEarlier(w Workspace) (hooks []Hook) {
	for h := range w.hosts {
		earlier, ok := h.(host.ProjectInstaller)
		if !ok || len(in.sitesOf(h.Name())) > 0 {
			continue
		}
		s := in.locate(h)
		s.Gate, s.Markdown = w.Skill, true
		described, again := in.describe(h, s), in.reinstall(h, s, w.Dir)
		described.Args = []string{"hook", s.Host}
		problems := slices.Concat(h.Check(described, w.Dir), h.Check(described, ""))
		if len(problems) == 0 {
			problems = in.differences(again, func(j *job) { earlier.InProject(j.files, described, w.Dir) })
		}
		hooks = append(hooks, Hook{
			Host: s.Host, Name: "the hooks in " + in.Abbreviate(w.Dir), Gates: w.Skill, Project: w.Dir,
			Problems: append(in.binaryProblems(again), problems...),
		})
	}
	return hooks
}

// inspectProject finds what stops the user's hooks when a host is started in dir.
func (in Installation) inspectProject(dir string) (hooks []Hook) {
	for h, s := range in.hosts {
		listed := slices.ContainsFunc(hooks, func(hook Hook) bool { return hook.Host == s.Host })
		if listed || !filepath.IsAbs(dir) || dir == in.home {
			continue
		}
		problems := h.Check(in.describe(h, s), dir)
		if len(problems) > 0 && in.holdsIn(h, s, host.Event{Kind: host.Prompt, Dir: dir}) {
			hooks = append(hooks, Hook{
				Host: s.Host, Name: "the hooks in " + in.Abbreviate(dir), Gates: s.Gate, Project: dir,
				Problems: problems,
			})
		}
	}
	return hooks
}

// SwitchedOff finds what in the user's own settings would stop a host's hooks.
func SwitchedOff(in Installation, hostName string) []Problem {
	h, err := installer(hostName)
	if err != nil {
		return nil
	}
	return h.Check(in.describe(h, in.locate(h)), "")
}

// InspectHere finds the hosts that would keep their settings somewhere without
// our hooks, if they were started with this process's variables.
func InspectHere(in Installation) (hooks []Hook) {
	for _, h := range all.Installers() {
		sites, here := in.sitesOf(h.Name()), in.locate(h)
		if len(sites) == 0 || here.Markdown || here.Gate {
			continue
		}
		what := "started from here, " + h.About().Title + " takes its settings from " + here.Dir +
			", which has no hooks"
		hooks = append(hooks, Hook{
			Host: h.Name(), Name: "the hooks in " + in.Abbreviate(here.Dir), Gates: sites[0].Gate,
			Problems: []Problem{{What: what, Fix: in.reinstall(h, sites[0], "") + " in this same environment"}},
		})
	}
	return hooks
}

// InspectSkill finds what setup would have to change in a workspace's skill,
// AGENTS.md and HEARTBEAT.md, and whether the scripts have a binary to run. Of
// an Earlier workspace, whose text was another, it asks only that the skill is there.
func InspectSkill(in Installation, workspace string) []Problem {
	again := "run `agentcli setup --workspace " + toolcall.Quote(workspace) + "`"
	w := in.workspace(workspace)
	switch {
	case !w.Skill || w.Earlier && !plan.Exists(filepath.Join(SkillDir(workspace), "SKILL.md")):
		return []Problem{{What: "it is not set up in " + workspace, Fix: again}}
	case w.Earlier:
		return in.binaryProblems(again)
	}
	return append(in.binaryProblems(again), in.differences(again, func(j *job) {
		j.addSkill(workspace)
		j.linkBinary()
	})...)
}

// differences returns the first change that a step would make, as a problem with that fix.
func (in Installation) differences(fix string, step func(*job)) []Problem {
	j := &job{Installation: in, files: plan.New(new(plan.Footprint))}
	step(j)
	if err := j.files.Err(); err != nil {
		return []Problem{host.Unusable(err)}
	}
	if changes := j.files.Changes(); len(changes) > 0 {
		return []Problem{host.Stale(changes[0].Path, fix)}
	}
	return nil
}

func (in Installation) binaryProblems(fix string) []Problem {
	if _, err := exec.LookPath(in.Binary); err != nil {
		return []Problem{{What: "it runs " + in.Binary + ", which is missing or not executable", Fix: fix}}
	}
	return nil
}
