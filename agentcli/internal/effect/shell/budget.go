package shell

import "github.com/agentconstitution/agent-constitution/agentcli/internal/effect"

const (
	// maxSteps bounds the statements and words examined, loops unrolled.
	maxSteps = 200_000
	// maxBytes bounds the text parsed and expanded in all.
	maxBytes = 16 << 20
	// maxPath is the longest path that a system accepts.
	maxPath = 4096
	// MaxUnrolled is how many items of a list are followed one by one.
	MaxUnrolled = 64

	// FileCost is the steps charged for a look at the file system.
	FileCost = 4
	// findingCost keeps a report to a size that can be shown.
	findingCost = 20
)

// A budget bounds the work on one tool call. Once it is exceeded the walk
// winds up, and the call is opaque.
type budget struct {
	steps, bytes, depth int
	// exceeded says which limit was passed, or is "".
	exceeded string
}

func (b *budget) stopped() bool { return b.exceeded != "" }

func (b *budget) stop(why string) {
	if !b.stopped() {
		b.exceeded = why
	}
}

func (b *budget) spend(steps int) bool {
	b.steps += steps
	if b.steps > maxSteps {
		b.stop("has too many steps to examine")
	}
	return !b.stopped()
}

func (b *budget) spendText(length int) bool {
	b.bytes += length
	if length > effect.MaxCommand || b.bytes > maxBytes {
		b.stop("is too long to examine")
	}
	return !b.stopped()
}

func (b *budget) enter() bool {
	if b.depth >= effect.MaxDepth {
		b.stop("is nested too deeply to examine")
	}
	if !b.spend(1) {
		return false
	}
	b.depth++
	return true
}

func (b *budget) leave() { b.depth-- }

// Spend accounts for work, and reports whether the walk may go on.
func (c *Call) Spend(steps int) bool { return c.w.spend(steps) }

// SpendText is Spend for a piece of text.
func (c *Call) SpendText(length int) bool { return c.w.spendText(length) }

// Enter goes one level deeper. If it returns true, Leave must follow.
func (c *Call) Enter() bool { return c.w.enter() }

// Leave ends what Enter began.
func (c *Call) Leave() { c.w.leave() }
