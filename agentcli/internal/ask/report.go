package ask

import (
	"maps"
	"slices"

	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// end tells the devices what became of a request that is spent. A kept approval was reported when it was given.
func (a Asker) end(t *ticket, state, why string) {
	if !t.kept() {
		a.report(t.record, state, why)
	}
}

// report queues news of a request for each device that was asked. If that fails, the app says that it is not confirmed.
func (a Asker) report(r record, state, why string) {
	status := a.status(r, state, why)
	for _, s := range a.seats() {
		if _, asked := r.Guests[s.channel]; asked || s.owners() {
			_ = s.QueueNews(statusID(), status)
		}
	}
}

func (a Asker) status(r record, state, why string) message.RequestStatus {
	status := message.RequestStatus{RequestID: r.ID, State: state, Why: why, At: a.Now().UnixMilli()}
	if len(r.Guests) > 0 {
		status.Tally = new(a.tally(r))
	}
	return status
}

// tally is zero for a request that went to the owner alone.
func (a Asker) tally(r record) (tally message.Tally) {
	if len(r.Guests) > 0 {
		tally, _ = r.Need.count(r.Need.asks(a.seats()), r.answers())
	}
	return tally
}

func (r record) anyNotified() bool {
	return r.Notified || slices.Contains(slices.Collect(maps.Values(r.Guests)), true)
}

func statusID() string { return "status." + channel.NewID() }
