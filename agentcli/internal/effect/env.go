package effect

import (
	"io/fs"
	"strings"
)

// RulesFile is the name of a project's rules, which are protected in any folder.
const RulesFile = ".agent-constitution.toml"

// Limits on what is examined. Past any of them a command is [Opaque].
const (
	// MaxCommand is the size in bytes of a command, a script or an expanded word.
	MaxCommand = 1 << 20
	// MaxDepth is how deeply blocks, substitutions, wrappers, functions and
	// scripts may nest.
	MaxDepth = 64
)

// An Env is what the classifier may know of the machine. The zero value knows
// nothing, which leaves relative paths and branches unknown.
type Env struct {
	// Dir and Home are the absolute working and home directories.
	Dir, Home string
	// Vars holds the variables whose values are certain. Any other is unknown.
	Vars map[string]string
	// Protected lists absolute files and folders. Changing one, or moving,
	// deleting or changing the mode of a parent, is [Tamper].
	Protected []string
	// Secrets is the absolute path of the credentials. It is protected, and
	// reading it, also by a glob or with its folder, is [Tamper] too.
	Secrets string
	// Hooks describes every host, whether or not it is the caller.
	Hooks []Hooks

	// ReadFile returns a regular file's first MaxCommand+1 bytes, or only the start of a compiled one.
	ReadFile func(path string) ([]byte, error)
	// ReadDir returns at most limit of a folder's entries, or none if it cannot be listed.
	ReadDir func(path string, limit int) []fs.DirEntry
	// Exists reports whether a path leads to anything.
	Exists func(path string) bool
	// Resolve follows the links in an absolute path, as far as it exists.
	Resolve func(path string) string
	// Git describes the repository that holds a directory.
	Git func(dir string) Repo
	// Status says what git holds of a file. It is slow.
	Status func(path string) Status
}

// A Status is what git holds of a file.
type Status int

// The statuses. A file that cannot be looked up is Untracked.
const (
	Untracked Status = iota
	Changed
	// Committed is a file that git can restore as it is.
	Committed
)

// A Repo is what git's own files say of a repository. The zero value is an unknown one.
type Repo struct {
	// Root is the top of the working tree, with its links followed.
	Root string
	// Excludes lists the files of ignore patterns outside the tree, the weakest first.
	Excludes []string
	// Remotes holds each remote's [Repository]. The first is the one that gh takes by default.
	Remotes []string
	// Branch is the branch checked out, or "".
	Branch string
	// PushesTo maps a local branch to the remote branch that a push without a
	// destination updates, where that has another name.
	PushesTo map[string]string
	// Custom is set when the configuration can send a push elsewhere, or send
	// more than was named.
	Custom bool
	// Heads holds each remote's default branch, where known.
	Heads []string
	// Aliases maps git's aliases to their definitions.
	Aliases map[string]string
	// IsTag reports whether a tag has this name. It may be nil.
	IsTag func(name string) bool
}

// IsCompiled reports whether a file's start is that of a program in machine code: ELF, Mach-O or Windows'.
func IsCompiled(start string) bool {
	for _, magic := range []string{"\x7fELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe", "MZ\x90\x00"} {
		if strings.HasPrefix(start, magic) {
			return true
		}
	}
	return false
}
