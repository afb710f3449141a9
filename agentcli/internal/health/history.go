package health

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/health/export"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/plainfile"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// snapshotVersion is the version of the files in health-history.
const snapshotVersion = 1

func (s *Store) snapshotPath(date string) string { return filepath.Join(s.historyDir(), date+".json") }

// dates lists the days that have a snapshot, oldest first.
func (s *Store) dates() ([]string, error) {
	entries, err := os.ReadDir(s.historyDir())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var dates []string
	for _, entry := range entries {
		date, ok := strings.CutSuffix(entry.Name(), ".json")
		if _, err := time.Parse(time.DateOnly, date); ok && err == nil {
			dates = append(dates, date)
		}
	}
	return dates, nil
}

// History returns the snapshots, oldest first, of that many days up to the
// newest one. A day in the future, from a device's wrong clock, does not push
// the real ones out.
func (s *Store) History(days int) ([]export.Snapshot, error) {
	dates, err := s.dates()
	if err != nil || len(dates) == 0 {
		return nil, err
	}
	// The phone can be a day ahead of this machine.
	if future, _ := slices.BinarySearch(dates, addDays(s.today(), 2)); future > 0 {
		dates = dates[:future]
	}
	var history []export.Snapshot
	for _, date := range dates {
		if daysBetween(date, dates[len(dates)-1]) >= days {
			continue
		}
		snapshot, _, err := s.load(date)
		if err != nil {
			return nil, err
		}
		history = append(history, snapshot)
	}
	return history, nil
}

// load returns a day's snapshot, and the bytes that it was read from.
func (s *Store) load(date string) (export.Snapshot, []byte, error) {
	var snapshot export.Snapshot
	path := s.snapshotPath(date)
	data, err := plainfile.Read(path, 1)
	if err == nil {
		err = decodeVersioned(path, data, snapshotVersion, &snapshot)
	}
	snapshot.Version, snapshot.Date = snapshotVersion, date
	return snapshot, data, err
}

// decodeVersioned refuses unknown fields, which a rewrite would lose.
func decodeVersioned(path string, data []byte, version int, into any) error {
	var head struct{ Version int }
	err := json.Unmarshal(data, &head)
	if head.Version > version {
		return fmt.Errorf("%s %w", path, state.ErrNewer)
	}
	if err == nil {
		dec := json.NewDecoder(bytes.NewReader(data))
		dec.DisallowUnknownFields()
		err = dec.Decode(into)
	}
	if err != nil {
		return fmt.Errorf("%s %w (%w); move it away and try again", path, state.ErrDamaged, err)
	}
	return nil
}

func encode(v any) ([]byte, error) {
	data, err := json.MarshalIndent(v, "", "  ")
	return append(data, '\n'), err
}

// A freshness says how new figures stand against those already stored.
type freshness uint8

const (
	current    freshness = iota // they replace them
	unfinished                  // they may be part of the day, so a larger stored total stands
	delayed                     // later data came first, so stored readings stand too
)

// merge lays in over stored. What in lacks is kept.
func merge(stored, in export.Snapshot, fresh freshness) export.Snapshot {
	if fresh == unfinished && isFuller(stored, in) {
		fresh = delayed
	}
	wins := func(old, v *float64, grows bool) bool {
		switch {
		case v == nil:
			return false
		case old == nil, fresh == current:
			return true
		case grows:
			return *v >= *old
		}
		return fresh == unfinished
	}
	// Stages belong to their total: they come and go with it.
	newSleep := wins(stored.SleepHours, in.SleepHours, true)
	otherSleep := newSleep && stored.SleepHours != nil && *stored.SleepHours != *in.SleepHours
	for _, m := range export.Metrics {
		old, v := m.Field(&stored), *m.Field(&in)
		if m.Kind == export.Sleep && in.SleepHours != nil {
			if otherSleep || newSleep && v != nil {
				*old = v
			}
		} else if wins(*old, v, m.Kind == export.Total) {
			*old = v
		}
	}
	if len(in.Workouts) > 0 {
		if fresh != current {
			in.Workouts = withOthers(in.Workouts, stored.Workouts)
		}
		stored.Workouts = in.Workouts
	}
	return stored
}

