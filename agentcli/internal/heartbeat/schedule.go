package heartbeat

import (
	"os"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
)

const (
	// A new pairing beats fast, while its owner is still setting things up.
	fastPeriod   = 24 * time.Hour
	fastInterval = 2 * time.Minute
	slowInterval = 30 * time.Minute
	retryAfter   = time.Minute
)

// The files whose times are the schedule.
const (
	doneStamp   = "heartbeat.done"
	failedStamp = "heartbeat.failed"
)

// lockFile is held while a heartbeat is under way.
const lockFile = "heartbeat.lock"

// interval returns the time between heartbeats. p is nil when there is no pairing.
func interval(p *state.Pairing, now time.Time) time.Duration {
	if p != nil && now.Sub(p.Since).Abs() < fastPeriod {
		return fastInterval
	}
	return slowInterval
}

// Due reports whether a heartbeat should run: its interval is over, or there is
// news that the app waits for. It only looks at a few files' times. p is nil
// when there is no pairing.
func Due(home state.Home, p *state.Pairing, now time.Time) bool {
	if state.Within(place(home, p, failedStamp), now, retryAfter) {
		return false
	}
	done, err := os.Stat(place(home, p, doneStamp))
	if err != nil || now.Sub(done.ModTime()).Abs() >= interval(p, now) {
		return true
	}
	if p == nil {
		return false
	}
	// A new policy, a host's first tool call, a setup.
	for _, path := range []string{p.Path("policy.json"), p.Path("hooks"), home.Path("installation.json")} {
		if news, err := os.Stat(path); err == nil && news.ModTime().After(done.ModTime()) &&
			!news.ModTime().After(now) {
			return true
		}
	}
	return false
}

// Wanted is Due, unless one is under way: on a slow relay every call would start a process for nothing.
func Wanted(home state.Home, p *state.Pairing, now time.Time) bool {
	if !Due(home, p, now) {
		return false
	}
	unlock, free, _ := state.TryLock(place(home, p, lockFile)) // A heartbeat could not take it either.
	if free {
		unlock()
	}
	return free
}

// place keeps a pairing's schedule with the pairing, so that a new one starts afresh.
func place(home state.Home, p *state.Pairing, name string) string {
	if p == nil {
		return home.Path(name)
	}
	return p.Path(name)
}
