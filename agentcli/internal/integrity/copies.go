package integrity

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/plan"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/plainfile"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
)

const (
	copiesVersion = 1
	indexName     = "index.json"
	// These bound the copies, whatever is done to the files. A whole installation has about 25 files.
	maxCopyMiB     = 1
	maxVersions    = 20
	maxCopiedFiles = 500
)

// Copies is a folder with earlier versions of the protected files, so that a
// change can be undone. The phone's hashes, not these, say whether it was.
type Copies string

// version is what a path held from a heartbeat on.
type version struct {
	Since int64 `json:"since"`
	// Copy names the copy, or is one of the values below.
	Copy string      `json:"copy"`
	Mode fs.FileMode `json:"mode,omitempty"`
	// Link is where the path led, if it was a link. Copy is then of what was there.
	Link string `json:"link,omitempty"`
}

func (v version) same(other version) bool { return v.Copy == other.Copy && v.Link == other.Link }

const (
	absent   = "absent"
	uncopied = "uncopied" // too large, or not a plain file
	folder   = "folder"
)

// index lists each path's versions, oldest first.
type index map[string][]version

func (c Copies) path(name string) string { return filepath.Join(string(c), filepath.Base(name)) }

func (c Copies) load() (index, error) {
	versions := index{}
	err := state.Read(c.path(indexName), copiesVersion, &versions)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, state.ErrDamaged) || versions == nil {
		return index{}, nil
	}
	return versions, err
}

// Keep copies the files that differ from their last version. Settings that are shared with the user are left out.
func (c Copies) Keep(protected []install.File, sequence int64) error {
	old, err := c.load()
	if err != nil {
		return err
	}
	next, changed := index{}, false
	for _, path := range watched(protected, old) {
		now, err := c.copy(path, sequence)
		if err != nil {
			return err
		}
		now.Link, _ = os.Readlink(path) // Most are no link.
		versions := old[path]
		if in := old[folderOf(path, protected)]; len(versions) == 0 && len(in) > 0 {
			versions = []version{{Since: in[0].Since, Copy: absent}}
		}
		if len(versions) == 0 || !versions[len(versions)-1].same(now) {
			versions, changed = append(versions, now), true
		}
		next[path] = versions[max(0, len(versions)-maxVersions):]
	}
	if !changed && len(next) == len(old) {
		return nil
	}
	if err := state.Write(c.path(indexName), copiesVersion, next); err != nil {
		return err
	}
	return c.prune(next)
}

// watched returns the paths that are protected whole, with those that a protected folder once held.
func watched(protected []install.File, old index) (paths []string) {
	var inFolders []string
	for _, root := range protected {
		if root.Shared() {
			continue
		}
		paths = append(paths, root.Path)
		for _, f := range root.Walk() {
			if f.Path != root.Path && len(old[f.Path]) == 0 {
				inFolders = append(inFolders, f.Path)
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(old)) {
		if folderOf(path, protected) != "" {
			paths = append(paths, path)
		}
	}
	paths = append(paths, inFolders...)
	return paths[:min(len(paths), maxCopiedFiles)]
}

// folderOf returns the protected folder that holds path, or "".
func folderOf(path string, protected []install.File) string {
	for _, f := range protected {
		if f.Folder && strings.HasPrefix(path, f.Path+"/") {
			return f.Path
		}
	}
	return ""
}

func (c Copies) copy(path string, sequence int64) (version, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return version{Since: sequence, Copy: absent}, nil
	case err == nil && info.IsDir():
		return version{Since: sequence, Copy: folder}, nil
	case err != nil || info.Size() > maxCopyMiB<<20:
		return version{Since: sequence, Copy: uncopied}, nil
	}
	text, unreadable := plainfile.Read(path, maxCopyMiB)
	if unreadable != nil {
		return version{Since: sequence, Copy: uncopied}, nil
	}
	now := version{Since: sequence, Copy: hexHash(text), Mode: info.Mode().Perm()}
	if plan.Exists(c.path(now.Copy)) {
		return now, nil
	}
	return now, state.WriteFile(c.path(now.Copy), text)
}

func hexHash(text []byte) string {
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:])
}

func (c Copies) prune(versions index) error {
	needed := map[string]bool{indexName: true}
	for _, list := range versions {
		for _, v := range list {
			needed[v.Copy] = true
		}
	}
	entries, err := os.ReadDir(string(c))
	for _, entry := range entries {
		if !needed[entry.Name()] {
			err = errors.Join(err, os.Remove(c.path(entry.Name())))
		}
	}
	return err
}

// Restoration is a way back to an earlier state of the files.
type Restoration struct {
	Files *plan.Plan
	// Lost lists the files that have changed since, and cannot be put back.
	Lost []string
	// Now is the sequence of the present state, to which one can return.
	Now int64
}

// Restore plans to put the files back as they were at a sequence, or with 0
// before their last change. Call Keep first. A file that was not yet protected then stays.
func (c Copies) Restore(sequence int64) (Restoration, error) {
	versions, err := c.load()
	r := Restoration{Files: plan.New(new(plan.Footprint))}
	var lastChange int64
	for _, list := range versions {
		for i, v := range list {
			if r.Now = max(r.Now, v.Since); i > 0 {
				lastChange = max(lastChange, v.Since)
			}
		}
	}
	sequence = cmp.Or(sequence, lastChange-1)
	for _, path := range slices.Sorted(maps.Keys(versions)) {
		list := versions[path]
		then := slices.IndexFunc(list, func(v version) bool { return v.Since > sequence }) - 1
		switch {
		case then == -1 && len(list) == maxVersions:
			r.Lost = append(r.Lost, path)
		case then < 0, list[then].same(list[len(list)-1]), list[then].Copy == folder:
		case !c.putBack(r.Files, path, list[then], list[len(list)-1]):
			r.Lost = append(r.Lost, path)
		}
	}
	return r, errors.Join(err, r.Files.Err())
}

// putBack reports whether it can. It never destroys what has no copy, and never
// writes through a link that was not there then.
func (c Copies) putBack(p *plan.Plan, path string, then, now version) bool {
	relinked := then.Link != now.Link
	if (now.Copy == uncopied || now.Copy == folder) && (now.Link == "" || !relinked) {
		return false
	}
	if relinked && then.Link != "" {
		p.Write(plan.File{Path: path, Text: []byte(then.Link), Mode: fs.ModeSymlink})
		return leadsTo(p, path, then)
	}
	if then.Copy == absent {
		p.Delete(plan.File{Path: path})
		return true
	}
	text, err := plainfile.Read(c.path(then.Copy), maxCopyMiB)
	if err != nil || hexHash(text) != then.Copy {
		return false
	}
	if now.Copy == absent || relinked {
		p.Replace(plan.File{Path: path, Text: text, Mode: then.Mode.Perm()})
	} else {
		p.Edit(path, then.Mode.Perm(), func([]byte) ([]byte, error) { return text, nil })
	}
	return true
}

// leadsTo reports whether a link that is put back at path will find what it did.
func leadsTo(p *plan.Plan, path string, then version) bool {
	text, err := p.Read(host.From(filepath.Dir(path), then.Link))
	return err == nil && (hexHash(text) == then.Copy || text == nil && then.Copy == absent)
}
