package rulefile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/plainfile"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// ProjectName is the name of a project's rules file.
const ProjectName = ".agent-constitution.toml"

const maxMebibytes = 1

// A File is a rules file that was found.
type File struct {
	Path   string
	Source rule.Source
	Text   []byte
	Rules  []rule.Rule
	// Err is why the file cannot be used.
	Err error
}

// Fault returns f.Err as a reason to deny calls.
func (f File) Fault() rule.Fault {
	const fix = "correct that file, and test it with agentcli rules check"
	return rule.Fault{File: f.Path, What: f.Err.Error(), Fix: fix}
}

// Listed returns the file as the owner is shown it.
func (f File) Listed() message.RuleFile {
	listed := message.RuleFile{Name: f.Source.File, Project: f.Source.Project, Rules: []message.Rule{}}
	for _, r := range f.Rules {
		listed.Rules = append(listed.Rules, r.Rule)
	}
	return listed
}

// A Finder gathers the rules files that bear on a call.
type Finder struct {
	Home string
	// Held, if set, returns the last usable text of a file that has vanished, or nil.
	Held  func(path string) []byte
	Cache *Cache

	Files []File
	// Warnings are about files that were passed over.
	Warnings []error

	seen map[string]bool
}

// Own adds the owner's file, if there is one.
func (f *Finder) Own(path string) { f.add(path, false) }

// Above adds the project files in an absolute folder, and in each folder above it.
func (f *Finder) Above(dir string) {
	if f.seen == nil {
		f.seen = map[string]bool{}
	}
	for dir = filepath.Clean(dir); filepath.IsAbs(dir) && !f.seen[dir]; dir = filepath.Dir(dir) {
		f.seen[dir] = true
		f.add(filepath.Join(dir, ProjectName), true)
	}
}

// Seen reports whether Above has looked in a folder.
func (f *Finder) Seen(dir string) bool { return f.seen[dir] }

func (f *Finder) add(path string, project bool) {
	if f.Cache == nil || !f.Cache.Still {
		f.look(path, project)
		return
	}
	if found, ok := f.Cache.found.Load(path); ok {
		f.Files = append(f.Files, found.([]File)...)
		return
	}
	before := len(f.Files)
	f.look(path, project)
	f.Cache.found.Store(path, slices.Clone(f.Files[before:]))
}

func (f *Finder) look(path string, project bool) {
	source := rule.Source{File: Abbreviate(path, f.Home), Project: project}
	info, err := os.Lstat(path)
	foreign := err == nil && project && !trusted(info)
	if foreign {
		f.Warnings = append(f.Warnings, fmt.Errorf("%s belongs to another user, so its rules are passed over", path))
	}
	// A file that was emptied, as by a full disk, has vanished too.
	if f.Held != nil && (err != nil || foreign || info.Size() == 0) {
		if text := f.Held(path); text != nil {
			f.Files = append(f.Files, f.Cache.parse(path, text, source))
			return
		}
	}
	// Only the owner's file is known to matter when it cannot be looked for.
	if !foreign && (err == nil || !project && !errors.Is(err, fs.ErrNotExist)) {
		f.Files = append(f.Files, f.Cache.read(path, source))
	}
}

// trusted reports whether a file is this user's or root's. Anyone can leave one in a shared folder.
func trusted(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && (stat.Uid == 0 || int(stat.Uid) == os.Geteuid())
}

// Read reads one rules file.
func Read(path string, source rule.Source) File { return (*Cache)(nil).read(path, source) }

func (c *Cache) read(path string, source rule.Source) File {
	file := File{Path: path, Source: source}
	switch file.Text, file.Err = plainfile.Read(path, maxMebibytes); {
	case errors.Is(file.Err, plainfile.ErrTooLarge):
		file.Err = &Error{path, 1, fmt.Sprintf("it is over the limit of %d MiB", maxMebibytes)}
	case file.Err != nil:
		file.Err = &Error{path, 1, "it cannot be read: " + file.Err.Error()}
	default:
		return c.parse(path, file.Text, source)
	}
	return file
}

// Abbreviate writes a path with ~ for the home folder.
func Abbreviate(path, home string) string {
	if rest, ok := strings.CutPrefix(path, home+"/"); ok {
		return "~/" + rest
	}
	return path
}
