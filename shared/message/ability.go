package message

// Abilities, for Heartbeat.Can and Policy.Requires. An agent that lists none has
// what version 1 of the wire describes, and no more.
const (
	CanNever       = "never"        // Rule.Action
	CanConditions  = "conditions"   // Rule.Only and Rule.Except
	CanOutcomes    = "outcomes"     // says what became of each request, in a RequestStatus
	CanDesk        = "desk"         // Policy.DeskUntil
	CanAway        = "away"         // Policy.Away
	CanSectionOnly = "section-only" // Policy.SectionOnly

	// CanEffect and CanFree are followed by the name of an effect, or a value of Scope.Free.
	CanEffect = "effect:"
	CanFree   = "free:"
)
