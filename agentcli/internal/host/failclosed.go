package host

// Allows reports whether a call may go on. It is false for Ask, so that a host
// with no prompt of its own denies the call.
func (r Reply) Allows() bool { return r.Decision == Pass || r.Decision == Approve }

// BlockingCommand is Command for a host that runs the tool when its hook is missing
// or crashes. Status 2 stops it, and in some hosts only along with a reason.
func (s Site) BlockingCommand() string {
	return s.Command() +
		" || { echo Agent Constitution could not run. Ask the owner to run agentcli doctor. >&2; exit 2; }"
}

// Holding is what a host shows while the hook runs, which is long enough to read only when a call is held.
const Holding = "Agent Constitution: checking your rules, or waiting for your phone"

// PassedOver returns the Problems of a file that a host ignores whole for these flaws, our hooks included.
func PassedOver(path string, flaws []string) (problems []Problem) {
	for _, flaw := range flaws {
		problems = append(problems, Problem{What: "no hook in " + path + " runs, as " + flaw, Fix: "correct the file"})
	}
	return problems
}

// SwitchedOff is the Problem of a setting that stops the hooks.
func SwitchedOff(setting, path string) Problem {
	return Problem{What: setting + " is set in " + path, Fix: "remove that setting"}
}
