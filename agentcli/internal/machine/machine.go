// Package machine gives the classifier its view of the real machine: bounded
// reads of regular files, links, and git's state. It writes nothing, and runs
// nothing that a repository configures.
package machine

import (
	"fmt"
	"io"
	"io/fs"
	"os"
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
		ReadFile: readFile, ReadDir: readDir, Exists: exists, Resolve: new(Links).Resolve,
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
