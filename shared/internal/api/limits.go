package api

import (
	"github.com/agentconstitution/agent-constitution/shared/internal/store"
)

// What each end of a channel may push.
const (
	// DefaultPushRate is in pushes a minute.
	DefaultPushRate = 300
	// DefaultDailyBytes holds the largest health share three times over.
	DefaultDailyBytes = 512 << 20

	// Small messages, such as requests and decisions, pass the daily bytes until they alone come to smallBytes.
	maxSmall   = 4 << 10
	smallBytes = 16 << 20

	// So many alerts a day pass both limits.
	maxAlert    = 16 << 10
	dailyAlerts = 500
)

// goodbyeID is an alert unasked, since the first release's agents cannot ask.
const goodbyeID = "goodbye"

// usageOf returns what a push adds to its sender's day.
func usageOf(body []byte, alert bool) store.Usage {
	var usage store.Usage
	if alert && len(body) <= maxAlert {
		usage.Alerts = 1
	}
	if len(body) <= maxSmall {
		usage.Small = int64(len(body))
	} else {
		usage.Large = int64(len(body))
	}
	return usage
}

// passesAsAlert reports whether a push has a place in the room that is kept for alerts.
func passesAsAlert(push store.Push, before store.Admission) bool {
	return push.Usage.Alerts > 0 && before.Today.Alerts < dailyAlerts
}

// limit returns the refusal of a push that is over a limit.
func (a *API) limit(push store.Push, before store.Admission) error {
	today := before.Today.Plus(push.Usage)
	switch {
	case passesAsAlert(push, before):
		return nil
	case today.Small+today.Large > a.cfg.DailyBytes && (push.Usage.Large > 0 || today.Small > smallBytes):
		return errDailyLimit
	case before.Earlier >= a.cfg.PushRate:
		return errPushRate
	default:
		return nil
	}
}
