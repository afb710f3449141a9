// Package history records the calls that were settled with no card. With a phone
// they are sent to it in batches; without one they stay in a bounded file.
package history

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

const (
	formatVersion = 1
	// maxLocal bounds each of the two files of the local history.
	maxLocal = 1 << 20
	// maxBatch bounds what waits for the phone, so that it fits one message.
	maxBatch = 100_000
	lockWait = time.Second
)

// Prompted is the kind of a local entry for a call that was handed to the host's own
// prompt. One that agentcli approve answered has the decision as its kind.
const Prompted = "prompted"

type entry struct {
	Version int `json:"version"`
	message.GateEvent
}

// Add records an event: for the phone, or on this computer if the pairing is nil.
func Add(home state.Home, p *state.Pairing, event message.GateEvent) error {
	path, limit := home.Path("history.jsonl"), int64(2*maxLocal)
	if p != nil {
		path, limit = p.Path("events.jsonl"), maxBatch
	}
	unlock, err := lock(path)
	if err != nil {
		return err
	}
	defer unlock()
	size, err := state.Append(path, entry{formatVersion, event}, limit)
	switch {
	case err != nil:
	case p == nil && size >= maxLocal:
		err = os.Rename(path, path+".1")
	case p != nil && size >= maxBatch:
		// A line of "0" stands for each entry that there was no room for.
		_, err = state.Append(path, 0, 100*maxBatch)
	}
	return err
}

func lock(path string) (unlock func(), err error) {
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	return state.Lock(ctx, path+".lock")
}

// Queue moves the events that wait for the phone into its outbox, as one message.
func Queue(p *state.Pairing) error {
	path := p.Path("events.jsonl")
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	unlock, err := lock(path)
	if err != nil {
		return err
	}
	defer unlock()
	batch, err := read(path)
	if err == nil && len(batch.Events)+batch.Dropped > 0 {
		err = p.Queue("events."+channel.NewID(), batch)
	}
	if err != nil {
		return err
	}
	return os.RemoveAll(path)
}

// Local returns this computer's own history, the oldest first.
func Local(home state.Home) ([]message.GateEvent, error) {
	older, olderErr := read(home.Path("history.jsonl.1"))
	newer, err := read(home.Path("history.jsonl"))
	return append(older.Events, newer.Events...), errors.Join(olderErr, err)
}

func read(path string) (batch message.GateEvents, err error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return batch, nil
	}
	for line := range bytes.Lines(data) {
		var e entry
		if json.Unmarshal(line, &e) == nil && e.Version == formatVersion {
			batch.Events = append(batch.Events, e.GateEvent)
		} else {
			batch.Dropped++
		}
	}
	return batch, err
}
