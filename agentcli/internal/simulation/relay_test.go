package simulation

import (
	"bytes"
	"encoding/json"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
)

// faultRate is the share of the agent's requests that meet a fault.
const faultRate = 0.15

type item struct {
	ID        string          `json:"id"`
	Receipt   string          `json:"receipt"`
	ExpiresIn int             `json:"expiresIn"`
	Body      json.RawMessage `json:"body"`
}

// A relay keeps its mailboxes in memory. It is honest with the phone, and
// does to the agent all that one can who holds no key.
type relay struct {
	random *rand.Rand
	// boxes holds the agent's threads, and inbox what waits for the phone.
	boxes map[string][]item
	inbox []item
	// past holds recent messages of the phone's, to hand out again.
	past   []item
	serial int
	faults int

	// beforePull lets the owner act while the agent waits on a thread.
	beforePull func(thread string)
	// delivered is told of each message that reaches the agent whole, in its own thread.
	delivered func(thread, id string)
}

// relays routes each simulated relay's address to it.
type relays map[string]*relay

func (all relays) RoundTrip(req *http.Request) (*http.Response, error) {
	body, _ := io.ReadAll(req.Body)
	if err := req.Context().Err(); err != nil {
		return nil, err
	}
	status, answer := all[req.URL.Host].serve(path.Base(req.URL.Path), req.URL.Query(), body)
	data, err := json.Marshal(answer)
	header := http.Header{"Relay-Protocol": {"1"}}
	return &http.Response{StatusCode: status, Header: header, Body: io.NopCloser(bytes.NewReader(data))}, err
}

func (r *relay) serve(route string, query url.Values, body []byte) (status int, answer any) {
	fault, thread, byAgent := "", query.Get("thread"), query.Get("role") == "gateway"
	if byAgent && r.random.Float64() < faultRate {
		kinds := []string{"refuse", "fail", "lose answer", "withhold", "corrupt", "replay", "slow"}
		fault, r.faults = kinds[r.random.IntN(len(kinds))], r.faults+1
	}
	switch fault {
	case "refuse":
		return http.StatusServiceUnavailable, nil
	case "fail":
		return http.StatusBadRequest, nil
	case "slow":
		time.Sleep(time.Duration(r.random.IntN(2500)) * time.Millisecond)
	}
	switch route {
	case "push":
		answer = r.push(byAgent, thread, query.Get("id"), body, fault == "withhold")
	case "pull":
		answer = r.pull(byAgent, thread, fault)
	case "ack":
		answer = r.ack(body)
	}
	if fault == "lose answer" {
		return http.StatusBadGateway, nil
	}
	return http.StatusOK, answer
}

func (r *relay) push(byAgent bool, thread, id string, body []byte, withhold bool) any {
	r.serial++
	pushed := item{id, thread + " " + strconv.Itoa(r.serial), 1800, body}
	if !byAgent {
		r.boxes[thread] = append(r.boxes[thread], pushed)
		r.past = append(r.past[max(0, len(r.past)-50):], pushed)
	} else if !withhold && !strings.Contains(id, ".") { // The owner here reads only requests.
		r.inbox = append(r.inbox, pushed)
	}
	return map[string]any{"id": id, "notified": true}
}

func (r *relay) pull(byAgent bool, thread, fault string) []item {
	if !byAgent {
		items := append([]item{}, r.inbox...)
		r.inbox = nil
		return items
	}
	r.beforePull(thread)
	items := append([]item{}, r.boxes[thread]...)
	switch {
	case fault == "withhold" || fault == "lose answer":
		return []item{}
	case fault == "replay" && len(r.past) > 0:
		items = []item{r.past[r.random.IntN(len(r.past))]}
	case fault == "corrupt" && len(items) > 0:
		body := bytes.Clone(items[0].Body)
		at := len(body) - 20
		body[at] = map[bool]byte{true: 'B', false: 'A'}[body[at] == 'A']
		items[0].Body = body
		return items[:1]
	}
	for _, it := range items {
		if strings.HasPrefix(it.Receipt, thread+" ") {
			r.delivered(thread, it.ID)
		}
	}
	return items
}

func (r *relay) ack(body []byte) any {
	var request struct{ Receipts []string }
	_ = json.Unmarshal(body, &request) // The client wrote it.
	for _, receipt := range request.Receipts {
		thread, _, _ := strings.Cut(receipt, " ")
		r.boxes[thread] = slices.DeleteFunc(r.boxes[thread], func(it item) bool { return it.Receipt == receipt })
	}
	return struct{}{}
}
