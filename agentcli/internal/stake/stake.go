// Package stake says what a held call would destroy, from a brief look at the disk and at git.
package stake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/repo"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/toolcall"
)

// limit is the longest that a card waits for its look.
const limit = 200 * time.Millisecond

const unknown = "Could not tell what is at stake"

// Look returns a sentence for the files that the holds delete, and one for each
// branch that they rewrite. It returns nothing for other effects.
func Look(ctx context.Context, call toolcall.Examined, holds []rule.Hold, disk rule.Disk) []string {
	var deleted []effect.Target
	var rewrites []effect.Finding
	for _, h := range holds {
		switch h.Finding.Effect {
		case effect.Delete:
			deleted = append(deleted, taken(call, h.Targets)...)
		case effect.GitPush, effect.ForcePush:
			rewrites = slices.DeleteFunc(slices.Clone(call.Findings), func(f effect.Finding) bool {
				return f.Effect != effect.ForcePush
			})
		}
	}
	if len(deleted)+len(rewrites) == 0 {
		return nil
	}
	// The walk gives up first, so that what it counted can still be said.
	walking, cancel := context.WithTimeout(ctx, limit*3/4)
	defer cancel()
	done := make(chan []string, 1)
	go func() {
		var stakes []string
		for _, f := range rewrites {
			stakes = append(stakes, overwritten(walking, f, call.Command)...)
		}
		if len(deleted) > 0 {
			stakes = append(stakes, files(walking, deleted, disk))
		}
		done <- stakes
	}()
	select {
	case stakes := <-done:
		return stakes
	case <-time.After(limit):
		return []string{unknown + " in time"}
	}
}

// taken returns the paths among a deletion's targets. A folder that stays, as under
// git clean, loses only some of its files, and which is not known.
func taken(call toolcall.Examined, targets []effect.Target) (paths []effect.Target) {
	for _, t := range targets {
		if t.Kind != effect.Path {
			continue
		}
		goes := func(f effect.Finding) bool { return f.Gone && f.Search == nil && slices.Contains(f.Targets, t) }
		if info, err := os.Stat(t.Value); err == nil && info.IsDir() && !slices.ContainsFunc(call.Accesses, goes) {
			t.Known = false
		}
		paths = append(paths, t)
	}
	return paths
}

// A tally is what a deletion would take.
type tally struct {
	sizes map[string]int64
	// partial says that there may be more.
	partial bool
}

func files(ctx context.Context, targets []effect.Target, disk rule.Disk) string {
	t := tally{sizes: map[string]int64{}}
	for _, target := range targets {
		places, known := rule.Places(target, disk)
		t.partial = t.partial || !known || strings.Contains(target.Value, "**")
		for _, place := range places {
			// Deleting a link takes nothing that it leads to.
			info, err := os.Lstat(target.Value)
			if err != nil || info.Mode()&fs.ModeSymlink == 0 || place == places[len(places)-1] {
				t.walk(ctx, place)
			}
		}
	}
	switch {
	case len(t.sizes) == 0 && t.partial:
		return unknown
	case len(t.sizes) == 0:
		return "No file is there now"
	}
	var total int64
	for _, size := range t.sizes {
		total += size
	}
	text := fmt.Sprintf("%s, %s", count(len(t.sizes), "file"), bytes(total))
	if t.partial {
		return "At least " + text + "; could not count the rest"
	}
	return text + "; " + t.outsideGit(ctx)
}

func (t *tally) walk(ctx context.Context, root string) {
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if ctx.Err() != nil {
			t.partial = true
			return fs.SkipAll
		}
		if err != nil {
			t.partial = t.partial || path != root || !errors.Is(err, fs.ErrNotExist)
		} else if info, err := entry.Info(); err == nil && !entry.IsDir() {
			t.sizes[path] = info.Size()
		}
		return nil
	})
}

