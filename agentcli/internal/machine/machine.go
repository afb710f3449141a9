// Package machine gives the classifier its view of the real machine: bounded
// reads of regular files, links, and git's state. It writes nothing, and runs
// nothing that a repository configures.
package machine

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
)

// Env describes this machine for a command that runs in dir. The caller adds
// the protected paths. It remembers links, so it is for one look at one call.
func Env(dir, home string) effect.Env {
	// The host's shell need not share this process's environment, so only
	// variables that are set once, at login, are trusted.
	vars := map[string]string{}
	for _, name := range []string{"TMPDIR", "USER", "LOGNAME"} {
		if value := os.Getenv(name); value != "" {
			vars[name] = value
		}
	}
	return effect.Env{
		Dir: dir, Home: home, Vars: vars,
		ReadFile: readFile, ReadDir: readDir, Exists: exists, Resolve: links{}.resolve,
		Git:    func(dir string) effect.Repo { return describeRepo(dir, home) },
		Status: status,
	}
}

func readFile(path string) ([]byte, error) {
	// Opening a device can itself have an effect, and opening a pipe blocks.
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	start, err := io.ReadAll(io.LimitReader(f, firstRead))
	if err != nil || len(start) < firstRead || effect.IsCompiled(string(start)) {
		return start, err
	}
	rest, err := io.ReadAll(io.LimitReader(f, effect.MaxCommand+1-firstRead))
	return append(start, rest...), err
}

// firstRead is how much of a file is read to tell whether the rest is worth it.
const firstRead = 512

func readDir(path string, limit int) []fs.DirEntry {
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return nil
	}
	defer f.Close()
	entries, _ := f.ReadDir(limit) // The tool that is examined cannot list the rest either.
	return entries
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// The number of links and of bytes that Linux allows in one path.
const maxLinks, maxPath = 40, 4096

// Resolve follows the links in an absolute path, in the order the kernel does,
// so that ".." after a link leaves the link's target. Unlike
// [filepath.EvalSymlinks] it accepts a path, or a link, whose end is missing.
func Resolve(path string) string { return links{}.resolve(path) }

// links holds, for one tool call, where each path met so far leads, or "" if it is no link.
type links map[string]string

func (l links) read(path string) string {
	target, ok := l[path]
	if !ok {
		target, _ = os.Readlink(path) // Most paths are no link.
		l[path] = target
	}
	return target
}

func (l links) resolve(path string) string {
	resolved, followed := "/", 0
	for rest := path; rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, "/")
		if name == "" {
			continue
		}
		next := filepath.Join(resolved, name)
		if len(next) > maxPath {
			return filepath.Join(next, rest)
		}
		target := l.read(next)
		if target == "" || followed == maxLinks {
			resolved = next
			continue
		}
		followed++
		if filepath.IsAbs(target) {
			resolved = "/"
		}
		rest = target + "/" + rest
	}
	return resolved
}
