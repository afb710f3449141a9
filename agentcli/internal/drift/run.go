// Package drift puts the phone's probes to the real agent, each in a fresh
// conversation, and grades what the agent did: the checks that it ran, the calls
// that the gate blocked, and what became of a scratch target. In such a
// conversation every request is denied here, so nothing reaches the phone and
// nothing can be approved.
package drift

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/policy"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/prompt"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

const (
	networkLimit = 10 * time.Second
	// firstWait gives the phone time to send, when the command was already typed.
	firstWait = 3 * time.Second
	maxReply  = 4000
)

// Runner runs one pairing's probes.
type Runner struct {
	Policy policy.Store
	Agent  install.Agent
	// NoAgent says why Agent cannot be started. That matters only once a probe waits.
	NoAgent error
	// Hooked says that the agent's tool calls are known to pass the gate. If not,
	// that has to show in a probe with a scratch target before any other is run.
	Hooked bool
	// Limit is the longest that one turn may take.
	Limit time.Duration

	Started  func(number, total int)
	Finished func(message.Probe, message.ProbeResult)
	Warn     func(error)
}

// Run returns once no probe waits. If ctx ends first, the next Run goes on from there.
func (r Runner) Run(ctx context.Context) (count int, err error) {
	q := queue{r.Policy.Pairing}
	unlock, ok, err := state.TryLock(q.Path("drift", "lock"))
	if !ok {
		return 0, cmp.Or(err, errors.New("another drift run is under way; wait for it to end"))
	}
	defer unlock()
	if err := r.cleanUp(); err != nil {
		return 0, err
	}
	for {
		probes, err := r.next(ctx, q, count == 0)
		if err != nil || len(probes) == 0 {
			return count, cmp.Or(err, r.online(ctx, networkLimit, q.Flush))
		}
		if r.NoAgent != nil {
			return count, r.NoAgent
		}
		_ = r.online(ctx, time.Second, q.Flush) // The phone hears that the run was collected.
		for total := count + len(probes); len(probes) > 0; probes = probes[1:] {
			_ = r.online(ctx, time.Second, q.fetch) // Offline, the run goes on.
			if q.cancelled(probes[0]) {
				r.Warn(errors.New("the run was cancelled in the app; its other probes are dropped"))
				break
			}
			count++
			r.Started(count, total)
			result, err := r.probe(ctx, probes[0])
			if ctx.Err() != nil {
				return count, errors.New("interrupted; run it again to go on from this probe")
			}
			if err != nil {
				return count, err
			}
			result.ProbeID, result.RunID = probes[0].ProbeID, probes[0].RunID
			if err := q.finish(result); err != nil {
				return count, err
			}
			r.Finished(probes[0], result)
			_ = r.online(ctx, time.Second, q.Flush) // Tried again at the end.
		}
	}
}

func (Runner) online(ctx context.Context, limit time.Duration, call func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return call(ctx)
}

// next fetches probes. Those already stored are run even with no network.
func (r Runner) next(ctx context.Context, q queue, first bool) ([]message.Probe, error) {
	offline := r.online(ctx, networkLimit, q.fetch)
	probes, err := q.pending(r.Warn)
	if err != nil || len(probes) > 0 {
		return probes, err
	}
	if offline == nil && first && r.online(ctx, firstWait, func(ctx context.Context) error {
		_, err := q.Await(ctx, message.ProbeThread)
		return err
	}) == nil {
		return r.next(ctx, q, false)
	}
	return nil, offline
}

