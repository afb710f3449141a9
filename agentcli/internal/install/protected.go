package install

import (
	"bytes"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/json5"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/plainfile"
)

// File is a protected file or folder. It need not exist: making it is a change.
type File struct {
	Name   string // for the owner: the path, with ~ for the home folder
	Path   string
	Folder bool

	part func(json5.Value) map[string]any // of a settings file that we share with the user
}

// Protected returns what the gate guards and the heartbeat hashes: all that
// setup installed, in every workspace, and in this one too unless it is "".
// It reads only OpenClaw's configuration, so it suits every tool call.
func Protected(in Installation, workspace string) []File {
	var files []File
	add := func(f File) {
		if f.Path != "" && !slices.ContainsFunc(files, func(g File) bool { return g.Path == f.Path }) {
			f.Name = in.abbreviate(f.Path)
			files = append(files, f)
		}
	}
	for _, w := range slices.Concat(in.Workspaces, []Workspace{{Dir: workspace, Skill: workspace != ""}}) {
		if w.Skill {
			add(File{Path: filepath.Join(w.Dir, "AGENTS.md")})
			add(File{Path: filepath.Join(w.Dir, "HEARTBEAT.md")})
			add(File{Path: SkillDir(w.Dir), Folder: true})
		}
		if w.ClaudeCode {
			for _, path := range in.claudeSettings(w.Dir) {
				add(File{Path: path, part: claudePart})
			}
		}
	}
	for _, id := range in.OpenClaw.Plugins {
		add(File{Path: in.OpenClaw.pluginDir(id), Folder: true})
		add(File{Path: in.OpenClaw.Config, part: openClawPart})
	}
	add(File{Path: in.GuardSettings().RulesPath})
	if in.Binary == "" {
		in.Binary, _ = os.Executable() // with no path there is nothing to guard
	}
	add(File{Path: in.Binary})
	return files
}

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
	settings, err := readSettings(f.Path)
	if err != nil {
		return nil, err
	}
	part := f.part(settings)
	if len(part) == 0 {
		return nil, fs.ErrNotExist
	}
	data, err := json.Marshal(part)
	return io.NopCloser(bytes.NewReader(data)), err
}
