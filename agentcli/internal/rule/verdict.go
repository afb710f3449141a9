package rule

import (
	"slices"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
)

// An Outcome is what becomes of a call. The zero value denies.
type Outcome int

// The outcomes, the strictest first.
const (
	Deny Outcome = iota
	Ask
	Allow
)

func (o Outcome) String() string { return [...]string{"deny", "ask", "allow"}[o] }

// A Cause is the reason for an Outcome.
type Cause int

// The causes, in the order in which they are tried.
const (
	Unusable     Cause = iota // Deny: see Verdict.Faults
	Paused                    // Deny
	Forbidden                 // Deny: a never-rule matches
	Refused                   // Deny: the owner denied this very request
	TooFewPeople              // Deny: it takes two people, and there is one
	Restricted                // Ask
	Granted                   // Allow: see Verdict.Grants
	Unrestricted              // Allow
)

// A Verdict is the answer about one call, and what is behind it.
type Verdict struct {
	Outcome Outcome
	Cause   Cause
	// Holds are what forbids or restricts the call, or what a grant has lifted.
	Holds  []Hold
	Faults []Fault
	// Grants are the ids of those that let the call through.
	Grants []string
}

// A HoldKind says why a call is held.
type HoldKind int

// The kinds of hold, in the order in which a verdict lists them.
const (
	Tamper   HoldKind = iota // the call changes a safeguard
	ByRule                   // a rule matches
	Unsure                   // a never-rule may match: the call is opaque, or its target cannot be known
	Opaque                   // the call hides what it runs
	NoPolicy                 // no policy has arrived to say what is free
)

// A Hold is one reason not to let a call simply run.
type Hold struct {
	Kind HoldKind
	// Rule has only a title if the hold is built in.
	Rule Rule
	// Finding has no effect if a trigger word matched.
	Finding effect.Finding
	// Targets are those of the finding that caused the hold, or the files found under them.
	Targets []effect.Target

	step int // the finding's place in the call
}

// Has reports whether a hold is of one of these kinds.
func (v Verdict) Has(kinds ...HoldKind) bool {
	return slices.ContainsFunc(v.Holds, func(h Hold) bool { return slices.Contains(kinds, h.Kind) })
}

// Rules returns the rules behind the verdict, each once, built-in ones included.
func (v Verdict) Rules() []Rule {
	var rules []Rule
	for _, h := range v.Holds {
		if !slices.ContainsFunc(rules, func(r Rule) bool { return r.Ref() == h.Rule.Ref() }) {
			rules = append(rules, h.Rule)
		}
	}
	return rules
}

// Facts are what Evaluate may know besides the rules and the call.
type Facts struct {
	Now time.Time
	// Home is the user's, and Workspace the one that setup recorded, if any.
	Home, Workspace string
	// Start is the folder that the conversation began in, or "" if that is not known.
	Start string
	// Temp lists the folders of temporary files.
	Temp []string
	// Self lists the paths by which a shell runs this agentcli.
	Self []string
	// Repositories are the project's remotes when the conversation began, as "host/owner/name".
	Repositories []string
	// Refused says that the owner denied this very request, and that the answer is unspent.
	Refused bool
	// Fingerprint identifies the call to an exact grant. It is called only if there is one.
	Fingerprint func() string
	Disk        Disk
}

// Disk answers questions about files. It is an interface so that Evaluate stays
// pure, and looks only at what a rule needs. Paths are absolute.
type Disk interface {
	// Resolve follows links, as far as the path exists.
	Resolve(path string) string
	// Glob returns what the elements of a pattern match below dir now, or false if that cannot
	// be told. An element also matches the file of that very name, as "[id]" may be.
	Glob(dir string, pattern []string) ([]string, bool)
	// Find returns a path below dir that matches. Past a bound it is not sure.
	Find(dir string, match func(path string) bool) (found string, sure bool)
	// Root returns the top folder of the repository that holds dir, or "".
	Root(dir string) string
	// Tracked reports whether git may track a file at or below a path, which may be a pattern.
	Tracked(path string) bool
	// Recoverable reports whether git can restore all that is at or below a path,
	// apart from files that the conversation made, and counts what git would restore.
	Recoverable(path string) (committed int, ok bool)
}
