// Package disk answers the rules' questions about this machine's files, each
// within a bound.
package disk

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/machine"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/repo"
)

const (
	maxMatches = 5000
	// maxWalked is how many entries one walk looks at.
	maxWalked = 50_000
	// maxRecoverable is how many files a deletion may have, made ones included, and be looked into.
	maxRecoverable = 1000
	gitLimit       = 5 * time.Second
)

// Disk implements rule.Disk. It remembers what git said, so it serves one judgement.
type Disk struct {
	// Made, if set, reports whether the conversation made a file.
	Made func(path string, info fs.FileInfo) bool
	// Links, if set, is what has been seen of links so far.
	Links *machine.Links

	tracked map[repo.Repo][]string
}

// Resolve implements rule.Disk.
func (d *Disk) Resolve(path string) string { return d.Links.Resolve(path) }

// Root implements rule.Disk.
func (*Disk) Root(dir string) string { return string(repo.Find(dir)) }

// Glob implements rule.Disk.
func (*Disk) Glob(dir string, pattern []string) ([]string, bool) {
	matches := []string{dir}
	for _, part := range pattern {
		var deeper []string
		for _, parent := range matches {
			names, err := matching(parent, part)
			if err != nil || len(deeper)+len(names) > maxMatches {
				return nil, false
			}
			for _, name := range names {
				deeper = append(deeper, filepath.Join(parent, name))
			}
		}
		matches = deeper
	}
	return matches, true
}

// matching returns the names in a folder that one element of a pattern stands for. As in
// a shell, a wildcard does not match a leading dot. What cannot be listed has no matches.
func matching(dir, part string) (names []string, _ error) {
	if !strings.ContainsAny(part, "*?[") {
		if _, err := os.Lstat(filepath.Join(dir, part)); err == nil {
			names = append(names, part)
		}
		return names, nil
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name := entry.Name()
		matches, err := filepath.Match(strings.ReplaceAll(part, "[!", "[^"), name)
		if err != nil {
			return nil, err
		}
		if name == part || matches && (name[0] != '.' || part[0] != '*' && part[0] != '?') {
			names = append(names, name)
		}
	}
	return names, nil
}

// Find implements rule.Disk.
func (*Disk) Find(dir string, match func(string) bool) (found string, sure bool) {
	left := maxWalked
	// What cannot be listed here cannot be by the call either.
	_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		if left--; path != dir && match(path) {
			found = path
		}
		if found != "" || left == 0 {
			return fs.SkipAll
		}
		return nil
	})
	return found, found != "" || left > 0
}

// Tracked implements rule.Disk.
func (d *Disk) Tracked(path string) bool {
	r := repo.Find(path)
	if r == "" {
		return false
	}
	ctx, cancel := context.WithTimeout(context.Background(), gitLimit)
	defer cancel()
	if strings.ContainsAny(strings.TrimPrefix(path, string(r)), "*?[") {
		if matches, err := r.Tracked(ctx, path); err != nil || len(matches) > 0 {
			return true
		}
	}
	all, known := d.tracked[r]
	if !known {
		var err error
		if all, err = r.Tracked(ctx, ""); err != nil {
			return true
		}
		for i := range all {
			all[i] = strings.ToLower(all[i]) + "/" // macOS ignores case.
		}
		slices.Sort(all)
		if d.tracked == nil {
			d.tracked = map[repo.Repo][]string{}
		}
		d.tracked[r] = all
	}
	path = strings.ToLower(path) + "/"
	i, _ := slices.BinarySearch(all, path)
	return i < len(all) && strings.HasPrefix(all[i], path)
}

// Recoverable implements rule.Disk. A path that is not there is not recoverable:
// the call may put something there first.
func (d *Disk) Recoverable(path string) (committed int, ok bool) {
	if slices.Contains(strings.Split(strings.ToLower(path), "/"), ".git") {
		return 0, false
	}
	errLost := errors.New("something would be lost")
	var ids map[string]string
	seen := 0
	err := filepath.WalkDir(path, func(file string, entry fs.DirEntry, err error) error {
		if seen++; err != nil || seen > maxRecoverable || strings.EqualFold(entry.Name(), ".git") {
			return errLost
		}
		info, err := os.Lstat(file)
		if err != nil || entry.IsDir() || d.Made != nil && d.Made(file, info) {
			return err
		}
		if ids == nil {
			ids = committedAt(path)
		}
		if committed++; ids[file] == "" || !repo.Unchanged(file, info, ids[file]) {
			return errLost
		}
		return nil
	})
	return committed, err == nil
}

func committedAt(path string) map[string]string {
	r := repo.Find(filepath.Dir(path))
	if r == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), gitLimit)
	defer cancel()
	ids, _ := r.Committed(ctx, path) // What git does not list is not recoverable.
	return ids
}
