// Package health keeps the owner's health history in the workspace: a snapshot
// for each day in personal/health-history, and a dashboard in
// personal/health.md. Data comes from files on this machine, from a watched
// folder and from the phone; package export interprets it.
package health

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"runtime/debug"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/health/export"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/plainfile"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// A Store is one workspace's health data. Any number of processes may share it.
type Store struct {
	Workspace string
	Now       func() time.Time
	// Progress, if set, is told now and then how much of a file has been read.
	Progress func(done, total int64)
}

// DashboardPath returns where health.md is.
func (s *Store) DashboardPath() string { return filepath.Join(s.Workspace, "personal", "health.md") }

func (s *Store) historyDir() string { return filepath.Join(s.Workspace, "personal", "health-history") }
func (s *Store) syncDir() string    { return filepath.Join(s.Workspace, "personal", ".health-sync") }
func (s *Store) statePath() string  { return filepath.Join(s.syncDir(), "state.json") }
func (s *Store) today() string      { return s.Now().Format(time.DateOnly) }

func (s *Store) newBatch(ctx context.Context) *export.Batch {
	// By default the heap may double between collections. A batch is plain
	// numbers, which cost the collector next to nothing, so it can run sooner.
	debug.SetGCPercent(20)
	batch := export.NewBatch(ctx)
	batch.Progress = s.Progress
	return batch
}

const stateVersion = 1

// syncState is the settings, and what has been read so far.
type syncState struct {
	Version int   `json:"version"`
	Units   Units `json:"units,omitempty"`

	Folder string              `json:"folder,omitempty"`
	Files  map[string]seenFile `json:"files,omitempty"`

	// Sequence is the highest that was applied from Channel.
	Channel  string    `json:"channel,omitempty"`
	Sequence int64     `json:"sequence,omitempty"`
	Receipts []receipt `json:"receipts,omitempty"`
}

func (s *Store) loadState() (syncState, error) {
	st := syncState{Version: stateVersion}
	data, err := plainfile.Read(s.statePath(), 64)
	if errors.Is(err, fs.ErrNotExist) {
		return st, nil
	}
	if err == nil {
		err = decodeVersioned(s.statePath(), data, stateVersion, &st)
	}
	return st, err
}

// update runs change under the store's lock. The state is saved even if change
// fails, since it records what was done before the failure.
func (s *Store) update(ctx context.Context, change func(*syncState) error) error {
	unlock, err := state.Lock(ctx, filepath.Join(s.syncDir(), "lock"))
	if err != nil {
		return err
	}
	defer unlock()
	st, err := s.loadState()
	if err != nil {
		return err
	}
	changeErr := change(&st)
	data, err := encode(st)
	if err == nil {
		err = writeIfChanged(s.statePath(), data)
	}
	return errors.Join(changeErr, err)
}

func writeIfChanged(path string, data []byte) error {
	if old, err := plainfile.Read(path, 64); err == nil && bytes.Equal(old, data) {
		return nil
	}
	return state.WriteFile(path, data)
}

// SetUnits chooses the dashboard's units. Snapshots are always metric.
func (s *Store) SetUnits(ctx context.Context, units Units) error {
	if units != Metric && units != Imperial {
		return fmt.Errorf("%q is no system of units; choose %s or %s", units, Metric, Imperial)
	}
	return s.update(ctx, func(st *syncState) error {
		st.Units = units
		return s.refreshDashboard(units)
	})
}

// Settings returns the dashboard's units, and the watched folder or "".
func (s *Store) Settings() (units Units, folder string, err error) {
	st, err := s.loadState()
	return st.Units, st.Folder, err
}

// A Report says what one import stored.
type Report struct {
	// Origin is a path, or "the phone".
	Origin string
	// Changed counts the snapshots that were written.
	Changed int
	// Withdrawal says that the owner withdrew figures, from Changed days.
	Withdrawal bool
	message.HealthAck
}

func newReport(origin string, result export.Result, changed int) Report {
	r := Report{Origin: origin, Changed: changed}
	r.Days, r.Warnings, r.Metrics = len(result.Days), result.Warnings, map[string]int{}
	if r.Days > 0 {
		r.First, r.Last = result.Days[0].Date, result.Days[r.Days-1].Date
	}
	for _, day := range result.Days {
		for _, key := range export.KeysOf(&day) {
			r.Metrics[key]++
		}
	}
	return r
}
