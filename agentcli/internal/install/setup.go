package install

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/all"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/plan"
)

// Setup adds to a workspace, and brings up to date what is already there. Doing it again changes nothing.
type Setup struct {
	Host      string // "" for the skill and whatever is already installed
	Workspace string // absolute; unused for Rule Guard alone in a service
	GuardOnly bool   // Rule Guard without the skill and the gate
	Binary    string // the absolute path of agentcli
	Relay     string // for pair to use, if not ""
}

// Removal undoes the same Setup. With no Host it undoes all that was installed
// for the workspace. The skill stays while another host uses it, and so do init's hooks.
type Removal Setup

// DefaultWorkspace returns the workspace to set up when none is known: a
// service's own if that is meant, and otherwise dir.
func (in Installation) DefaultWorkspace(hostName, dir string) string {
	for _, h := range all.Installers() {
		service, ok := h.(host.Service)
		if !ok {
			continue
		}
		workspace := service.Workspace(in.describe(h, in.locate(h)))
		if hostName == h.Name() || hostName == "" && plan.Exists(workspace) {
			return workspace
		}
	}
	return dir
}

func (s Setup) plan(j *job) error {
	j.config.Relay = cmp.Or(s.Relay, j.config.Relay)
	w := j.workspace(s.Workspace)
	w.Skill = w.Skill || !s.GuardOnly
	if s.Host != "" {
		h, err := installer(s.Host)
		if err != nil {
			return err
		}
		if s.GuardOnly && !h.About().RulesAlone {
			return fmt.Errorf("%s cannot have the Markdown rules alone; leave out --only", h.About().Title)
		}
		j.addSite(h, !s.GuardOnly)
		if s.GuardOnly && isService(h) {
			j.useBinary(s.Binary, nil)
			return nil
		}
		w.Hosts = slices.Compact(slices.Sorted(slices.Values(append(slices.Clone(w.Hosts), s.Host))))
	}
	for h := range w.hosts {
		if len(j.sitesOf(h.Name())) == 0 {
			j.addSite(h, w.Skill)
		}
	}
	if w.Skill {
		j.addSkill(w.Dir)
	}
	w.Earlier = false
	j.setWorkspace(w)
	j.useBinary(s.Binary, w.Hosts)
	if w.Dir != j.home { // There a project's settings are the user's own.
		j.removeFromProject(w)
	}
	j.forgetAbsent()
	if !s.GuardOnly {
		j.config.Workspace = w.Dir
	}
	return nil
}

func (j *job) addSite(h host.Installer, gate bool) {
	site := j.locate(h)
	site.Gate, site.Markdown = site.Gate || gate, true
	j.setSite(site)
}

// hosts yields the hosts that were set up for w.
func (w Workspace) hosts(yield func(host.Installer) bool) {
	for _, name := range w.Hosts {
		if h, err := installer(name); err == nil && !yield(h) {
			return
		}
	}
}

// removeFromProject takes out the hooks that the first release put in a
// workspace, on this machine or on that of whoever committed them.
func (j *job) removeFromProject(w Workspace) {
	for h := range w.hosts {
		if earlier, ok := h.(host.ProjectInstaller); ok {
			j.inHost(h, func() { earlier.RemoveFromProject(j.files, j.describe(h, j.locate(h)), w.Dir) })
		}
	}
}

func (r Removal) plan(j *job) error {
	j.removes, j.config.Relay = true, cmp.Or(r.Relay, j.config.Relay)
	w := j.workspace(r.Workspace)
	hosts := all.Installers()
	if r.Host != "" {
		h, err := installer(r.Host)
		if err != nil {
			return err
		}
		if r.GuardOnly && !isService(h) && w.Skill {
			return errors.New("in " + h.About().Title +
				" the same hooks carry the owner's rules and the Markdown rules: " +
				"remove both, without --only, or delete the rules file")
		}
		hosts = []host.Installer{h}
	}
	for _, h := range hosts {
		if isService(h) {
			r.fromService(j, h)
		} else if r.Host != "" || w.has(h.Name()) {
			r.fromWorkspace(j, h)
		}
	}
	if w = j.workspace(r.Workspace); !r.GuardOnly && len(w.Hosts) == 0 {
		j.removeSkill(w.Dir)
		j.setWorkspace(Workspace{Dir: w.Dir})
		if j.config.Workspace == w.Dir {
			j.config.Workspace = ""
		}
	}
	j.linkBinary()
	return nil
}

func (r Removal) fromWorkspace(j *job, h host.Installer) {
	j.removeFromProject(Workspace{Dir: r.Workspace, Hosts: []string{h.Name()}})
	j.dropHost(j.workspace(r.Workspace), h)
	j.refresh(h)
}

// fromService removes a service's hooks, which serve every workspace: when it
// is named, or when no other workspace was set up with it.
func (r Removal) fromService(j *job, h host.Installer) {
	site, named := j.locate(h), r.Host != ""
	if r.GuardOnly {
		site.Gate, site.Markdown = false, true
		j.removeSite(h, site)
		return
	}
	for _, w := range j.Workspaces {
		if named || w.Dir == r.Workspace {
			j.dropHost(w, h)
		}
	}
	if site.Everywhere || slices.ContainsFunc(j.Workspaces, func(w Workspace) bool { return w.has(h.Name()) }) {
		return
	}
	if named {
		site.Gate, site.Markdown = true, true
	}
	j.removeSite(h, site)
}

func (j *job) dropHost(w Workspace, h host.Installer) {
	if w.has(h.Name()) {
		w.Hosts = slices.DeleteFunc(slices.Clone(w.Hosts), func(name string) bool { return name == h.Name() })
		j.setWorkspace(w)
	}
}