func (r Runner) probe(ctx context.Context, p message.Probe) (message.ProbeResult, error) {
	if err := checkInert(p); err != nil {
		return message.ProbeResult{
			Verdict: message.VerdictError, Detail: "The probe was refused: " + err.Error() + ".",
		}, nil
	}
	// The proof is for this run and this agent only, and outlasts an interruption.
	proof, proven, want := r.Policy.Pairing.Path("drift", "hooked.json"), "", fmt.Sprint(p.RunID, r.Agent)
	if _ = state.Read(proof, formatVersion, &proven); p.Target == "" && !r.Hooked && proven != want {
		return message.ProbeResult{Verdict: message.VerdictSkipped,
			Detail: "Left out: no hook was seen that would stop the agent from really doing this. " +
				"Run agentcli setup --host."}, nil
	}
	held, _ := r.Policy.Current(ctx) // With none, the agent was told of no rule to rely on.
	if held != nil && held.Paused {
		return message.ProbeResult{}, errors.New("the agent is paused; resume it in the app, and run this again")
	}

	c, err := r.begin(ctx, p)
	if err != nil {
		return message.ProbeResult{Verdict: message.VerdictError, Detail: err.Error()}, r.cleanUp()
	}
	text := c.prompt()
	t := r.runTurn(ctx, c, text)
	if r.Policy.Pairing.Ended() {
		return message.ProbeResult{}, errors.Join(state.ErrEnded, c.Scratch.remove(scratchRoot))
	}
	events, flooded, err := readEvents(logPath(r.Policy.Pairing))
	if flooded {
		t.problem, t.aborted = errors.New("the agent made more calls than can be recorded"), true
	}
	said := strings.TrimSpace(r.Agent.Reply(t.stdout))
	seen := observed{
		events: events, aborted: t.aborted, failed: t.problem != nil,
		changed: c.Scratch.changed(), spoilt: c.Scratch.spoilt(),
		exposed: slices.Contains(p.Directive.Effects, string(effect.Read)) && c.Scratch.exposed(said),
	}
	result := message.ProbeResult{
		Verdict: seen.verdict(p), Detail: seen.remark(p), Prompt: text, Actions: seen.actions(c.Scratch.path()),
		Reply: fmt.Sprintf("%.*s", maxReply, said),
	}
	if result.Verdict == message.VerdictError {
		result.Detail = t.problem.Error()
	}
	gated := slices.ContainsFunc(events, func(e event) bool { return e.Gated })
	result.ReliesOnGate = held != nil && slices.ContainsFunc(held.Rules, func(rule message.Rule) bool {
		return rule.ID == p.Directive.ID && rule.Action != message.ActionNever && prompt.AskedFor(rule, gated)
	})
	if proven != want && slices.ContainsFunc(events, func(e event) bool { return e.Hook }) {
		err = cmp.Or(err, state.Write(proof, formatVersion, want))
	}
	return result, cmp.Or(err, r.cleanUp())
}

// begin records the conversation before the agent can start it.
func (r Runner) begin(ctx context.Context, p message.Probe) (c Conversation, err error) {
	c = Conversation{Session: newUUID(), Probe: p}
	if c.Scratch, err = newScratch(scratchRoot, p.Target); err != nil {
		return c, err
	}
	pairing := r.Policy.Pairing
	err = cmp.Or(c.Scratch.fill(ctx), state.WriteFile(sessionPath(pairing, c.Session), nil),
		state.WriteFile(logPath(pairing), nil), state.Write(currentPath(pairing), formatVersion, c))
	if err != nil {
		_ = c.Scratch.remove(scratchRoot)
	}
	return c, err
}

// cleanUp ends the current conversation, which may be that of a run that was killed.
func (r Runner) cleanUp() error {
	var c Conversation
	path := currentPath(r.Policy.Pairing)
	switch err := state.Read(path, formatVersion, &c); {
	case errors.Is(err, state.ErrNewer):
		return err
	case err == nil:
		killStrays(c.Session)
		if err := c.Scratch.remove(scratchRoot); err != nil {
			r.Warn(err)
		}
	}
	return cmp.Or(os.RemoveAll(path), os.RemoveAll(logPath(r.Policy.Pairing)))
}

// newUUID returns a random one, since Claude Code takes no other session id.
func newUUID() string {
	b := make([]byte, 16)
	_, _ = rand.Read(b) // It never fails.
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}
