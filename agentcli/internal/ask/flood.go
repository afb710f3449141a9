package ask

import (
	"context"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
)

const (
	// MaxCards is how many held calls may wait for an answer at once.
	MaxCards = 20
	// quietAfterDenial is how long the repeat of a denied call is refused with no card.
	quietAfterDenial = 5 * time.Minute
)

// refusal says why a held call gets no card, or is "".
func (a Asker) refusal(req Request) Status {
	if req.Held == nil {
		return ""
	}
	if state.Within(a.Approver.Path("denied", req.Key), a.Now(), quietAfterDenial) {
		return Repeated
	}
	waiting := 0
	for _, name := range a.names(recordSuffix) {
		if r, live := a.peek(name); live && r.Held != nil && a.unanswered(r) {
			waiting++
		}
	}
	if waiting >= MaxCards {
		return Flooded
	}
	return ""
}

// admit records a request. The lock keeps parallel hooks from each taking the last place.
func (a Asker) admit(req Request, r record) (_ *ticket, refusal Status, err error) {
	if req.Held != nil {
		ctx, cancel := context.WithTimeout(context.Background(), SendLimit)
		defer cancel()
		unlock, err := state.Lock(ctx, a.Approver.Path("requests.lock"))
		if err != nil {
			return nil, "", err
		}
		defer unlock()
		if refusal = a.refusal(req); refusal != "" {
			return nil, refusal, nil
		}
	}
	t, err := a.create(req.Key, r)
	return t, "", err
}

func (a Asker) noteDenial(req Request) {
	if req.Held != nil {
		state.Expire(a.Approver.Path("denied"), a.Now(), quietAfterDenial)
		_ = state.Touch(a.Approver.Path("denied", req.Key), a.Now()) // Without it the owner is asked again.
	}
}
