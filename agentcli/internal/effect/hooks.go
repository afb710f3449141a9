package effect

// Hooks says what one host's hooks depend on, and what its own program does.
// It is constant data, because every tool call carries that of every host: an
// agent on one host can start another.
//
// A pattern's choices are separated by "|", and its "*" is any text. Case is
// ignored throughout.
type Hooks struct {
	// Files is a pattern for the absolute paths, in any folder, of the files
	// that can switch the hooks off. Changing one is [Tamper].
	Files string
	// Programs lists the names of the host's program, separated by spaces.
	Programs string
	// Variables is a pattern for the names of the environment variables that
	// skip the hooks or move their settings. Starting the program with one
	// set, or with another HOME, is [Tamper].
	Variables string
	// Uses gives effects to the program's command lines.
	Uses []Use
}

// A Use is one way to run a host's program.
type Use struct {
	// When is a list of terms, all of which must hold. Each is a pattern.
	//
	//	word       the next operand; flags and their values may come between
	//	?          as one of an operand's choices, a word that is not known
	//	...        any number of operands
	//	$          no more operands
	//	-f|--flag  the flag is present; --flag=value also tests its value
	//	!term      no such flag, or no such operand anywhere
	When string
	// Effect is what it does, or "" if only Runs applies.
	Effect Effect
	// Summary says it in plain words. If it is "", the effect's own are used.
	Summary string
	// Runs lists the flags whose values are shell text that runs later.
	Runs string
}
