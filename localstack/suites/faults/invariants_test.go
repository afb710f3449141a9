package faults

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

	"github.com/joho/godotenv"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

func (r *run) checkInvariants() {
	messages := r.proxy.intact()
	// The phone takes in what is left, without answering it.
	r.owner.Waiting(message.Check{})
	cards, err := r.owner.Cards()
	harness.Must(r.t, err)

	spent := map[string]bool{}
	for _, a := range r.attempts {
		if !a.allowed && a.Status != "approved" {
			continue
		}
		if card := cards[a.RequestID]; card.Decision != message.Approved || card.ActionDescription != a.action {
			r.violate("%q ran without its own approval: the phone has %+v", a.action, card)
		}
		if spent[a.RequestID] {
			r.violate("an approval of %q was spent twice", a.action)
		}
		spent[a.RequestID] = true
	}

	for at, accepted := range messages {
		_, reachedPhone := cards[at.id]
		isRequest := at.role == "gateway" && strings.ToUpper(at.id) == at.id
		if time.Since(accepted) < message.RequestLife-time.Minute &&
			(isRequest && !reachedPhone || at.id == "decision" && !r.decisionWaits(at.thread)) {
			r.violate("an accepted message was lost: %+v", at)
		}
	}

	last := r.owner.Edit(func(*message.Policy) {})
	r.agent.Run("refresh").Want(0)
	if s := r.status(); s.PolicyVersion != last.Version || s.OpenRequests != 0 {
		r.violate("did not settle: the agent has %+v, and the phone policy %d", s, last.Version)
	}
}

// decisionWaits looks in a request's thread, where a decision stays until it expires.
func (r *run) decisionWaits(thread string) bool {
	secrets, err := godotenv.Read(r.agent.Home + "/.secrets/relay4agents.env")
	harness.Must(r.t, err)
	pull := httptest.NewRequest(http.MethodGet, "/channel/"+r.owner.ID()+"/pull?role=gateway&ack=manual&thread="+thread, nil)
	pull.Header.Set("Authorization", "Bearer "+secrets["CHANNEL_TOKEN"])
	_, answer := r.proxy.forward(r.t.Context(), pull, nil)
	var items []struct{ ID string }
	return json.Unmarshal(answer, &items) == nil && len(items) == 1 && items[0].ID == "decision"
}
