package install

import (
	"bytes"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/harden"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/plan"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/plainfile"
)

// File is a protected file or folder. It need not exist: making it is a change.
type File struct {
	Name   string // for the owner: the path, with ~ for the home folder
	Path   string
	Folder bool
	// Instructions marks a file such as AGENTS.md, of which the owner may choose to guard only our section.
	Instructions bool

	part func([]byte) (map[string]any, error) // of a settings file that we share with the user
}

// Protected returns what the gate guards and the heartbeat hashes: all that was
// installed, in every workspace, and in this one too unless it is "". It reads
// little, so it suits every tool call.
func Protected(in Installation, workspace string) []File {
	var files []File
	listed := map[string]bool{"": true}
	add := func(f File) {
		if !listed[f.Path] {
			listed[f.Path], f.Name = true, in.Abbreviate(f.Path)
			files = append(files, f)
		}
	}
	addHost := func(h host.Installer, s Site, project string) {
		for _, f := range h.Files(in.describe(h, s), project) {
			add(File{Path: f.Path, Folder: f.Folder, part: f.Part})
		}
	}
	present := slices.DeleteFunc(slices.Clone(in.Workspaces), func(w Workspace) bool { return !w.exists() })
	for _, w := range append(present, Workspace{Dir: workspace, Skill: workspace != ""}) {
		if w.Skill {
			for _, name := range []string{"AGENTS.md", "CLAUDE.md", "HEARTBEAT.md"} {
				add(File{Path: filepath.Join(w.Dir, name), Instructions: true})
			}
			add(File{Path: SkillDir(w.Dir), Folder: true})
		}
		for h := range w.hosts {
			site := in.locate(h)
			addHost(h, site, w.Dir)
			if len(in.sitesOf(h.Name())) == 0 {
				addHost(h, site, "")
			}
		}
	}
	for h, s := range in.hosts {
		addHost(h, s, "")
	}
	add(File{Path: in.RulesPath()})
	add(File{Path: in.GuardSettings().RulesPath})
	if plan.Exists(harden.Dir) {
		add(File{Path: harden.Dir, Folder: true})
	}
	if in.Binary == "" {
		in.Binary, _ = os.Executable() // With no path there is nothing to guard.
	}
	add(File{Path: in.Binary})
	return files
}

// Shared reports whether f is a file of settings, of which only a part is ours.
func (f File) Shared() bool { return f.part != nil }

// Walk returns f itself, or the files now in the folder f. It leaves out the
// skill's active-rules.json, which changes with the owner's policy.
func (f File) Walk() []File {
	if !f.Folder {
		return []File{f}
	}
	var files []File
	// What cannot be listed is returned as a file, so that Open reports it.
	_ = fs.WalkDir(os.DirFS(f.Path), ".", func(name string, entry fs.DirEntry, err error) error {
		if (err != nil || !entry.IsDir()) && name != activeRules {
			files = append(files, File{Name: filepath.Join(f.Name, name), Path: filepath.Join(f.Path, name)})
		}
		return nil
	})
	return files
}

// Open returns the bytes to hash. Of a host's settings they are only our part,
// in a canonical form, so that the user's other settings raise no alert. The
// error is fs.ErrNotExist for a missing file, or settings with no part of ours.
func (f File) Open() (io.ReadCloser, error) {
	if f.part == nil {
		return plainfile.Open(f.Path)
	}
	text, err := plan.ReadFile(f.Path)
	if err != nil {
		return nil, err
	}
	part, err := f.part(text)
	if err != nil {
		return nil, err
	}
	if len(part) == 0 {
		return nil, fs.ErrNotExist
	}
	data, err := json.Marshal(part)
	return io.NopCloser(bytes.NewReader(data)), err
}
