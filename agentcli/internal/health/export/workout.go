package export

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/agentconstitution/agent-constitution/shared/message"
)

const (
	workoutLabel   = "Workouts"
	maxWorkoutName = 60
	// maxDayWorkouts bounds the work of comparing a day's workouts.
	maxDayWorkouts = 200
)

// A figure is a number and its unit, as written.
type figure struct{ value, unit string }

// A rawWorkout is a workout as a file writes it.
type rawWorkout struct {
	name, start, end string
	duration         figure   // without a value or a unit, the time from start to end
	energy           []figure // to be summed
	source           sourceID
}

type workout struct {
	span
	day    day
	source sourceID
	entry  message.HealthWorkout
}

func (r *records) addWorkout(raw rawWorkout) {
	start, end, ok := r.period(workoutLabel, raw.start, raw.end)
	if !ok {
		return
	}
	minutes := float64(end.unix-start.unix) / 60
	if raw.duration.value != "" && (raw.duration.unit != "" || minutes == 0) {
		if minutes, ok = r.amount(workoutLabel, duration, raw.duration.value, raw.duration.unit); !ok {
			return
		}
	}
	entry := message.HealthWorkout{
		Type: raw.name, Start: start.String(), DurationMinutes: minutes, ActiveKcal: r.workoutEnergy(raw.energy),
	}
	if !tidyWorkout(&entry) {
		r.skip(workoutLabel, "the duration or energy is not possible")
		return
	}
	r.workouts = append(r.workouts, workout{
		span{start.unix, max(end.unix, start.unix+1)}, start.day(), raw.source, entry,
	})
	r.note(start, end)
}

// workoutEnergy returns nil unless every figure can be read.
func (r *records) workoutEnergy(figures []figure) *float64 {
	if len(figures) == 0 {
		return nil
	}
	var sum float64
	for _, f := range figures {
		kcal, ok := r.amount("Workout energy", energy, f.value, f.unit)
		if !ok {
			return nil
		}
		sum += kcal
	}
	return &sum
}

// tidyWorkout rounds w's figures and cuts its name to one short, printable
// line. It reports whether the figures are possible.
func tidyWorkout(w *message.HealthWorkout) bool {
	divides := func(c rune) bool { return c == ' ' || !unicode.IsPrint(c) }
	name := []rune(strings.Join(strings.FieldsFunc(w.Type, divides), " "))
	w.Type = cmp.Or(string(name[:min(len(name), maxWorkoutName)]), "Other")
	w.DurationMinutes = round(w.DurationMinutes, 1)
	var kcal float64
	if w.ActiveKcal != nil {
		kcal = round(*w.ActiveKcal, 1)
		w.ActiveKcal = &kcal
	}
	return w.DurationMinutes >= 0 && w.DurationMinutes <= maxMinutes && kcal >= 0 && kcal <= maxKcal
}

// activityName turns HKWorkoutActivityTypeCoreTraining into "Core Training".
func activityName(identifier string) string {
	var name strings.Builder
	previous := ' '
	for _, c := range strings.TrimPrefix(identifier, "HKWorkoutActivityType") {
		if unicode.IsUpper(c) && unicode.IsLower(previous) {
			name.WriteByte(' ')
		}
		name.WriteRune(c)
		previous = c
	}
	return name.String()
}

// reduceWorkouts drops a workout when a better source recorded most of it too.
func (r *records) reduceWorkouts(sources *sourceTable, days calendar) {
	slices.Reverse(r.workouts) // of two copies, the newer file's goes first
	slices.SortStableFunc(r.workouts, func(a, b workout) int { return sources.compare(a.source, b.source) })
	kept := map[day][]workout{}
	for _, w := range r.workouts {
		same := func(o workout) bool { return w.overlap(o.span) > w.seconds()/2 }
		switch {
		case slices.ContainsFunc(kept[w.day-1], same), slices.ContainsFunc(kept[w.day], same),
			slices.ContainsFunc(kept[w.day+1], same):
		case len(kept[w.day]) == maxDayWorkouts:
			r.skip(workoutLabel, "too many on one day")
		default:
			kept[w.day] = append(kept[w.day], w)
		}
	}
	for d, list := range kept {
		slices.SortStableFunc(list, func(a, b workout) int { return cmp.Compare(a.start, b.start) })
		s := days.on(d)
		for _, w := range list {
			s.Workouts = append(s.Workouts, w.entry)
		}
	}
}
