package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/json5"
)

// plan collects every change before any is made, so that a file that setup
// cannot understand stops it with nothing half done.
type plan struct {
	in      *Installation
	writes  []ownFile
	deletes []string
	restart []string
	err     error
}

func (p *plan) size() int { return len(p.writes) + len(p.deletes) }

// restartIfChanged notes the host if the plan has grown past that size.
func (p *plan) restartIfChanged(hostName string, size int) {
	if p.size() > size {
		p.restart = append(p.restart, hostName)
	}
}

func (p *plan) write(files ...ownFile) {
	for _, f := range files {
		if !f.current() {
			p.writes = append(p.writes, f)
			p.noteCreated(filepath.Dir(f.path))
		}
	}
}

func (p *plan) delete(files ...ownFile) {
	for _, f := range files {
		if exists(f.path) {
			p.deletes = append(p.deletes, f.path)
		}
	}
}

// noteCreated records path, and the folders above it, if they do not exist yet.
func (p *plan) noteCreated(path string) {
	for ; !exists(path) && path != filepath.Dir(path); path = filepath.Dir(path) {
		if !slices.Contains(p.in.Created, path) {
			p.in.Created = append(p.in.Created, path)
		}
	}
}

// edit changes a file of the user's, keeping its mode and any link to it. A
// file that setup made is deleted when nothing is left in it.
func (p *plan) edit(path string, mode fs.FileMode, change func([]byte) ([]byte, error)) {
	old, err := readUserFile(path)
	target := path
	if err == nil && exists(path) {
		target, err = filepath.EvalSymlinks(path)
	}
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	var text []byte
	if err == nil {
		text, err = change(old)
	}
	switch {
	case err != nil:
		p.err = errors.Join(p.err, fmt.Errorf("%s: %w", path, err))
	case bytes.Equal(text, old):
	case slices.Contains(p.in.Created, path) && isBlank(bytes.TrimPrefix(text, []byte("{}"))):
		p.deletes = append(p.deletes, path)
	default:
		p.noteCreated(path)
		p.writes = append(p.writes, ownFile{path: target, text: text, mode: mode})
	}
}

func (p *plan) editBlock(path, body string) {
	p.edit(path, 0o644, func(old []byte) ([]byte, error) {
		text, err := withBlock(string(old), body)
		return []byte(text), err
	})
}

func (p *plan) editSettings(path string, mode fs.FileMode, change func(*json5.Document)) {
	p.edit(path, mode, func(old []byte) ([]byte, error) {
		start := old
		if isBlank(old) {
			start = []byte("{}\n")
		}
		doc := json5.Edit(start)
		change(doc)
		text, err := doc.Bytes()
		if bytes.Equal(text, start) {
			return old, err
		}
		return text, err
	})
}

// apply makes the changes, and records w as the state of its workspace.
func (p *plan) apply(w Workspace) (Outcome, error) {
	done := Outcome{Restart: p.restart, Skill: w.Skill}
	if p.err != nil {
		return Outcome{}, fmt.Errorf("nothing was changed; correct this and try again:\n%w", p.err)
	}
	for _, f := range p.writes {
		if err := writeFile(f.path, f.text, f.mode); err != nil {
			return done, err
		}
		done.Changes = append(done.Changes, "wrote "+p.in.abbreviate(f.path))
	}
	for _, path := range p.deletes {
		if err := os.Remove(path); err != nil {
			return done, err
		}
		done.Changes = append(done.Changes, "removed "+p.in.abbreviate(path))
		for dir := filepath.Dir(path); slices.Contains(p.in.Created, dir); dir = filepath.Dir(dir) {
			_ = os.Remove(dir) // it fails, as it should, while the folder holds anything
		}
	}
	p.in.setWorkspace(w)
	p.in.Created = slices.DeleteFunc(p.in.Created, func(path string) bool { return !exists(path) })
	return done, p.in.save(p.size() > 0)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
