package harness

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
)

// Answer is an HTTP response. If none came, Status is 0 and Body says why.
type Answer struct {
	Status int
	Header http.Header
	Body   string

	t testing.TB
}

// Curl makes one request as curl would: no retry, no redirect followed, and no
// header but those given as "Name: value". It is safe to call from any goroutine.
func Curl(t testing.TB, method, url, body string, headers ...string) Answer {
	request, err := http.NewRequestWithContext(Context(t), method, url, strings.NewReader(body))
	if err != nil {
		return Answer{Body: err.Error(), t: t}
	}
	request.Header.Set("Accept-Encoding", "identity")
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return Answer{Body: err.Error(), t: t}
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		return Answer{Body: err.Error(), t: t}
	}
	return Answer{response.StatusCode, response.Header, string(data), t}
}

// Bearer returns the header that carries a token.
func Bearer(token string) string { return "Authorization: Bearer " + token }

// Want fails the test unless the status is this, and the body holds all of parts.
func (a Answer) Want(status int, parts ...string) Answer {
	a.t.Helper()
	if a.Status != status {
		a.t.Fatalf("status %d, want %d: %.500s", a.Status, status, a.Body)
	}
	Contains(a.t, a.Body, parts...)
	return a
}

// Decode wants a success, and fills v from its JSON.
func (a Answer) Decode(v any) {
	a.t.Helper()
	Must(a.t, json.Unmarshal([]byte(a.Want(http.StatusOK).Body), v))
}

// PlainChannel is a channel opened over plain HTTP, with no keys at either end.
type PlainChannel struct {
	ID, URL, AppToken, GatewayToken string

	t testing.TB
}

// OpenChannel opens a pairing and claims it.
func OpenChannel(t testing.TB, relay *Relay) *PlainChannel {
	t.Helper()
	var opened, claimed struct{ Slot, ChannelID, Token string }
	Curl(t, http.MethodPost, relay.URL+"/pair", `{"offer": "an offer"}`, Bearer(relay.Key)).Decode(&opened)
	Curl(t, http.MethodPost, relay.URL+"/pair/"+opened.Slot+"/claim", "").Decode(&claimed)
	return &PlainChannel{opened.ChannelID, relay.URL + "/channel/" + opened.ChannelID, opened.Token, claimed.Token, t}
}

// Do makes a request such as "GET /pull?role=app". It sends the agent's token
// if the request names role=gateway, and otherwise the app's.
func (c *PlainChannel) Do(request, body string) Answer {
	method, path, _ := strings.Cut(request, " ")
	token := c.AppToken
	if strings.Contains(path, "role=gateway") {
		token = c.GatewayToken
	}
	return Curl(c.t, method, c.URL+path, body, Bearer(token))
}

// Drain pulls and acknowledges a role's default thread until it is empty, and
// returns the bodies by id.
func (c *PlainChannel) Drain(role string) map[string]string {
	c.t.Helper()
	bodies := map[string]string{}
	for {
		var items []struct {
			ID, Receipt string
			Body        json.RawMessage
		}
		if c.Do("GET /pull?ack=manual&role="+role, "").Decode(&items); len(items) == 0 {
			return bodies
		}
		var receipts []string
		for _, item := range items {
			if _, again := bodies[item.ID]; again {
				c.t.Fatalf("%s came back after its acknowledgement", item.ID)
			}
			bodies[item.ID], receipts = string(item.Body), append(receipts, `"`+item.Receipt+`"`)
		}
		c.Do("POST /ack?role="+role, `{"receipts": [`+strings.Join(receipts, ",")+`]}`).Want(http.StatusOK)
	}
}