func (t *tally) outsideGit(ctx context.Context) string {
	repos, tracked := map[string]repo.Repo{}, map[string]bool{}
	listed, outside := map[repo.Repo]bool{"": true}, 0
	for path := range t.sizes {
		dir := filepath.Dir(path)
		r, found := repos[dir]
		if !found {
			r = repo.Find(dir)
			repos[dir] = r
		}
		if strings.HasPrefix(path, string(r)+"/.git/") {
			return "a git repository's own history is among them"
		}
		if !listed[r] {
			paths, err := r.Tracked(ctx, "")
			if err != nil {
				return "could not tell which are in git"
			}
			for _, p := range paths {
				tracked[p] = true
			}
			listed[r] = true
		}
		if !tracked[path] {
			outside++
		}
	}
	switch outside {
	case 0:
		return "all tracked by git, which restores only what was committed"
	case 1:
		return "1 is not in git"
	}
	return fmt.Sprintf("%d are not in git", outside)
}

// overwritten counts the commits that a forced push would take from each branch,
// as this machine last saw the remote.
func overwritten(ctx context.Context, f effect.Finding, command string) (stakes []string) {
	r := repo.Find(f.Dir)
	if r == "" || len(f.Targets) == 0 {
		return []string{unknown}
	}
	refs, err := r.Refs(ctx)
	if err != nil {
		return []string{unknown}
	}
	words := strings.Fields(strings.NewReplacer(`"`, "", "'", "", ";", " ").Replace(command))
	for _, t := range f.Targets {
		remote := remoteOf(refs, words, t.Value)
		source, known := sourceOf(refs, words, t.Value)
		if !t.Known || !known || refs["refs/remotes/"+remote] == "" {
			stakes = append(stakes, unknown+" on "+t.Value)
		} else if source == "" {
			stakes = append(stakes, "Deletes "+remote)
		} else if n, err := r.Missing(ctx, refs["refs/remotes/"+remote], source); err != nil {
			stakes = append(stakes, unknown+" on "+remote)
		} else {
			stakes = append(stakes, fmt.Sprintf("Overwrites %s on %s, as last fetched", count(n, "commit"), remote))
		}
	}
	return stakes
}

// remoteOf returns "REMOTE/BRANCH": for the remote that the command names, or else the only one with that branch.
func remoteOf(refs map[string]string, words []string, branch string) string {
	var having []string
	for ref := range refs {
		if name, ok := strings.CutPrefix(ref, "refs/remotes/"); ok && strings.HasSuffix(name, "/"+branch) {
			if slices.Contains(words, strings.TrimSuffix(name, "/"+branch)) {
				return name
			}
			having = append(having, name)
		}
	}
	afterPush := words[slices.Index(words, "push")+1:]
	isOperand := func(word string) bool { return !strings.HasPrefix(word, "-") }
	if len(having) != 1 || slices.ContainsFunc(afterPush, isOperand) {
		return ""
	}
	return having[0]
}

// sourceOf returns the commit that is pushed to a branch, or "" if the branch is deleted.
// It is not known if an earlier step of the command may move it.
func sourceOf(refs map[string]string, words []string, branch string) (commit string, known bool) {
	if slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{"commit", "rebase", "reset", "merge", "pull", "checkout", "switch"}, word)
	}) {
		return "", false
	}
	source := branch
	for _, word := range words {
		from, to, isPair := strings.Cut(strings.TrimPrefix(word, "+"), ":")
		if word == "--delete" || word == "-d" || isPair && from == "" && to == branch {
			return "", true
		}
		if isPair && strings.TrimPrefix(to, "refs/heads/") == branch {
			source = from
		}
	}
	commit = cmp.Or(refs[source], refs["refs/heads/"+source])
	return commit, commit != ""
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func bytes(n int64) string {
	size := float64(n)
	for _, unit := range []string{"KB", "MB", "GB", "TB"} {
		if size /= 1000; n >= 1000 && size < 1000 {
			return fmt.Sprintf("%.1f %s", size, unit)
		}
	}
	return count(int(n), "byte")
}
