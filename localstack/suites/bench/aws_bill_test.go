//go:build bench

package bench

import (
	"crypto/ecdh"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/agentconstitution/agent-constitution/localstack/aws/rig"
	"github.com/agentconstitution/agent-constitution/localstack/kit/browser"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

// Prices in US dollars in us-east-1, before any free tier or volume discount.
const (
	priceRequest  = (3.50 + 0.20) / 1e6 // API Gateway, and Lambda
	priceGBSecond = 0.0000133334
	priceRead     = 0.125 / 1e6
	priceWrite    = 0.625 / 1e6
	// Each request is also charged 2 KB sent and 500 bytes logged, well above the usual.
	priceBytes = (2000*0.09 + 500*0.50) / 1e9
)

const (
	billMonth = 30 * 24 * time.Hour
	// billSlack is added to each invocation, for cold starts and a small function's slow CPU.
	billSlack = 100 * time.Millisecond
)

// awsUsage is what AWS charges for. Reads and writes are DynamoDB's units.
type awsUsage struct{ requests, pulls, seconds, gbSeconds, reads, writes float64 }

func (u awsUsage) plus(times float64, v awsUsage) awsUsage {
	return awsUsage{
		u.requests + times*v.requests, u.pulls + times*v.pulls, u.seconds + times*v.seconds,
		u.gbSeconds + times*v.gbSeconds, u.reads + times*v.reads, u.writes + times*v.writes,
	}
}

func (u awsUsage) dollars() float64 {
	return u.requests*(priceRequest+priceBytes) + u.gbSeconds*priceGBSecond + u.reads*priceRead + u.writes*priceWrite
}

// meter returns what an activity used, once every function that it started has ended.
func meter(t *testing.T, r *rig.Rig, activity func()) (used awsUsage) {
	settle := func() {
		harness.Eventually(t, "the functions to end", func() bool { running, _ := r.Lambda.Load(); return running == 0 })
	}
	settle()
	invocations, calls := len(r.Lambda.Invocations()), len(r.Cloud.Calls())
	activity()
	settle()
	for _, invocation := range r.Lambda.Invocations()[invocations:] {
		seconds := (invocation.Duration + billSlack).Seconds()
		one := awsUsage{requests: 1, seconds: seconds, gbSeconds: seconds * float64(r.Stack.Functions[invocation.Function].MemorySize) / 1024}
		if invocation.Function == "pull" {
			one.pulls = 1
		}
		used = used.plus(1, one)
	}
	// An item is taken to be as large as the JSON that carried it, which is more than it is.
	units := func(bytes, unit int) float64 { return math.Ceil(float64(max(bytes, 1)) / float64(unit)) }
	stored := map[string]int{}
	for i, call := range r.Cloud.Calls() {
		var request struct {
			Item, Key struct{ SK struct{ S string } }
		}
		harness.Must(t, json.Unmarshal(call.Request, &request))
		if call.Action == "dynamodb:PutItem" {
			stored[request.Item.SK.S] = len(call.Request)
		}
		switch {
		case i < calls:
		case call.Action == "dynamodb:GetItem" || call.Action == "dynamodb:Query":
			used.reads += units(len(call.Response), 4096)
		default:
			used.writes += units(max(len(call.Request), len(call.Response), stored[request.Key.SK.S]), 1024)
		}
	}
	return used
}

// monthlyUsage runs each thing that an agent and its owner do, with the real
// agentcli and the real app, and multiplies it up to a month.
func monthlyUsage(t *testing.T, parameters map[string]string) (month awsUsage) {
	r, agent, app := rig.Start(t, rig.Options{Parameters: parameters}), harness.NewAgent(t), browser.Launch(t)
	agent.Run("setup", "--host", "claude-code").Want(0)
	app.SetUp(r.Relay)
	app.Pair(r.Relay, agent)
	app.WaitInstalled()
	key, err := ecdh.P256().GenerateKey(rand.Reader)
	harness.Must(t, err)
	app.AllowNotifications(fmt.Sprintf(`{"endpoint": "%s/fcm/send/bill", "keys": {"p256dh": %q, "auth": %q}}`,
		rig.PushOrigin, base64.RawURLEncoding.EncodeToString(key.PublicKey().Bytes()), strings.Repeat("A", 22)))
	app.Go("/settings/notifications")
	app.Tap("Turn on notifications")
	app.Wait("Notifications are on")

	// The first hook and the first policy each make a heartbeat due, which is not part of a month.
	heartbeat := func() { agent.Run("heartbeat").Want(0) }
	harness.Eventually(t, "the policy", func() bool { return strings.Contains(agent.Run("heartbeat").Stdout, "policy version") })
	agent.Hook("ls").Wait().Want(0)
	heartbeat()
	app.Open("about:blank")

	approval := func() {
		start, hook := time.Now(), agent.Hook("git push origin main")
		time.Sleep(10 * time.Second)
		app.Open(r.Relay.URL + "/")
		app.Wait("git push origin main")
		time.Sleep(15*time.Second - time.Since(start))
		app.TapIn("git push origin main", "Approve")
		if result := hook.Wait().Want(0); strings.Contains(result.Stdout, "deny") {
			t.Fatal(result.Stdout)
		}
		app.Open("about:blank")
	}
	turn := func() {
		event := fmt.Sprintf(`{"hook_event_name": "UserPromptSubmit", "session_id": "bill", "cwd": %q, "prompt": "hello"}`, agent.Workspace)
		agent.StartWith(event, "hook", "claude-code").Wait().Want(0, "additionalContext")
	}
	plain := harness.OpenChannel(t, r.Relay)

	fmt.Printf("%-44s %7s %9s %9s %7s %7s %9s\n", "Each", "a month", "requests", "Lambda s", "reads", "writes", "$ a month")
	for _, line := range []struct {
		name     string
		times    float64
		activity func()
	}{
		{"turn", 5000, turn},
		{"refresh, once in each active minute", 4 * 60 * 30, func() { agent.Run("refresh").Want(0) }},
		{"heartbeat", 48 * 30, heartbeat},
		{"approval, with the app opened for it", 1000, approval},
		// The approval's message is counted where the page pulls it.
		{"service worker's pull for a notification", 1000, func() { plain.Do("GET /pull?role=app&ack=manual", "").Want(200) }},
	} {
		used := meter(t, r, line.activity)
		if used.requests == 0 {
			t.Fatalf("the %s made no request, so it was not measured", line.name)
		}
		fmt.Printf("%-44s %7.0f %9.0f %9.1f %7.0f %7.0f %9.3f\n", line.name, line.times, used.requests, used.seconds, used.reads, used.writes, line.times*used.dollars())
		month = month.plus(line.times, used)
	}
	return month
}

func TestAWSBill(t *testing.T) {
	month := monthlyUsage(t, nil)
	harness.Figure(t, "AWS bill for one agent's month, before the free tier", month.dollars(), "$", harness.AtMost(0.30))
	harness.Figure(t, "AWS bill for 100,000 agents' month, at list prices", 100_000*month.dollars(), "$", harness.Target{})
	for _, quota := range []struct {
		name            string
		limit, perAgent float64
	}{
		{"the template's 25 requests a second to pull", 25, month.pulls},
		{"Lambda's 1,000 at once", 1000, month.seconds},
		{"DynamoDB's 40,000 reads a second", 40_000, month.reads},
		{"API Gateway's 10,000 requests a second", 10_000, month.requests},
		{"DynamoDB's 40,000 writes a second", 40_000, month.writes},
	} {
		harness.Figure(t, "Agents whose mean load fills "+quota.name, quota.limit*billMonth.Seconds()/quota.perAgent/1000, "thousand", harness.Target{})
	}
}

func TestAWSBillWithLowConcurrency(t *testing.T) {
	month := monthlyUsage(t, map[string]string{"LowConcurrency": "true"})
	harness.Figure(t, "AWS bill for one agent's month, with waits of 1 s", month.dollars(), "$", harness.AtMost(0.30))
}
