package effect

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

	// ReadFile returns a regular file's first MaxCommand+1 bytes.
	ReadFile func(path string) ([]byte, error)
	// Exists reports whether a path leads to anything.
	Exists func(path string) bool
	// Resolve follows the links in an absolute path, as far as it exists.
	Resolve func(path string) string
	// Git describes the repository that holds a directory.
	Git func(dir string) Repo
}

// A Repo is what decides where a push goes. The zero value is an unknown one.
type Repo struct {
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
