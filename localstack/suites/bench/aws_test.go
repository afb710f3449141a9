//go:build bench

package bench

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/aws/rig"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

// useEveryFunction calls each function at least once, and notifies by APNs.
func useEveryFunction(t *testing.T, r *rig.Rig, messages int, body string) {
	harness.Curl(t, "GET", r.Relay.URL+"/", "", "Accept-Encoding: gzip").Want(200)
	c := harness.OpenChannel(t, r.Relay)
	c.Do("PUT /device", `{"apnsToken": "`+strings.Repeat("ab", 32)+`"}`).Want(200)
	for range messages {
		c.Do("POST /push?role=gateway", body).Want(200, `"notified":true`)
	}
	c.Drain("app")
	c.Do("DELETE", "").Want(200)
}

func countCalls(calls []rig.Call, action string) float64 {
	return float64(len(slices.DeleteFunc(calls, func(c rig.Call) bool { return !strings.HasPrefix(c.Action, action) })))
}

func TestAWSCalls(t *testing.T) {
	r := rig.Start(t, rig.Options{})
	c := harness.OpenChannel(t, r.Relay)
	calls := func(request string) float64 {
		before := len(r.Cloud.Calls())
		c.Do(request, "{}").Want(200)
		return countCalls(r.Cloud.Calls()[before:], "dynamodb:")
	}
	harness.Figure(t, "DynamoDB calls for an empty wait=0 pull", calls("GET /pull?role=app&ack=manual"), "calls", harness.AtMost(2))
	harness.Figure(t, "DynamoDB calls for a push", max(calls("POST /push?role=gateway"), calls("POST /push?role=app")), "calls", harness.AtMost(2))
	useEveryFunction(t, r, 1, "{}")
	harness.Figure(t, "Scans, over every route", countCalls(r.Cloud.Calls(), "dynamodb:Scan"), "calls", harness.AtMost(0))
}

func TestAWSDecisionLatency(t *testing.T) {
	r, agent := rig.Start(t, rig.Options{}), harness.NewAgent(t)
	latency := harness.DecisionLatency(t, agent, harness.Pair(t, r.Relay, agent), 41)
	harness.Figure(t, "From the phone's decision to check's exit, Lambda rig (median)", latency.Seconds()*1000, "ms", harness.AtMost(250))
}

// A first invocation includes starting the process, and its calls to moto.
func TestAWSFunctions(t *testing.T) {
	r := rig.Start(t, rig.Options{})
	for range 9 {
		r.Lambda.Cool()
		useEveryFunction(t, r, 1, "{}")
	}
	first := map[string][]float64{}
	for _, invocation := range r.Lambda.Invocations() {
		if invocation.Cold {
			first[invocation.Function] = append(first[invocation.Function], invocation.Duration.Seconds()*1000)
		}
	}
	useEveryFunction(t, r, 40, `{"a":"`+strings.Repeat("x", 256<<10-8)+`"}`)
	for _, name := range slices.Sorted(maps.Keys(r.Stack.Functions)) {
		peak, err := r.Lambda.PeakMemory(name)
		harness.Must(t, err)
		harness.Figure(t, "Lambda "+name+", start and first invocation (median)", harness.Median(first[name]), "ms", harness.AtMost(50))
		harness.Figure(t, "Lambda "+name+", peak resident with the largest messages", float64(peak)/1e6, "MB", harness.AtMost(40))
	}
}
