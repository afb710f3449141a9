package machine

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// The number of links and of bytes that Linux allows in one path.
const maxLinks, maxPath = 40, 4096

// Resolve follows the links in an absolute path, in the order the kernel does,
// so that ".." after a link leaves the link's target. Unlike
// [filepath.EvalSymlinks] it accepts a path, or a link, whose end is missing.
func Resolve(path string) string { return new(Links).Resolve(path) }

// maxRemembered bounds a Links that serves many calls.
const maxRemembered = 20_000

// Links remembers where each path met so far leads, for as long as the disk can
// be taken to stand still. It is safe for concurrent use, and nil remembers nothing.
type Links struct {
	mu sync.Mutex
	// targets has "" for what is no link, and resolved has whole paths.
	targets, resolved map[string]string
}

// Resolve is the function of that name.
func (l *Links) Resolve(path string) string {
	if l == nil {
		l = new(Links)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.targets == nil || len(l.targets)+len(l.resolved) > maxRemembered {
		l.targets, l.resolved = map[string]string{}, map[string]string{}
	}
	resolved, ok := l.resolved[path]
	if !ok {
		resolved = l.follow(path)
		l.resolved[path] = resolved
	}
	return resolved
}

func (l *Links) read(path string) string {
	target, ok := l.targets[path]
	if !ok {
		target, _ = os.Readlink(path) // Most paths are no link.
		l.targets[path] = target
	}
	return target
}

func (l *Links) follow(path string) string {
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
