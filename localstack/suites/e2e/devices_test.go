package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/localstack/kit/phone"
	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// linesOf waits for a process's first n lines.
func linesOf(t *testing.T, p *harness.Process, n int) []string {
	t.Helper()
	harness.Eventually(t, "its output", func() bool { return strings.Count(p.Stdout(), "\n") >= n })
	return strings.Split(p.Stdout(), "\n")
}

func TestTestphoneInvitesJoinsAndIsRemoved(t *testing.T) {
	relay, agent := harness.AnyRelay(t), harness.NewAgent(t)
	agent.Run("pair", "CLAW-A1B2C3D4", "--add").Want(1, "no owner's phone yet")
	owner, dir := harness.Pair(t, relay, agent), t.TempDir()
	guest := func(args ...string) *harness.Process {
		return harness.Start(t, exec.Command(harness.Bin(t, "testphone"), append([]string{"--dir", dir}, args...)...))
	}
	inviting := owner.Testphone("invite", "--key", relay.Key)
	link := linesOf(t, inviting, 1)[0]
	joining := guest("join", link)
	codes := linesOf(t, joining, 2)
	inviting.Wait().Want(0, codes[1])
	guest("join", link).Wait().Want(1, "already used")
	agent.Run("pair", codes[0]).Want(1, "--add for a further device")
	agent.Run("pair", codes[0], "--add").Want(0, codes[1], "until the owner admits it")
	joining.Wait().Want(0)

	owner.Testphone("admit", codes[1], "--person", "Ann").Wait().Want(0)
	answering := guest("answer", "approve", "--count", "1")
	agent.Run(askArgs("for Ann")...).Want(0, "Ann approved")
	answering.Wait().Want(0)
	agent.Run("status").Want(0, "of Ann ("+codes[1]+"): can answer")

	guest("pause").Wait().Want(0, "1")
	agent.Run(askArgs("while paused")...).Want(1, "paused")
	owner.Testphone("resume", codes[1], "1").Wait().Want(0)
	owner.Testphone("remove", codes[1]).Wait().Want(0)
	agent.Run("heartbeat").Want(0)
	if status := agent.Run("status").Stdout; strings.Contains(status, "Ann") || strings.Contains(status, "Paused") {
		t.Errorf("the status is %s", status)
	}
	guest("pause").Wait().Want(1, "no longer accepts")
}

func TestAGuestsCodeCannotReplaceTheOwner(t *testing.T) {
	relay, agent := harness.AnyRelay(t), harness.NewAgent(t)
	owner := harness.Pair(t, relay, agent)
	link := linesOf(t, owner.Testphone("invite", "--key", relay.Key), 1)[0]
	pairing, err := channel.Join(harness.Context(t), link)
	harness.Must(t, err)
	agent.Run("pair", pairing.Code.String(), "--force").Want(1, "cannot be the owner's")
	agent.Run("status").Want(0, owner.ID())
}

// This is the way back that docs/devices.md gives.
func TestWhenTheOwnersDeviceIsLostANewOneTakesOverAndTheOldOnesCountForNothing(t *testing.T) {
	relay, agent := harness.AnyRelay(t), harness.NewAgent(t)
	lost := harness.Pair(t, relay, agent)
	ann := lost.AddGuest(relay, agent, "Ann")
	check := agent.Start(askArgs("meanwhile")...)
	ann.Approve(ann.Request())
	check.Wait().Want(0)

	owner := harness.Pair(t, relay, agent, "--force")
	ann.Receive(new(message.Goodbye))
	if secrets, err := os.ReadFile(agent.Home + "/.secrets/relay4agents.env"); err != nil || strings.Contains(string(secrets), ann.ID()) {
		t.Fatalf("the old guest is still paired, %v", err)
	}
	again := owner.AddGuest(relay, agent, "Ann")
	check = agent.Start(askArgs("afterwards")...)
	r := again.Request()
	lost.Approve(r)
	ann.Approve(r)
	again.Deny(r, "")
	check.Wait().Want(1, "Ann refused")
}

func TestTwentyRequestsResolveAmongThreeDevices(t *testing.T) {
	relay, agent := harness.AnyRelay(t), harness.NewAgent(t)
	owner := harness.Pair(t, relay, agent)
	devices := []*harness.Phone{owner, owner.AddGuest(relay, agent, "Ann"), owner.AddGuest(relay, agent, "Bob")}
	checks := map[string]*harness.Process{}
	for i := range 20 {
		action := fmt.Sprint("action ", i)
		checks[action] = agent.Start(askArgs(action)...)
	}
	var requests []phone.Request
	for range checks {
		requests = append(requests, owner.Request())
	}
	codes := map[string]int{}
	for i, r := range requests {
		if device := devices[i%len(devices)]; i%2 == 0 {
			device.Approve(r)
		} else {
			device.Deny(r, "")
			codes[r.ActionDescription] = 1
		}
	}
	for action, check := range checks {
		check.Wait().Want(codes[action])
	}
}
