package faults

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

type fault string

var faults = []fault{"drop request", "drop answer", "delay", "repeat", "reorder", "corrupt request", "corrupt answer", "refuse"}

// faultRate is the share of requests that meet a fault.
const faultRate = 0.12

// address is a message's place on the relay; role is its sender's.
type address struct{ role, thread, id string }

// proxy stands between every client and the relay.
type proxy struct {
	relay   string
	client  http.Client
	faulty  atomic.Bool
	repeats sync.WaitGroup

	mu       sync.Mutex
	random   *rand.Rand
	injected map[fault]int
	// accepted holds when the relay first took each message. Where the proxy
	// itself has sent other bytes in a message's place, it is in spoiled.
	accepted map[address]time.Time
	spoiled  map[address]bool
}

func newProxy(relay string, seed uint64) *proxy {
	return &proxy{
		relay: relay, client: http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}},
		random: rand.New(rand.NewPCG(seed, 0)), injected: map[fault]int{}, accepted: map[address]time.Time{}, spoiled: map[address]bool{},
	}
}

func addressOf(u *url.URL) address {
	return address{u.Query().Get("role"), u.Query().Get("thread"), u.Query().Get("id")}
}

// draw picks a request's fault, if any, and a fraction that says where or how long.
func (p *proxy) draw(r *http.Request) (fault, float64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.faulty.Load() || p.random.Float64() > faultRate {
		return "", 0
	}
	f := faults[p.random.IntN(len(faults))]
	p.injected[f]++
	if f == "corrupt request" {
		p.spoiled[addressOf(r.URL)] = true
	}
	return f, p.random.Float64()
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	f, fraction := p.draw(r)
	pause := time.Duration(fraction * float64(300*time.Millisecond))
	switch f {
	case "drop request":
		panic(http.ErrAbortHandler)
	case "refuse":
		w.WriteHeader(http.StatusServiceUnavailable)
		return
	case "delay":
		if fraction > 0.9 { // A slow relay, on both sides of the 3 seconds that a fetch may take.
			pause = time.Duration((fraction - 0.87) * float64(30*time.Second))
		}
		time.Sleep(pause)
	case "corrupt request":
		flipBit(body, fraction)
	case "repeat":
		again := r.Clone(context.Background())
		p.repeats.Go(func() {
			time.Sleep(pause)
			ctx, cancel := context.WithTimeout(context.Background(), time.Second)
			defer cancel()
			p.forward(ctx, again, body)
		})
	}
	status, answer := p.forward(r.Context(), r, body)
	var items []json.RawMessage
	switch {
	case status == 0 || f == "drop answer":
		panic(http.ErrAbortHandler)
	case f == "corrupt answer":
		flipBit(answer, fraction)
	case f == "reorder" && json.Unmarshal(answer, &items) == nil:
		slices.Reverse(items)
		answer, _ = json.Marshal(items)
	}
	w.WriteHeader(status)
	_, _ = w.Write(answer)
}

// forward returns status 0 if the relay is down.
func (p *proxy) forward(ctx context.Context, r *http.Request, body []byte) (status int, answer []byte) {
	req, err := http.NewRequestWithContext(ctx, r.Method, p.relay+r.URL.RequestURI(), bytes.NewReader(body))
	if err != nil {
		return 0, nil
	}
	req.Header.Set("Authorization", r.Header.Get("Authorization"))
	resp, err := p.client.Do(req)
	if err != nil {
		return 0, nil
	}
	defer resp.Body.Close()
	if answer, err = io.ReadAll(resp.Body); err != nil {
		return 0, nil
	}
	if resp.StatusCode == http.StatusOK && strings.HasSuffix(r.URL.Path, "/push") {
		p.mu.Lock()
		defer p.mu.Unlock()
		if at := addressOf(r.URL); p.accepted[at].IsZero() {
			p.accepted[at] = time.Now()
		}
	}
	return resp.StatusCode, answer
}

// intact returns when each message that was not spoiled was accepted. An errand may still be sending.
func (p *proxy) intact() map[address]time.Time {
	p.mu.Lock()
	defer p.mu.Unlock()
	messages := maps.Clone(p.accepted)
	maps.DeleteFunc(messages, func(at address, _ time.Time) bool { return p.spoiled[at] })
	return messages
}

// tally returns how often each fault was injected.
func (p *proxy) tally() map[fault]int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return maps.Clone(p.injected)
}

func flipBit(data []byte, fraction float64) {
	if len(data) > 0 {
		data[int(fraction*float64(len(data)))] ^= 1
	}
}
