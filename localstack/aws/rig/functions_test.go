//go:build rig

package rig

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

// The parts share a rig, and the last two judge all that the others made it do.
func TestRigFunctions(t *testing.T) {
	r := Start(t, Options{})
	idle := harness.OpenChannel(t, r.Relay)
	longest := make(chan harness.Answer, 1)
	go func() { longest <- idle.Do("GET /pull?role=app&wait=30", "") }()

	t.Run("the stage's bare path leads to the app", func(t *testing.T) {
		if to := harness.Curl(t, "GET", r.Relay.URL, "").Want(302).Header.Get("Location"); to != "./prod/" {
			t.Fatalf("redirected to %q", to)
		}
	})
	t.Run("the gateway's own errors have our shape", func(t *testing.T) {
		harness.Curl(t, "PUT", r.Relay.URL+"/", "").Want(404, `"error":"not_found"`, "Nothing takes this method")
		harness.OpenChannel(t, r.Relay).Do("POST /push?role=app", strings.Repeat(" ", 5<<20)).Want(413, `"error":"too_large"`)
	})
	t.Run("APNs", func(t *testing.T) { testAPNs(t, r) })
	t.Run("a dead subscription is dropped", func(t *testing.T) { testDeadSubscription(t, r) })
	t.Run("faults lose nothing", func(t *testing.T) { testFaults(t, r) })
	t.Run("a full mailbox drains", func(t *testing.T) { testFullMailbox(t, r) })
	(<-longest).Want(200, "[]") // A wait past either deadline would be a 503.
	t.Run("logs are JSON and hold no secret", func(t *testing.T) { testLogs(t, r) })
	t.Run("each function uses all that it is allowed", func(t *testing.T) { testPolicies(t, r) })
}

func testFullMailbox(t *testing.T, r *Rig) {
	c := harness.OpenChannel(t, r.Relay)
	// JSON encoders lengthen these characters, and a result may not pass 6 MB.
	large := `{"a":"` + strings.Repeat("<<<<<<<<<<\u2028\\\\", 17_000) + `"}`
	for i := range 110 {
		c.Do(fmt.Sprintf("POST /push?role=gateway&ttl=1&id=a%d", i), "{}").Want(200)
	}
	for i := range 5 {
		c.Do(fmt.Sprintf("POST /push?role=gateway&ttl=1&id=b%d", i), large).Want(200)
	}
	c.Do("POST /push?role=gateway&ttl=1&thread=clock", "{}").Want(200)
	const live = 26 // Over 6 MB in all.
	for i := range live {
		c.Do(fmt.Sprintf("POST /push?role=gateway&id=c%d", i), large).Want(200)
	}
	harness.Eventually(t, "expiry", func() bool {
		return strings.HasPrefix(c.Do("GET /pull?role=app&ack=manual&thread=clock", "").Body, "[]")
	})
	bodies := c.Drain("app")
	for i := range live {
		if bodies[fmt.Sprint("c", i)] != large {
			t.Fatalf("message %d is missing or changed", i)
		}
	}
	if len(bodies) != live {
		t.Fatalf("%d expired messages were handed out", len(bodies)-live)
	}
}

func testLogs(t *testing.T, r *Rig) {
	const body = `{"note": "for the phone alone"}`
	c := harness.OpenChannel(t, r.Relay)
	c.Do("POST /push?role=gateway", body).Want(200)
	r.Cloud.Inject(func(Call) Fault { return ServerError })
	c.Do("POST /push?role=gateway", body).Want(503)
	r.Cloud.Inject(nil)
	c.Do("GET /pull?role=app", "").Want(200, body)
	c.Do("POST /push?role=gateway", body).Want(200)
	c.Do("DELETE", "").Want(200)
	c.Do("POST /push?role=gateway", body).Want(401)
	harness.Eventually(t, "the last line", func() bool { return strings.Contains(r.Lambda.Log(), `/push","status":401`) })

	log := r.Lambda.Log()
	harness.Contains(t, log, `"level":"ERROR"`, "channel revoked")
	for _, secret := range []string{
		r.Relay.Key, c.AppToken, c.GatewayToken, "for the phone alone", apnsToken, subscriptionID,
		r.Stack.Functions["push"].Environment.Variables["VAPID_PRIVATE_KEY"],
	} {
		if strings.Contains(log, secret) {
			t.Errorf("the log holds %s", secret)
		}
	}
	for line := range strings.Lines(log) {
		var entry struct{ Timestamp, Level, Message, Function, RequestID string }
		fromEmulator := strings.Contains(line, " RequestId: ")
		if !fromEmulator && (json.Unmarshal([]byte(line), &entry) != nil ||
			slices.Contains([]string{entry.Timestamp, entry.Level, entry.Message, entry.Function, entry.RequestID}, "")) {
			t.Errorf("not a whole entry: %s", line)
		}
	}
}

// testPolicies is one half; the Cloud fails any test in which a call is not allowed.
func testPolicies(t *testing.T, r *Rig) {
	calls := r.Cloud.Calls()
	for name, f := range r.Stack.Functions {
		for _, action := range f.Actions() {
			if !slices.ContainsFunc(calls, func(c Call) bool { return c.Function == name && c.Action == action }) {
				t.Errorf("%s is allowed %s, and never called it", name, action)
			}
		}
	}
}
