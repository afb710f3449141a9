package effect

// A Tool is told the steps of a call that is not a shell command. Paths are
// relative to the Env's directory, and may start with "~/". It is an interface
// so that a host's package needs only this vocabulary.
type Tool interface {
	// Add records an effect.
	Add(e Effect, summary string, targets ...Target)

	// Reads records that a file, or the files directly in a folder, are read.
	Reads(file string)
	// Searches records that everything under a folder is read.
	Searches(dir string)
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
	// Queries records SQL that is run.
	Queries(sql string)

	// Runs records a shell command that runs in another place, such as a
	// container. With no place it runs on this machine, in any folder.
	Runs(command, place string)
	// Evaluates records code that runs. language is "python" or "node".
	Evaluates(language, code string)
	// Types records keys sent to a running program, which may be a shell.
	Types(keys string)
}
