// Package install puts the gate into hosts and the skill into workspaces, takes
// them out again, and keeps the record of what is where. What a host's files
// hold is that host's package's business.
package install

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/all"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/plan"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
)

const installationVersion = 2

// Installation is the record of what init and setup have put on this machine.
// The hooks find the protected files by it, and doctor knows by it what should be there.
type Installation struct {
	Binary     string      `json:"binary,omitempty"` // the agentcli that hooks and scripts run
	Sites      []Site      `json:"sites,omitempty"`
	Workspaces []Workspace `json:"workspaces,omitempty"`
	// Starter is the digest of the rules file that init wrote. Uninstall deletes that only if it is unchanged.
	Starter string `json:"starter,omitempty"`
	plan.Footprint

	home, stateDir string
}

// Site is a host's folder of settings that has our hooks.
type Site struct {
	Host string `json:"host"`
	host.Place
	// Everywhere is set by init. Without it the hooks are there for the workspaces that name the host.
	Everywhere bool `json:"everywhere,omitempty"`
	// AnswersPrompts says that an approval on the phone also answers the host's own prompt.
	AnswersPrompts bool `json:"answersPrompts,omitempty"`
	Gate           bool `json:"gate,omitempty"`
	Markdown       bool `json:"markdown,omitempty"`
}

// Workspace is a folder that setup was run for.
type Workspace struct {
	Dir   string   `json:"dir"`
	Skill bool     `json:"skill,omitempty"` // false when it has Rule Guard only
	Hosts []string `json:"hosts,omitempty"`
	// Earlier marks one that the first release set up, with hooks in the project
	// itself and the binary's path in its files.
	Earlier bool `json:"earlier,omitempty"`
}

func (w Workspace) has(hostName string) bool { return slices.Contains(w.Hosts, hostName) }

func (w Workspace) exists() bool {
	_, err := os.Stat(w.Dir)
	return !errors.Is(err, fs.ErrNotExist)
}

// Load reads the record in stateDir. It is empty when nothing was installed, and usable even with an error.
func Load(home, stateDir string) (Installation, error) {
	empty := Installation{home: home, stateDir: stateDir}
	in := empty
	err := state.Read(in.path(), installationVersion, &in)
	if errors.Is(err, state.ErrDamaged) {
		in, err = loadFirstVersion(empty)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return empty, nil
	case errors.Is(err, state.ErrDamaged):
		return empty, fmt.Errorf("%w; delete it and run agentcli init or setup again", err)
	case err != nil:
		return empty, err
	}
	return in, nil
}

func (in Installation) path() string { return filepath.Join(in.stateDir, "installation.json") }

func (in Installation) save() error { return state.Write(in.path(), installationVersion, in) }

// GuardOnly reports whether Rule Guard is all that is installed.
func (in Installation) GuardOnly() bool {
	return len(in.Workspaces)+len(in.Sites) > 0 &&
		!slices.ContainsFunc(in.Sites, func(s Site) bool { return s.Gate }) &&
		!slices.ContainsFunc(in.Workspaces, func(w Workspace) bool { return w.Skill })
}

// Everywhere reports whether init has installed any host's hooks.
func (in Installation) Everywhere() bool {
	return slices.ContainsFunc(in.Sites, func(s Site) bool { return s.Everywhere })
}

// AnswersPrompts reports whether an approval on the phone also answers that host's own prompt.
func (in Installation) AnswersPrompts(hostName string) bool {
	return slices.ContainsFunc(in.Sites, func(s Site) bool { return s.Host == hostName && s.AnswersPrompts })
}

// Earlier returns the workspaces that are still as the first release set them up.
func (in Installation) Earlier() (dirs []string) {
	for _, w := range in.Workspaces {
		if w.Earlier && w.exists() {
			dirs = append(dirs, w.Dir)
		}
	}
	return dirs
}

func (in Installation) workspace(dir string) Workspace {
	for _, w := range in.Workspaces {
		if w.Dir == dir {
			return w
		}
	}
	return Workspace{Dir: dir}
}

// setWorkspace records w, or forgets it when nothing is installed there.
func (in *Installation) setWorkspace(w Workspace) {
	in.Workspaces = slices.DeleteFunc(slices.Clone(in.Workspaces), func(old Workspace) bool { return old.Dir == w.Dir })
	if w.Skill || len(w.Hosts) > 0 {
		in.Workspaces = append(in.Workspaces, w)
	}
	slices.SortFunc(in.Workspaces, func(a, b Workspace) int { return cmp.Compare(a.Dir, b.Dir) })
}

func (in Installation) sitesOf(hostName string) []Site {
	return slices.DeleteFunc(slices.Clone(in.Sites), func(s Site) bool { return s.Host != hostName })
}

// setSite records s, or forgets it when it has nothing installed.
func (in *Installation) setSite(s Site) {
	in.Sites = slices.DeleteFunc(slices.Clone(in.Sites), func(old Site) bool {
		return old.Host == s.Host && old.Dir == s.Dir
	})
	if s.Gate || s.Markdown {
		in.Sites = append(in.Sites, s)
	}
	slices.SortFunc(in.Sites, func(a, b Site) int {
		return cmp.Or(cmp.Compare(a.Host, b.Host), cmp.Compare(a.Dir, b.Dir))
	})
}

// locate returns the site that the host would use if it were started from
// here, which may have nothing installed yet. A service stays where it was found.
func (in Installation) locate(h host.Installer) Site {
	place := h.Locate(in.home, os.Getenv)
	if dir, err := filepath.Abs(place.Dir); err == nil {
		place.Dir = dir
	}
	for _, s := range in.sitesOf(h.Name()) {
		if s.Dir == place.Dir || isService(h) {
			return s
		}
	}
	return Site{Host: h.Name(), Place: place}
}

// describe returns s as its host is told of it.
func (in Installation) describe(h host.Installer, s Site) host.Site {
	args := []string{"hook", s.Host, "--via", "user"}
	if !in.coversAll(h, s) {
		args = append(args, "--"+host.InWorkspacesFlag)
	}
	return host.Site{
		Place: s.Place, Home: in.home, State: in.stateDir,
		Binary: in.Binary, Args: args, Gate: s.Gate, Markdown: s.Markdown,
	}
}

// coversAll reports whether a site's hooks hold in every folder. The home folder as a workspace asks for that too.
func (in Installation) coversAll(h host.Installer, s Site) bool {
	return s.Everywhere || isService(h) || in.workspace(in.home).has(s.Host)
}

func isService(h host.Installer) bool {
	_, ok := h.(host.Service)
	return ok
}

// installer returns the host of that name.
func installer(name string) (host.Installer, error) {
	h, err := all.Lookup(name)
	if err != nil {
		return nil, err
	}
	installer, ok := h.(host.Installer)
	if !ok {
		return nil, fmt.Errorf("agentcli cannot install itself into %s", name)
	}
	return installer, nil
}

// hosts yields each host that has a site, with the site. One that a later release added is passed over.
func (in Installation) hosts(yield func(host.Installer, Site) bool) {
	for _, s := range in.Sites {
		if h, err := installer(s.Host); err == nil && !yield(h, s) {
			return
		}
	}
}

// Expand replaces a leading ~ in path with the home folder.
func (in Installation) Expand(path string) string { return host.Expand(in.home, path) }

// Abbreviate is the reverse of Expand.
func (in Installation) Abbreviate(path string) string {
	if rest, ok := strings.CutPrefix(path, in.home+"/"); ok {
		return "~/" + rest
	}
	return path
}
