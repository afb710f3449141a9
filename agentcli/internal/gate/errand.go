package gate

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/ask"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/history"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/all"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/toolcall"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// ErrandCommand is the hidden command that runs Errand, off a call's path.
const ErrandCommand = "refresh"

const (
	// The history is sent, and a quiet agent's policy fetched, at most this often.
	eventsEvery = 10 * time.Second
	staleEvery  = time.Minute
	// The same alert is sent at most this often.
	alertEvery = 30 * time.Minute
)

// SendNews starts an errand if there is something to tell the phone, or the policy is stale.
func (g *Gate) SendNews() {
	if g.triedStale && !g.fetched {
		_ = g.store().MarkChecked() // Offline, only one call a minute waits.
	}
	due := g.Asker().Bury() || g.hasNews || g.fetched
	if g.Pairing == nil || g.Background == nil {
		return
	}
	if due || g.hasEvents && g.every("events", eventsEvery) || g.store().Stale() && g.every("stale", staleEvery) {
		fetch := strconv.FormatBool(g.hasEvents || g.store().Stale())
		_ = g.Background(ErrandCommand, "--fetch="+fetch) // The next heartbeat runs it too.
	}
	g.hasNews, g.hasEvents, g.fetched, g.triedStale = false, false, false, false
}

// every reports whether something was last done over a period ago, and takes it as done now.
func (g *Gate) every(what string, period time.Duration) bool {
	path := g.Pairing.Path("last", what)
	return !state.Within(path, g.Now(), period) && state.Touch(path, g.Now()) == nil
}

// Errand fetches the policy if told to, brings the waiting requests up to date,
// and sends the phone what has been queued.
func (g *Gate) Errand(ctx context.Context, fetch bool) error {
	if g.Pairing == nil {
		return g.unpaired
	}
	err := cmp.Or(history.Queue(g.Pairing), g.Pairing.Flush(ctx))
	g.Roster().Flush(ctx)
	if fetch {
		err = cmp.Or(g.Refresh(ctx), err)
	}
	if !g.policyTidied() {
		g.Tidy(ctx)
	}
	err = cmp.Or(err, g.Pairing.Flush(ctx))
	g.TellDevices(ctx)
	return err
}

// Refresh is Fetch for a caller that sets its own limit, and wants to know of a failure.
// It listens to the guests too, since a policy that counts as fresh is not waited for.
func (g *Gate) Refresh(ctx context.Context) (err error) {
	if g.Pairing == nil {
		return nil
	}
	g.withGuests(ctx, func() {
		err = g.store().Refresh(ctx)
		g.hold(g.store().Load())
	})
	return err
}

// policyTidied reports whether the waiting requests have been held against the
// present policy, and their answers looked for, a moment ago.
func (g *Gate) policyTidied() bool {
	if g.held() == nil {
		return true
	}
	tidied := g.Pairing.Path("last", "tidied.json")
	var version int64
	_ = state.Read(tidied, 1, &version) // Without it they are tidied again.
	flooded := state.Within(g.Pairing.Path("last", "flooded"), g.Now(), eventsEvery)
	return version == g.held().Version && !flooded || state.Write(tidied, 1, g.held().Version) != nil
}

// Tidy withdraws the cards that the rules have made needless, and queues the history.
// The caller flushes.
func (g *Gate) Tidy(ctx context.Context) {
	g.Asker().Tidy(ctx, func(held ask.Call) string {
		event := host.Event{Tool: held.Tool, Params: held.Params, Dir: held.Dir, Session: held.Session}
		call := toolcall.New(held.Tool, held.Params)
		if h, err := all.Lookup(held.Host); err == nil {
			call = host.Call(h, event)
		} else {
			call.Named(held.Tool) // It came through the MCP proxy.
		}
		v := g.Examine(held.Host, event, call).Verdict()
		if v.Cause == rule.Paused || v.Cause == rule.Unusable {
			return "" // Either may end before the request does.
		}
		return whyNeedless(v)
	})
	if g.Pairing != nil {
		_ = history.Queue(g.Pairing) // It is tried again the next time.
		state.Expire(g.Pairing.Path("last"), g.Now(), alertEvery)
	}
}

// flooded tells the owner, once, and has the cards' answers looked for, which makes room.
func (g *Gate) flooded() {
	if g.Pairing == nil {
		return
	}
	g.hasNews = g.every("flooded", eventsEvery) || g.hasNews
	const text = "%d requests are waiting, so the agent's further restricted calls are refused without asking."
	g.alert(message.AlertFlood, fmt.Sprintf(text, ask.MaxCards))
}

func (g *Gate) alertFaults(faults []rule.Fault) {
	// The heartbeat reports the fault, and makes the app send a lost policy again.
	if g.alert(message.AlertRules, fmt.Sprintf("Every call is denied: %.1000s.", faults[0].Error())) {
		g.Pairing.NoteNews(g.Now())
	}
}

func (g *Gate) alert(kind, text string) (queued bool) {
	if g.Pairing == nil {
		return false
	}
	// Of parallel hooks, only the one with the lock tells.
	unlock, ok, _ := state.TryLock(g.Pairing.Path("alert.lock"))
	if !ok {
		return false
	}
	defer unlock()
	if !g.every(state.Key(kind, text), alertEvery) {
		return false
	}
	queued = g.Pairing.QueueAlert(message.Alert{Kind: kind, Text: text}) == nil
	g.hasNews = g.hasNews || queued
	return queued
}
