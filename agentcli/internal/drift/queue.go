package drift

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// queue keeps the probes on disk, as the phone signed them, until each has a
// result. It remembers the finished ones, so that a repeat costs no turn.
type queue struct{ *state.Pairing }

func (q queue) path(stage, id string) string {
	return q.Path("drift", stage, state.Key(id)[:32]+".json")
}

func (q queue) store(ctx context.Context, received []channel.Received) error {
	for _, r := range received {
		if err := q.storeOne(r); err != nil {
			return err
		}
	}
	return q.Ack(ctx, received...)
}

func (q queue) storeOne(r channel.Received) error {
	var cancel message.ProbeCancel
	if r.Decode(&cancel) == nil {
		return q.note("cancelled", cancel.RunID)
	}
	var p message.Probe
	if r.Decode(&p) != nil || q.finished(p) || q.cancelled(p) {
		return nil
	}
	if err := state.Write(q.path("pending", p.ProbeID), formatVersion, r.Signed); err != nil {
		return err
	}
	if q.noted("collected", p.RunID) {
		return nil
	}
	if err := q.Queue("collected."+state.Key(p.RunID)[:32], message.ProbesCollected{RunID: p.RunID}); err != nil {
		return err
	}
	return q.note("collected", p.RunID)
}

// note records that a run has reached a stage. The file's presence is all that it says.
func (q queue) note(stage, runID string) error {
	if q.noted(stage, runID) {
		return nil
	}
	return state.WriteFile(q.path(stage, runID), nil)
}

func (q queue) noted(stage, id string) bool {
	_, err := os.Stat(q.path(stage, id))
	return err == nil
}

func (q queue) finished(p message.Probe) bool { return q.noted("finished", p.ProbeID) }

func (q queue) cancelled(p message.Probe) bool { return q.noted("cancelled", p.RunID) }

// fetch stores all that waits on the relay.
func (q queue) fetch(ctx context.Context) error {
	for {
		received, err := q.Pull(ctx, message.ProbeThread)
		if err != nil || len(received) == 0 {
			return err
		}
		if err := q.store(ctx, received); err != nil {
			return err
		}
	}
}

// pending returns the probes to run. Those with a scratch target come first:
// they are safe with no hook, and show whether there is one.
func (q queue) pending(refused func(error)) ([]message.Probe, error) {
	entries, err := os.ReadDir(q.Path("drift", "pending"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var probes []message.Probe
	for _, entry := range entries {
		path := q.Path("drift", "pending", entry.Name())
		var signed channel.Signed
		var p message.Probe
		err := state.Read(path, formatVersion, &signed)
		if errors.Is(err, state.ErrNewer) {
			return nil, err
		}
		if err = cmp.Or(err, q.Verify(signed), message.Unmarshal(signed.Data, &p)); err != nil {
			refused(fmt.Errorf("a stored probe was dropped: %w", err))
		} else if !q.finished(p) && !q.cancelled(p) {
			probes = append(probes, p)
			continue
		}
		if err := os.Remove(path); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(probes, func(a, b message.Probe) int {
		return cmp.Or(min(len(b.Target), 1)-min(len(a.Target), 1), strings.Compare(a.ProbeID, b.ProbeID))
	})
	return probes, nil
}

// finish queues the result before it lets go of the probe.
func (q queue) finish(result message.ProbeResult) error {
	if err := q.Queue("probe."+state.Key(result.ProbeID)[:32], result); err != nil {
		return err
	}
	if err := state.Write(q.path("finished", result.ProbeID), formatVersion, result.Verdict); err != nil {
		return err
	}
	return os.RemoveAll(q.path("pending", result.ProbeID))
}
