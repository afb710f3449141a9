// Package plan collects changes to files before any is made, so that they can be
// shown first, and so that a file that cannot be understood stops them with
// nothing half done. It remembers what it had to make, and takes away only that.
package plan

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Footprint is what plans have added around their own text. It is kept from one plan to the next.
type Footprint struct {
	// Created lists the files and folders that had to be made, which alone may be deleted.
	Created []string `json:"created,omitempty"`
	// Filled lists the JSON containers that were there but empty, each as a file and then keys.
	Filled [][]string `json:"filled,omitempty"`
}

// Plan is a list of changes. Each one sees those before it.
type Plan struct {
	footprint *Footprint
	steps     []step
	seen      []string // every path that was planned for, changed or not
	err       error
}

type step struct {
	File
	action Action
}

// Action is what becomes of a file.
type Action int

// The actions.
const (
	Create Action = iota
	Update
	Remove
)

// Change is one file that a plan would change.
type Change struct {
	Action Action
	Path   string
	Text   []byte // what it will hold
}

// New starts a plan, which adds to footprint as it grows.
func New(footprint *Footprint) *Plan { return &Plan{footprint: footprint} }

// Fail stops the plan from being applied, unless err is nil.
func (p *Plan) Fail(err error) { p.err = errors.Join(p.err, err) }

// Err returns why the plan cannot be applied.
func (p *Plan) Err() error { return p.err }

// Changes returns what Apply would do, in order.
func (p *Plan) Changes() []Change {
	var changes []Change
	for _, s := range p.steps {
		changes = append(changes, Change{s.action, s.Path, s.Text})
	}
	return changes
}

// Created reports whether the file is there only because a plan made it.
func (p *Plan) Created(path string) bool { return slices.Contains(p.footprint.Created, path) }

// Read returns what a file will hold, which is nil if it will be missing.
func (p *Plan) Read(path string) ([]byte, error) {
	if i := p.find(resolve(path)); i >= 0 {
		return p.steps[i].Text, nil
	}
	return ReadFile(path)
}

// Write puts files of our own in place.
func (p *Plan) Write(files ...File) {
	for _, f := range files {
		if f.current() {
			p.forget(f.Path)
		} else {
			p.Replace(f)
		}
	}
}

// Replace puts a file in the place of whatever is there, even a link to an equal one.
func (p *Plan) Replace(f File) {
	p.forget(f.Path)
	p.noteCreated(filepath.Dir(f.Path))
	p.put(f)
}

// Delete takes away files of our own.
func (p *Plan) Delete(files ...File) {
	for _, f := range files {
		p.forget(f.Path)
		if Exists(f.Path) {
			p.steps = append(p.steps, step{File{Path: f.Path}, Remove})
		}
	}
}

// Edit changes a file of the user's, keeping its mode, its owner and any link to it. The
// mode given is for a new file. One that a plan made goes when nothing is left in it.
func (p *Plan) Edit(path string, mode fs.FileMode, change func(old []byte) ([]byte, error)) {
	text, err := p.Read(path)
	if err == nil {
		text, err = change(text)
	}
	if err != nil {
		p.Fail(fmt.Errorf("%s: %w", path, err))
		return
	}
	target := resolve(path)
	p.forget(target)
	onDisk, _ := ReadFile(path) // Read has reported any error.
	info, missing := os.Stat(path)
	if missing == nil {
		mode = info.Mode().Perm()
	}
	switch {
	case p.Created(path) && isBlank(bytes.TrimPrefix(text, []byte("{}"))):
		p.Delete(File{Path: path})
	case bytes.Equal(text, onDisk):
	case missing != nil && Exists(path):
		p.Fail(fmt.Errorf("%s is a link to nothing: correct or remove it", path))
	default:
		p.noteCreated(path)
		p.put(File{Path: target, Text: text, Mode: mode, replaces: info})
	}
}

func (p *Plan) find(path string) int {
	return slices.IndexFunc(p.steps, func(s step) bool { return s.Path == path })
}

// forget drops an earlier step for path, which a new one is about to replace.
func (p *Plan) forget(path string) {
	p.seen = append(p.seen, path)
	if i := p.find(path); i >= 0 {
		p.steps = slices.Delete(p.steps, i, i+1)
	}
}

func (p *Plan) put(f File) {
	action := Create
	if Exists(f.Path) {
		action = Update
	}
	p.steps = append(p.steps, step{f, action})
}

// noteCreated records path, and the folders above it, if they do not exist yet.
func (p *Plan) noteCreated(path string) {
	for ; !Exists(path) && path != filepath.Dir(path); path = filepath.Dir(path) {
		if !p.Created(path) {
			p.footprint.Created = append(p.footprint.Created, path)
		}
	}
}

// Apply makes the changes, and returns those that it made. It also clears away
// what a plan for the same files left when it was killed. Two must not run at once.
func (p *Plan) Apply() ([]Change, error) {
	if p.err != nil {
		return nil, p.err
	}
	changes := p.Changes()
	for i, s := range p.steps {
		if err := s.apply(); err != nil {
			return changes[:i], err
		}
	}
	for _, path := range p.seen {
		_ = os.Remove(draftOf(path)) // There is seldom one.
	}
	for _, path := range p.seen {
		for dir := filepath.Dir(path); p.Created(dir); dir = filepath.Dir(dir) {
			_ = os.Remove(dir) // It fails, as it should, while the folder holds anything.
		}
	}
	p.footprint.Created = slices.DeleteFunc(p.footprint.Created, func(path string) bool { return !Exists(path) })
	return changes, nil
}

func (s step) apply() error {
	if s.action == Remove {
		return os.Remove(s.Path)
	}
	return s.write()
}