// dropEvening clears a stored sleep that is longer than in's by just the evening:
// an export that ended at midnight took the start of that night for a nap.
func dropEvening(stored *export.Snapshot, in export.Snapshot, evening float64) {
	const rounding = 0.011
	if evening == 0 || stored.SleepHours == nil || in.SleepHours == nil {
		return
	}
	if math.Abs(*stored.SleepHours-*in.SleepHours-evening) < rounding {
		export.Remove(stored, []string{"sleep_hours"})
	}
}

// isFuller reports whether a has seen more of the day than b, by any total.
func isFuller(a, b export.Snapshot) bool {
	return slices.ContainsFunc(export.Metrics, func(m export.Metric) bool {
		x, y := *m.Field(&a), *m.Field(&b)
		return m.Kind == export.Total && x != nil && y != nil && *x > *y
	})
}

// withOthers adds to workouts those of others that are at another time.
func withOthers(workouts, others []message.HealthWorkout) []message.HealthWorkout {
	start := func(w message.HealthWorkout) time.Time {
		t, _ := time.Parse(time.RFC3339, w.Start) // Those with no start all meet.
		return t
	}
	all := slices.Clone(workouts)
	for _, other := range others {
		same := slices.ContainsFunc(workouts, func(w message.HealthWorkout) bool {
			later := start(other).Sub(start(w)).Minutes()
			return later == 0 || -other.DurationMinutes/2 < later && later < w.DurationMinutes/2
		})
		if !same {
			all = append(all, other)
		}
	}
	slices.SortStableFunc(all, func(a, b message.HealthWorkout) int { return start(a).Compare(start(b)) })
	return all
}

// save merges days into the history and refreshes the dashboard. It returns how
// many files changed. Nothing is written until every day has been merged.
func (s *Store) save(result export.Result, fresh freshness, units Units) (int, error) {
	// The dashboard's days must be readable too, or this would fail half done.
	if _, err := s.History(lookBackDays); err != nil {
		return 0, err
	}
	changed := map[string][]byte{}
	for _, day := range result.Days {
		stored, before, err := s.load(day.Date)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return 0, err
		}
		dayFresh := fresh
		if result.Partial[day.Date] {
			dropEvening(&stored, day, result.Evenings[day.Date])
			dayFresh = max(fresh, unfinished)
		}
		after, err := encode(merge(stored, day, dayFresh))
		if err != nil {
			return 0, err
		}
		if !bytes.Equal(before, after) {
			changed[s.snapshotPath(day.Date)] = after
		}
	}
	if err := writeAll(changed); err != nil {
		return 0, err
	}
	return len(changed), s.refreshDashboard(units)
}

// writeAll writes side by side, so that years of days share their waits for the disk.
func writeAll(files map[string][]byte) error {
	var (
		group sync.WaitGroup
		slots = make(chan struct{}, 16)
		once  sync.Once
		first error
	)
	for path, data := range files {
		slots <- struct{}{}
		group.Go(func() {
			defer func() { <-slots }()
			if err := state.WriteFile(path, data); err != nil {
				once.Do(func() { first = err })
			}
		})
	}
	group.Wait()
	return first
}

func addDays(date string, days int) string {
	t, _ := time.Parse(time.DateOnly, date)
	return t.AddDate(0, 0, days).Format(time.DateOnly)
}

func daysBetween(from, to string) int {
	a, _ := time.Parse(time.DateOnly, from)
	b, _ := time.Parse(time.DateOnly, to)
	return int((b.Unix() - a.Unix()) / (24 * 60 * 60))
}
