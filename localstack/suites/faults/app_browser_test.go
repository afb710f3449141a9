//go:build browser

package faults

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/browser"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

// behindFaults serves the app as the relay does, and its channels through the proxy.
// On top of the proxy's own faults, every other batch of messages arrives damaged.
func behindFaults(t *testing.T, relay *harness.Relay, faulty *proxy, damaged *atomic.Int64) string {
	target, err := url.Parse(relay.URL)
	harness.Must(t, err)
	var batches atomic.Int64
	mux := http.NewServeMux()
	mux.Handle("/", httputil.NewSingleHostReverseProxy(target))
	mux.HandleFunc("/channel/", func(w http.ResponseWriter, r *http.Request) {
		answer := httptest.NewRecorder()
		faulty.ServeHTTP(answer, r)
		body := answer.Body.Bytes()
		if at := bytes.LastIndex(body, []byte(`"sealed":"`)); at >= 0 && faulty.faulty.Load() && batches.Add(1)%2 == 1 {
			flipBit(body[at+len(`"sealed":"`):][:20], float64(damaged.Add(1)%20)/20)
		}
		w.WriteHeader(answer.Code)
		_, _ = w.Write(body)
	})
	front := httptest.NewServer(mux)
	t.Cleanup(func() {
		front.CloseClientConnections()
		front.Close()
	})
	return strings.Replace(front.URL, "127.0.0.1", "localhost", 1)
}

func TestBrowserInboxLosesNothingUnderFaults(t *testing.T) {
	const requests = 12
	relay, agent := harness.StartRelay(t), harness.NewAgent(t)
	faulty, damaged := newProxy(relay.URL, 1), new(atomic.Int64)
	address := behindFaults(t, relay, faulty, damaged)
	app := browser.Launch(t)
	app.SetUp(&harness.Relay{URL: address, Key: relay.Key})
	app.Pair(relay, agent)
	check := func(i int, timeout string) harness.Result {
		return agent.Run("check", "--rule", "Faults", "--action", fmt.Sprintf("Action %02d", i), "--timeout", timeout)
	}

	faulty.faulty.Store(true)
	for i := range requests {
		// With no wait it is sent once, so a request that the app dropped would never show.
		check(i, "0").Want(1, "PENDING")
		app.TapIn(fmt.Sprintf("Action %02d", i), []string{"Approve", "Deny"}[i%2])
	}
	app.WaitSent()
	faulty.faulty.Store(false)
	faulty.repeats.Wait()
	for i := range requests {
		check(i, "100").Want(i%2, []string{"APPROVED", "DENIED"}[i%2])
	}
	app.Go("/history")
	app.Wait("Paired")
	if entries := strings.Count(app.Text(), "Action "); entries != requests || damaged.Load() < requests/2 {
		t.Errorf("%d entries for %d requests, after %d damaged batches", entries, requests, damaged.Load())
	}
}
