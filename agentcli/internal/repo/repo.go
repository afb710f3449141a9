// Package repo looks at a git repository. It uses only git's commands that read
// the index, refs and objects, and so runs nothing that the repository configures:
// no hook, filter, monitor or fetch.
package repo

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/plainfile"
)

// A Repo is the top folder of a working tree.
type Repo string

// Find returns the repository that holds an absolute path, or "".
func Find(path string) Repo {
	for ; filepath.IsAbs(path) && path != "/"; path = filepath.Dir(path) {
		// A linked working tree's .git is a file. An empty folder, as a sandbox may leave, is nothing.
		info, err := os.Stat(filepath.Join(path, ".git"))
		if err == nil && info.IsDir() {
			_, err = os.Lstat(filepath.Join(path, ".git", "HEAD"))
		}
		if err == nil {
			return Repo(path)
		}
	}
	return ""
}

func (r Repo) git(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", append([]string{
		"--no-pager", "--no-replace-objects", "--work-tree=.",
		"-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null",
	}, args...)...)
	cmd.Dir, cmd.WaitDelay = string(r), 10*time.Millisecond
	cmd.Env = []string{
		"GIT_ALLOW_PROTOCOL=none", "GIT_NO_LAZY_FETCH=1", "GIT_OPTIONAL_LOCKS=0",
		"GIT_CEILING_DIRECTORIES=" + filepath.Dir(string(r)),
		// The user's own settings say which repositories of other users are safe, as in a container.
		"HOME=" + os.Getenv("HOME"), "XDG_CONFIG_HOME=" + os.Getenv("XDG_CONFIG_HOME"),
	}
	out, err := cmd.Output()
	return string(out), err
}

func (r Repo) relative(path string) string {
	if path == string(r) {
		return "."
	}
	return strings.TrimPrefix(path, string(r)+"/")
}

// Tracked returns the absolute paths in the index that match a glob, or lie
// below a match. With "" it returns them all.
func (r Repo) Tracked(ctx context.Context, glob string) ([]string, error) {
	if _, err := os.Stat(filepath.Join(string(r), ".git", "index")); errors.Is(err, fs.ErrNotExist) {
		return nil, nil // Nothing was ever added.
	}
	args := []string{"ls-files", "-z", "--"}
	if glob != "" {
		args = append(args, ":(glob,icase)"+r.relative(glob), ":(glob,icase)"+r.relative(glob)+"/**")
	}
	out, err := r.git(ctx, args...)
	var paths []string
	for name := range strings.FieldsFuncSeq(out, func(r rune) bool { return r == 0 }) {
		paths = append(paths, string(r)+"/"+name)
	}
	return paths, err
}

// Committed maps the files that HEAD holds, at or below a path, to their ids.
func (r Repo) Committed(ctx context.Context, path string) (map[string]string, error) {
	out, err := r.git(ctx, "--literal-pathspecs", "ls-tree", "-r", "-z", "HEAD", "--", r.relative(path))
	ids := map[string]string{}
	for line := range strings.SplitSeq(out, "\x00") {
		about, name, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(about); len(fields) == 3 && fields[1] == "blob" {
			ids[string(r)+"/"+name] = fields[2]
		}
	}
	return ids, err
}

// maxCompared is the largest file whose content is compared with a commit's.
const maxCompared = 64 << 20

// Unchanged reports whether a file or a link holds exactly the object with that id.
func Unchanged(path string, info fs.FileInfo, id string) bool {
	hash := sha256.New()
	if len(id) == 2*sha1.Size {
		hash = sha1.New()
	}
	fmt.Fprintf(hash, "blob %d\x00", info.Size())
	if target, err := os.Readlink(path); err == nil {
		_, _ = io.WriteString(hash, target)
	} else if f, err := plainfile.Open(path); err == nil {
		defer f.Close()
		_, _ = io.CopyN(hash, f, maxCompared) // A short read gives another id.
	}
	return hex.EncodeToString(hash.Sum(nil)) == id
}

// Refs maps the full name of each ref, and HEAD, to its commit.
func (r Repo) Refs(ctx context.Context) (map[string]string, error) {
	out, err := r.git(ctx, "show-ref", "--head")
	refs := map[string]string{}
	for line := range strings.Lines(out) {
		id, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		refs[name] = id
	}
	return refs, err
}

// Missing counts the commits of one id that the other does not hold.
func (r Repo) Missing(ctx context.Context, of, in string) (int, error) {
	out, err := r.git(ctx, "rev-list", "--count", of, "^"+in, "--")
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(strings.TrimSpace(out))
}
