package harness

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// Target is what a figure must reach. The zero Target only reports.
type Target struct {
	text string
	met  func(float64) bool
}

// AtMost is met by limit or less.
func AtMost(limit float64) Target {
	return Target{fmt.Sprint("at most ", limit), func(v float64) bool { return v <= limit }}
}

// AtLeast is met by limit or more.
func AtLeast(limit float64) Target {
	return Target{fmt.Sprint("at least ", limit), func(v float64) bool { return v >= limit }}
}

// Figure prints a benchmark's result beside its target, and fails if it misses.
func Figure(t testing.TB, name string, value float64, unit string, target Target) {
	t.Helper()
	if target.met != nil && !target.met(value) {
		t.Fail()
		target.text += ": MISSED"
	}
	fmt.Printf("%-72s %10.5g %-10s %s\n", name, value, unit, target.text)
}

// Median returns the middle of values.
func Median[T cmp.Ordered](values []T) T {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

// DecisionLatency returns the median time from the phone's starting to send a
// decision to the exit of a check that waits for it.
func DecisionLatency(t testing.TB, agent *Agent, owner *Phone, rounds int) time.Duration {
	var times []time.Duration
	for i := range rounds {
		check := agent.Start("check", "--rule", "Speed", "--action", fmt.Sprint("round ", i))
		request := owner.Request()
		hash := sha256.Sum256(request.Data)
		// Long enough for check to be waiting, and out of step with any polling.
		time.Sleep(50*time.Millisecond + rand.N(200*time.Millisecond))
		start := time.Now()
		_, err := owner.Send(Context(t), channel.Address{Thread: request.RequestID},
			message.Response{RequestID: request.RequestID, RequestHash: hash[:], Decision: message.Approved})
		Must(t, err)
		check.Wait().Want(0)
		times = append(times, time.Since(start))
	}
	return Median(times)
}
