package message

// HealthSync carries health data to the agent, in thread "health": either one
// part of a filtered export, or finished snapshots.
type HealthSync struct {
	// Transfer names the whole transfer, and stays the same when it is resent.
	Transfer string `json:"transfer"`
	// Sequence rises with each of a phone's transfers, so that a delayed one
	// cannot undo a later one.
	Sequence int64 `json:"sequence"`

	// Part counts from 0 up to Parts-1.
	Part  int `json:"part"`
	Parts int `json:"parts,omitempty"`
	// From is the first day that the owner shares, as YYYY-MM-DD, or "" for all.
	From string `json:"from,omitempty"`
	// Data is this part's piece of one gzip stream.
	Data Bytes `json:"data,omitempty"`

	Snapshots []HealthSnapshot `json:"snapshots,omitempty"`
}

// MessageType implements Message.
func (HealthSync) MessageType() string { return "health_sync" }

// HealthAck tells the phone what became of a whole transfer.
type HealthAck struct {
	Transfer string `json:"transfer"`
	// Error says why nothing was stored. It is empty on success.
	Error string `json:"error,omitempty"`
	// Days counts the days with data, from First to Last.
	Days  int    `json:"days"`
	First string `json:"first,omitempty"`
	Last  string `json:"last,omitempty"`
	// Metrics counts the days that hold each snapshot key.
	Metrics map[string]int `json:"metrics,omitempty"`
	// Warnings describe the records that were left out.
	Warnings []string `json:"warnings,omitempty"`
}

// MessageType implements Message.
func (HealthAck) MessageType() string { return "health_ack" }

// CanHealthForget is the ability to take a HealthForget or a HealthRecall, and to send HealthHoldings.
const CanHealthForget = "health-forget"

// HealthRecall stops a transfer. It is sent with the id of each of its parts,
// so that it replaces them on the relay.
type HealthRecall struct {
	Transfer string `json:"transfer"`
}

// MessageType implements Message.
func (HealthRecall) MessageType() string { return "health_recall" }

// HealthForget withdraws figures. It is numbered and confirmed as a transfer is.
type HealthForget struct {
	Transfer string `json:"transfer"`
	Sequence int64  `json:"sequence"`
	// Metrics are snapshot keys. None means everything.
	Metrics []string `json:"metrics,omitempty"`
}

// MessageType implements Message.
func (HealthForget) MessageType() string { return "health_forget" }

// HealthHoldingsID is the id of every HealthHoldings, so that each replaces the last on the relay.
const HealthHoldingsID = "health-holdings"

// HealthHoldings says what the agent holds, wherever it came from.
type HealthHoldings struct {
	// Revision rises with each one. It is the time in Unix milliseconds, unless the clock went back.
	Revision int64 `json:"revision"`
	HealthSpan
	// Metrics are by snapshot key.
	Metrics map[string]HealthSpan `json:"metrics"`
	// Unreadable counts the days whose snapshot cannot be read.
	Unreadable int `json:"unreadable,omitempty"`
	// Watching says that the agent also reads a folder of exports.
	Watching bool `json:"watching,omitempty"`
}

// MessageType implements Message.
func (HealthHoldings) MessageType() string { return "health_holdings" }

// A HealthSpan counts the days with data, from First to Last.
type HealthSpan struct {
	Days  int    `json:"days"`
	First string `json:"first,omitempty"`
	Last  string `json:"last,omitempty"`
}

// A HealthSnapshot is one local day's figures. What was not measured is nil.
type HealthSnapshot struct {
	// Version is the format's version. A sender may leave it out, meaning 1.
	Version int    `json:"version,omitempty"`
	Date    string `json:"date"`

	Steps               *float64 `json:"steps,omitempty"`
	DistanceKm          *float64 `json:"distance_km,omitempty"`
	FlightsClimbed      *float64 `json:"flights_climbed,omitempty"`
	ActiveKcal          *float64 `json:"active_kcal,omitempty"`
	ExerciseMinutes     *float64 `json:"exercise_minutes,omitempty"`
	SleepHours          *float64 `json:"sleep_hours,omitempty"`
	SleepDeepHours      *float64 `json:"sleep_deep_hours,omitempty"`
	SleepREMHours       *float64 `json:"sleep_rem_hours,omitempty"`
	SleepLightHours     *float64 `json:"sleep_light_hours,omitempty"`
	RestingHeartRateBPM *float64 `json:"resting_heart_rate_bpm,omitempty"`
	WalkingHeartRateBPM *float64 `json:"walking_heart_rate_bpm,omitempty"`
	HRVMs               *float64 `json:"hrv_ms,omitempty"`
	VO2MaxMlKgMin       *float64 `json:"vo2_max_ml_kg_min,omitempty"`
	WeightKg            *float64 `json:"weight_kg,omitempty"`
	BodyFatPercent      *float64 `json:"body_fat_percent,omitempty"`

	Workouts []HealthWorkout `json:"workouts,omitempty"`
}

// A HealthWorkout is one workout, filed under the day on which it began.
type HealthWorkout struct {
	Type string `json:"type"`
	// Start is in RFC 3339, with the local offset.
	Start           string   `json:"start,omitempty"`
	DurationMinutes float64  `json:"duration_minutes"`
	ActiveKcal      *float64 `json:"active_kcal,omitempty"`
}
