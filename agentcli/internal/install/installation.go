// Package install plans, applies and undoes the changes to files that put the
// gate into a host, and keeps the record of what was installed.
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

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/claudecode"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/openclaw"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
)

// The hosts that can be installed into.
const (
	OpenClaw   = openclaw.Name
	ClaudeCode = claudecode.Name
)

const installationVersion = 1

// activeRules is the file in the skill's folder that lists the directives.
const activeRules = "active-rules.json"

// Installation is the record of what setup has put on this machine. The hooks
// find the protected files by it, and doctor knows by it what should be there.
type Installation struct {
	Binary     string      `json:"binary,omitempty"` // the agentcli that hooks and scripts run
	Workspaces []Workspace `json:"workspaces,omitempty"`
	OpenClaw   Gateway     `json:"openclaw,omitzero"`
	// Created lists the files and folders that setup had to make, which alone it may delete.
	Created []string `json:"created,omitempty"`

	home, stateDir string
}

// Workspace is a folder that setup has written into.
type Workspace struct {
	Dir        string `json:"dir"`
	Skill      bool   `json:"skill,omitempty"` // false when it has Rule Guard only
	ClaudeCode bool   `json:"claudeCode,omitempty"`
}

// Gateway is an OpenClaw installation, and our plugins in it.
type Gateway struct {
	Dir     string   `json:"dir"`
	Config  string   `json:"config"`
	Plugins []string `json:"plugins"`
	// Workspace is the one that was set up with the plugins, and is removed with them.
	Workspace string `json:"workspace,omitempty"`
}

// Load reads the record in stateDir. It is empty when setup has never run.
func Load(home, stateDir string) (Installation, error) {
	empty := Installation{home: home, stateDir: stateDir}
	in := empty
	switch err := state.Read(in.path(), installationVersion, &in); {
	case errors.Is(err, fs.ErrNotExist):
		return empty, nil
	case errors.Is(err, state.ErrDamaged):
		return empty, fmt.Errorf("%w; delete it and run agentcli setup again", err)
	case err != nil:
		return empty, err
	}
	return in, nil
}

func (in Installation) path() string { return filepath.Join(in.stateDir, "installation.json") }

// save rewrites even an equal record when files have changed, because its time
// makes a heartbeat due.
func (in Installation) save(filesChanged bool) error {
	if saved, err := Load(in.home, in.stateDir); err == nil && sameJSON(saved, in) && !filesChanged {
		return nil
	}
	return state.Write(in.path(), installationVersion, in)
}

// GuardOnly reports whether Rule Guard is all that is installed.
func (in Installation) GuardOnly() bool {
	return len(in.Workspaces)+len(in.OpenClaw.Plugins) > 0 && !slices.ContainsFunc(in.Workspaces, func(w Workspace) bool { return w.Skill })
}

// Gates reports whether a host that sends prompt events from dir also sends its
// tool calls. Only Claude Code with Rule Guard alone does not.
func (in Installation) Gates(hostName, dir string) bool {
	gates, found := false, false
	for _, w := range in.Workspaces {
		if rel, err := filepath.Rel(w.Dir, dir); w.ClaudeCode && err == nil && filepath.IsLocal(rel) {
			gates, found = gates || w.Skill, true
		}
	}
	return hostName != ClaudeCode || gates || !found && !in.GuardOnly()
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
	if w.Skill || w.ClaudeCode {
		in.Workspaces = append(in.Workspaces, w)
	}
	slices.SortFunc(in.Workspaces, func(a, b Workspace) int { return cmp.Compare(a.Dir, b.Dir) })
}

// SkillDir returns the skill's folder in a workspace.
func SkillDir(workspace string) string {
	return filepath.Join(workspace, "skills", "agent-constitution")
}

// gateway returns the OpenClaw that setup used, or else the one that OpenClaw's
// own environment variables name.
func (in Installation) gateway() Gateway {
	if in.OpenClaw.Dir != "" {
		return in.OpenClaw
	}
	name := ".openclaw"
	if profile := os.Getenv("OPENCLAW_PROFILE"); profile != "" && profile != "default" {
		name += "-" + profile
	}
	home := cmp.Or(in.Expand(os.Getenv("OPENCLAW_HOME")), in.home)
	dir := cmp.Or(in.Expand(os.Getenv("OPENCLAW_STATE_DIR")), filepath.Join(home, name))
	return Gateway{Dir: dir, Config: cmp.Or(in.Expand(os.Getenv("OPENCLAW_CONFIG_PATH")), filepath.Join(dir, "openclaw.json"))}
}

func (g Gateway) pluginDir(id string) string { return filepath.Join(g.Dir, "extensions", id) }

// Expand replaces a leading ~ in path with the home folder.
func (in Installation) Expand(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return filepath.Join(in.home, path[1:])
	}
	return path
}

// abbreviate is the reverse of Expand.
func (in Installation) abbreviate(path string) string {
	if rest, ok := strings.CutPrefix(path, in.home+"/"); ok {
		return "~/" + rest
	}
	return path
}
