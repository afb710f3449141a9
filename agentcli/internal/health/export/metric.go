package export

import (
	"math"

	"github.com/agentconstitution/agent-constitution/shared/message"
)

// A Snapshot is one day's figures.
type Snapshot = message.HealthSnapshot

// A Kind says how a day's records become the day's figure.
type Kind uint8

// The kinds of metric.
const (
	Total  Kind = iota // the sum, with overlaps between sources counted once
	Mean               // the mean of the best source's readings
	Latest             // the day's last reading
	Sleep              // hours, from the sleep that ended that day
)

// A Metric is one numeric field of a Snapshot.
type Metric struct {
	Key      string // in a snapshot's JSON
	Label    string
	Unit     string // of the stored figure, as shown to people
	Kind     Kind
	Decimals int
	Field    func(*Snapshot) **float64

	max     float64 // far above any real figure
	measure measure
	apple   string   // after "HKQuantityTypeIdentifier"
	auto    []string // Health Auto Export's names
}

// Metrics lists every metric, in the order in which they are shown.
var Metrics = []Metric{
	{"steps", "Steps", "", Total, 0, func(s *Snapshot) **float64 { return &s.Steps },
		1e6, count, "StepCount", []string{"step_count"}},
	{"distance_km", "Walking and running", "km", Total, 3, func(s *Snapshot) **float64 { return &s.DistanceKm },
		1e4, length, "DistanceWalkingRunning", []string{"walking_running_distance"}},
	{"flights_climbed", "Flights climbed", "", Total, 0, func(s *Snapshot) **float64 { return &s.FlightsClimbed },
		1e5, count, "FlightsClimbed", []string{"flights_climbed"}},
	{"active_kcal", "Active energy", "kcal", Total, 1, func(s *Snapshot) **float64 { return &s.ActiveKcal },
		maxKcal, energy, "ActiveEnergyBurned", []string{"active_energy"}},
	{"exercise_minutes", "Exercise", "min", Total, 1, func(s *Snapshot) **float64 { return &s.ExerciseMinutes },
		maxMinutes, duration, "AppleExerciseTime", []string{"apple_exercise_time"}},
	{"sleep_hours", "Sleep", "h", Sleep, 2, func(s *Snapshot) **float64 { return &s.SleepHours },
		maxSleepHours, duration, "", nil},
	{"sleep_deep_hours", "Deep sleep", "h", Sleep, 2, func(s *Snapshot) **float64 { return &s.SleepDeepHours },
		maxSleepHours, duration, "", nil},
	{"sleep_rem_hours", "REM sleep", "h", Sleep, 2, func(s *Snapshot) **float64 { return &s.SleepREMHours },
		maxSleepHours, duration, "", nil},
	{"sleep_light_hours", "Light sleep", "h", Sleep, 2, func(s *Snapshot) **float64 { return &s.SleepLightHours },
		maxSleepHours, duration, "", nil},
	{"resting_heart_rate_bpm", "Resting heart rate", "bpm", Mean, 1,
		func(s *Snapshot) **float64 { return &s.RestingHeartRateBPM },
		400, pulse, "RestingHeartRate", []string{"resting_heart_rate"}},
	{"walking_heart_rate_bpm", "Walking heart rate", "bpm", Mean, 1,
		func(s *Snapshot) **float64 { return &s.WalkingHeartRateBPM },
		400, pulse, "WalkingHeartRateAverage", []string{"walking_heart_rate_average", "walking_heart_rate"}},
	{"hrv_ms", "Heart rate variability", "ms", Mean, 1, func(s *Snapshot) **float64 { return &s.HRVMs },
		2000, interval, "HeartRateVariabilitySDNN", []string{"heart_rate_variability"}},
	{"vo2_max_ml_kg_min", "VO2 max", "mL/kg/min", Latest, 2, func(s *Snapshot) **float64 { return &s.VO2MaxMlKgMin },
		200, uptake, "VO2Max", []string{"vo2_max", "vo2max"}},
	{"weight_kg", "Weight", "kg", Latest, 2, func(s *Snapshot) **float64 { return &s.WeightKg },
		1000, mass, "BodyMass", []string{"weight_body_mass"}},
	{"body_fat_percent", "Body fat", "%", Latest, 2, func(s *Snapshot) **float64 { return &s.BodyFatPercent },
		100, percent, "BodyFatPercentage", []string{"body_fat_percentage"}},
}

const (
	maxKcal       = 1e6
	maxMinutes    = 30 * 24 * 60
	maxSleepHours = 48
)

// possible reports whether v could have been measured. Nobody weighs nothing,
// but a day can pass without a step. NaN fails every comparison.
func (m *Metric) possible(v float64) bool {
	return v <= m.max && (v > 0 || v == 0 && m.Kind == Total)
}

// set stores v in s at the metric's precision.
func (m *Metric) set(s *Snapshot, v float64) {
	*m.Field(s) = new(round(v, m.Decimals))
}

func round(v float64, decimals int) float64 {
	scale := math.Pow10(decimals)
	return math.Round(v*scale) / scale
}
