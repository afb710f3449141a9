//go:build bench

package bench

import (
	"fmt"
	"testing"
	"time"

	"github.com/agentconstitution/agent-constitution/localstack/aws/rig"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// latencyAmongThree is harness.DecisionLatency in milliseconds, where a guest answers and two devices stay silent.
func latencyAmongThree(t *testing.T, relay *harness.Relay) float64 {
	agent := harness.NewAgent(t)
	owner := harness.Pair(t, relay, agent)
	owner.AddGuest(relay, agent, "Bob")
	return harness.DecisionLatency(t, agent, owner.AddGuest(relay, agent, "Ann"), 41).Seconds() * 1000
}

func TestDecisionLatencyAmongThreeDevices(t *testing.T) {
	latency := latencyAmongThree(t, harness.StartRelay(t))
	harness.Figure(t, "From a decision to check's exit, three devices (median)", latency, "ms", harness.AtMost(10))
}

func TestAWSDecisionLatencyAmongThreeDevices(t *testing.T) {
	latency := latencyAmongThree(t, rig.Start(t, rig.Options{}).Relay)
	harness.Figure(t, "From a decision to check's exit, three devices, Lambda rig (median)", latency, "ms", harness.AtMost(250))
}

// The month is that of TestAWSBill. Whoever answers opens the app in the owner's place, so that adds nothing.
func TestAWSBillForAFurtherDevice(t *testing.T) {
	r, agent := rig.Start(t, rig.Options{}), harness.NewAgent(t)
	owner := harness.Pair(t, r.Relay, agent)
	owner.SetRules(message.Rule{ID: "push", Title: "Ask before pushing", Enabled: true, Effects: []string{"git-push"}})
	run := func(command string) func() { return func() { agent.Run(command).Want(0) } }
	month := func(guests ...*harness.Phone) (total awsUsage) {
		// As the service worker does, on a notification.
		drain := func() {
			for _, guest := range guests {
				guest.Waiting(new(message.Check))
			}
		}
		approval := func() {
			hook := agent.Hook("git push --force origin main")
			request := owner.Request()
			drain()
			time.Sleep(15 * time.Second)
			owner.Approve(request)
			hook.Wait().Want(0)
			for status := (message.RequestStatus{}); status.State != message.StateUsed; {
				owner.Receive(&status)
			}
			time.Sleep(2 * time.Second) // The errand that reports it ends.
		}
		// What a new policy and a first hook cause is not part of a month.
		run("heartbeat")()
		agent.Hook("ls").Wait().Want(0)
		run("heartbeat")()
		drain()
		total = total.plus(4*60*30, meter(t, r, run("refresh")))
		total = total.plus(48*30, meter(t, r, run("heartbeat")))
		return total.plus(1000, meter(t, r, approval))
	}
	alone := month()
	added := month(owner.AddGuest(r.Relay, agent, "Ann")).plus(-1, alone)
	fmt.Printf("A further device adds %.0f requests and %.0f Lambda seconds a month.\n", added.requests, added.seconds)
	harness.Figure(t, "AWS bill for each further device's month, before the free tier", added.dollars(), "$", harness.Target{})
}
