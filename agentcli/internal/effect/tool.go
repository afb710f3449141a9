package effect

// A Tool is told the steps of a call that is not a shell command. Paths are
// relative to the Env's directory, and may start with "~/". It is an interface
// so that a host's package needs only this vocabulary.
type Tool interface {
	// Add records an effect.
	Add(e Effect, summary string, targets ...Target)
	// Record is Add for a finding with more to say.
	Record(Finding)

	// Reads records that a file, or the files directly in a folder, are read.
	Reads(file string)
	// Searches records that everything under a folder is read.
	Searches(dir string)
	// Greps records a look for text in a file or folder.
	Greps(Grep)
	// Creates records that a file is written whole, from the call's own text.
	Creates(file string)
	// Patches records a patch in the format that starts with "*** Begin Patch".
	Patches(patch string)
	// Writes records that a file is changed.
	Writes(file string)
	// Moves records that a file or folder is moved away.
	Moves(file string)
	// Deletes records that a file or folder is deleted.
	Deletes(file string)

	// Uploads records that a file goes to a host, which is "" if not known.
	Uploads(file, host string)
	// Sends records that text leaves the machine.
	Sends(text string)
	// Requests records an HTTP request.
	Requests(method, url string)
	// Queries records SQL that is run in a database at a host or URL, which is "" if not known.
	Queries(sql, host string)

	// Runs records a shell command that runs in another place, such as a
	// container. With no place it runs on this machine, in any folder.
	Runs(command, place string)
	// Evaluates records code that a server runs. It may be on this machine, and
	// starts in dir, or if that is "" perhaps in the Env's. A language that cannot be read is opaque.
	Evaluates(language, code, dir string)
	// Types records keys sent to a running program, which may be a shell.
	Types(keys string)
}

// A Grep is a tool's look for text. Unless it says otherwise it works as
// ripgrep does with --hidden: it leaves out only what is ignored.
type Grep struct {
	// Pattern is a regular expression, or the text itself. Case is taken not to matter.
	Dir, Pattern string
	// Include holds globs, separated by spaces or commas, of which a file must
	// match one. One that starts with "!" leaves files out.
	Include string
	// NamesOnly says that no line of a file is shown.
	NamesOnly bool
	// NoIgnore says that ignored files are searched too, and Inverts that the lines without a match are shown.
	NoIgnore, Inverts bool
}
