package export

import "slices"

// The keys that stand for more than one field.
const (
	workoutsKey = "workouts"
	sleepKey    = "sleep_hours"
	energyKey   = "active_kcal"
)

// Keys lists the keys of a snapshot's figures.
func Keys() []string {
	keys := make([]string, len(Metrics), len(Metrics)+1)
	for i, m := range Metrics {
		keys[i] = m.Key
	}
	return append(keys, workoutsKey)
}

// KeysOf lists the keys of the figures that s has.
func KeysOf(s *Snapshot) (keys []string) {
	for _, m := range Metrics {
		if *m.Field(s) != nil {
			keys = append(keys, m.Key)
		}
	}
	if len(s.Workouts) > 0 {
		keys = append(keys, workoutsKey)
	}
	return keys
}

// Remove takes figures out of s, and reports whether it had any of them. Sleep
// takes its stages with it, and active energy that of each workout.
func Remove(s *Snapshot, keys []string) (removed bool) {
	drop := func(field **float64) {
		removed = removed || *field != nil
		*field = nil
	}
	for _, m := range Metrics {
		if slices.Contains(keys, m.Key) || m.Kind == Sleep && slices.Contains(keys, sleepKey) {
			drop(m.Field(s))
		}
	}
	if slices.Contains(keys, energyKey) {
		for i := range s.Workouts {
			drop(&s.Workouts[i].ActiveKcal)
		}
	}
	if slices.Contains(keys, workoutsKey) && len(s.Workouts) > 0 {
		s.Workouts, removed = nil, true
	}
	return removed
}
