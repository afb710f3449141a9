// Package apitest calls a relay's handler the way a plain HTTP client would,
// for the tests of the packages that make up a relay.
package apitest

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/shared/internal/wire"
)

// Key is the relay key that Relay.Open sends.
const Key = "the relay key"

// Relay is a relay under test.
type Relay struct {
	testing.TB
	Handler http.Handler
}

// Answer is a response.
type Answer struct {
	*httptest.ResponseRecorder
	t testing.TB
}

// Serve answers a request.
func (r Relay) Serve(request *http.Request) Answer {
	recorder := httptest.NewRecorder()
	r.Handler.ServeHTTP(recorder, request)
	return Answer{recorder, r.TB}
}

// Do sends a request, with no Authorization if token is empty.
func (r Relay) Do(method, target, token, body string) Answer {
	request := httptest.NewRequestWithContext(r.Context(), method, target, strings.NewReader(body))
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	return r.Serve(request)
}

// OK requires a success.
func (a Answer) OK() Answer {
	a.t.Helper()
	if a.Code != http.StatusOK {
		a.t.Fatalf("got %d %s, want 200", a.Code, a.Body)
	}
	return a
}

// Refused requires an error in the relay's shape.
func (a Answer) Refused(status int, code string) Answer {
	a.t.Helper()
	var refusal wire.Error
	if err := json.Unmarshal(a.Body.Bytes(), &refusal); err != nil || a.Code != status || refusal.Code != code ||
		refusal.Message == "" {
		a.t.Fatalf("got %d %.200s, want %d %s", a.Code, a.Body, status, code)
	}
	return a
}

// As decodes a success.
func As[T any](a Answer) (value T) {
	a.t.Helper()
	if err := json.Unmarshal(a.OK().Body.Bytes(), &value); err != nil {
		a.t.Fatalf("decode %.200s: %v", a.Body, err)
	}
	return value
}

// End is one role's view of a channel.
type End struct {
	Relay   Relay
	Channel string
	Role    wire.Role
	Token   string
}

// Open opens a pairing.
func (r Relay) Open() (app End, slot string) {
	r.Helper()
	opened := As[wire.PairResponse](r.Do("POST", "/pair", Key, `{"offer":"hello"}`))
	return End{r, opened.ChannelID, wire.App, opened.Token}, opened.Slot
}

// Claim claims a slot.
func (r Relay) Claim(slot string) Answer { return r.Do("POST", "/pair/"+slot+"/claim", "", "") }

// Pair opens a pairing and claims it.
func (r Relay) Pair() (app, agent End) {
	r.Helper()
	app, slot := r.Open()
	claimed := As[wire.ClaimResponse](r.Claim(slot))
	return app, End{r, claimed.ChannelID, wire.Gateway, claimed.Token}
}

// Do calls one of the channel's routes. query is empty or starts with &.
func (e End) Do(method, route, query, body string) Answer {
	return e.Relay.Do(method, "/channel/"+e.Channel+route+"?role="+string(e.Role)+query, e.Token, body)
}

// Push sends a message.
func (e End) Push(query, body string) Answer { return e.Do("POST", "/push", query, body) }

// Pull asks for messages.
func (e End) Pull(query string) Answer { return e.Do("GET", "/pull", query, "") }

// Items pulls with ack=manual.
func (e End) Items(query string) []wire.Item {
	e.Relay.Helper()
	return As[[]wire.Item](e.Pull("&ack=manual" + query))
}

// Ack acknowledges items.
func (e End) Ack(items ...wire.Item) Answer {
	receipts := make([]string, len(items))
	for i, item := range items {
		receipts[i] = `"` + item.Receipt + `"`
	}
	return e.Do("POST", "/ack", "", `{"receipts":[`+strings.Join(receipts, ",")+"]}")
}
