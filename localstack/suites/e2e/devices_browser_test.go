//go:build browser

package e2e

import (
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/browser"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

const (
	deviceCodePattern  = `\b[0-9A-Z]{4}( [0-9A-Z]{4}){3}\b`
	invitationPattern  = `http\S+#join=\S+`
	pairingCodePattern = `CLAW-[0-9A-Z]{8}`
)

// openDevices goes to the devices of the owner's one agent.
func openDevices(owner *browser.Page) {
	openAgent(owner)
	owner.Tap("Devices")
	owner.Wait("This device")
}

// withAnn returns an owner, Sam, whose agent has a rule for two people, and Ann's browser, which Sam has admitted.
func withAnn(t *testing.T, relay *harness.Relay) (owner, ann *browser.Page, agent *harness.Agent) {
	agent = harness.NewAgent(t)
	owner, ann = browser.Launch(t), browser.Launch(t)
	owner.SetUp(relay)
	owner.Pair(relay, agent)
	owner.Go("/rules")
	owner.Tap("Write a rule")
	owner.Fill("Rule", "Ask before any deployment")
	owner.Tap("Two people must approve")
	owner.Wait("Enforced", "Two people must approve every deployment")
	owner.Inspect("devices-rule")
	owner.Tap("Save rule")
	owner.Wait("Saved")
	owner.Go("/")
	owner.Wait("A rule takes two people, and there is one")
	owner.WaitSent()
	agent.Hook("terraform apply").Wait().Want(0, "deny", "needs two people", "only one person")

	openDevices(owner)
	owner.Tap("Add a device")
	link := owner.WaitMatch(invitationPattern)
	owner.Inspect("devices-invite")
	ann.Open(link)
	ann.Wait("Join an agent")
	ann.Inspect("devices-join")
	ann.Tap("Join")
	code, compared := ann.WaitMatch(pairingCodePattern), ann.WaitMatch(deviceCodePattern)
	ann.Inspect("devices-codes")
	if strings.Contains(link, relay.Key) || strings.Contains(ann.Text(), "Vault") {
		t.Fatalf("the link is %s, and the guest sees: %s", link, ann.Text())
	}
	agent.Run("pair", code, "--add").Want(0, compared, "until the owner admits it")
	ann.Wait("Waiting to be admitted")

	owner.Wait(compared)
	owner.Tap("The codes match: admit it")
	owner.Wait("Give the device a name")
	owner.Choose("Whose is it?", "Someone else’s")
	owner.Fill("Their name", "Ann")
	owner.Fill("Your name", "Sam")
	owner.Fill("Device name", "Laptop")
	owner.Inspect("devices-admit")
	owner.Tap("The codes match: admit it")
	owner.Wait("Laptop (Ann)", "Not confirmed by the agent yet")
	owner.WaitSent()
	agent.Run("heartbeat").Want(0)
	owner.Wait("Can answer")
	owner.Inspect("devices-list")
	ann.Wait("Sam and Ann", "Ask before any deployment", "Two people must approve")
	ann.Inspect("devices-guest")

	// The link is spent.
	ann.Open(link)
	ann.Tap("Join")
	ann.Wait("already used")
	owner.Go("/")
	ann.Go("/")
	return owner, ann, agent
}

func TestBrowserTwoPeopleApproveAndEitherDenies(t *testing.T) {
	owner, ann, agent := withAnn(t, harness.AnyRelay(t))
	held := agent.Hook("terraform apply")
	ann.Wait("terraform apply", "Two people must approve", "Waiting for Sam and Ann")
	owner.TapIn("terraform apply", "Approve")
	ann.Wait("Sam approved. Waiting for Ann")
	owner.Wait("You approved", "Waiting for Ann", "Deny after all")
	ann.Inspect("devices-card")
	owner.Inspect("devices-halfway")
	if held.Exited() {
		t.Fatalf("one approval ended the wait: %s", held.Wait().Stdout)
	}
	ann.TapIn("terraform apply", "Approve")
	if out := held.Wait().Want(0).Stdout; out != "" {
		t.Fatalf("two approvals did not let it run: %s", out)
	}
	owner.Wait("Approved by Sam and Ann, used")

	for _, turn := range []struct {
		command, denier  string
		approves, denies *browser.Page
	}{{"terraform apply first.plan", "Ann", owner, ann}, {"terraform apply second.plan", "Sam", ann, owner}} {
		held := agent.Hook(turn.command)
		turn.approves.TapIn(turn.command, "Approve")
		turn.denies.Wait("approved. Waiting for " + turn.denier)
		turn.denies.TapIn(turn.command, "Deny")
		held.Wait().Want(0, "deny", turn.denier+" refused")
		turn.approves.Wait("Denied by " + turn.denier)
	}

	// Whoever has approved can still deny, until the second person answers.
	held = agent.Hook("terraform apply third.plan")
	ann.TapIn("third.plan", "Approve")
	ann.TapIn("You approved", "Deny after all")
	held.Wait().Want(0, "deny", "Ann refused")
	owner.Wait("third.plan Denied by Ann")

	// Under a rule for one, the first answer clears the other card.
	held = agent.Hook("rm -rf ~/photos")
	owner.Wait("rm -rf ~/photos")
	ann.TapIn("rm -rf ~/photos", "Approve")
	held.Wait().Want(0)
	owner.Wait("Nothing is waiting", "Approved by Ann, used")
	owner.Go("/history")
	owner.Wait("Approved by Ann, used", "Admitted Laptop (Ann)")
	owner.Inspect("devices-history")
}

func TestBrowserAGuestPausesAndIsRemoved(t *testing.T) {
	owner, ann, agent := withAnn(t, harness.AnyRelay(t))
	held := agent.Hook("terraform apply first.plan")
	ann.TapIn("first.plan", "Approve")
	ann.Wait("You approved", "Waiting for Sam")
	ann.Go("/agents")
	ann.Tap("Guest")
	ann.Tap("Pause agent")
	held.Wait().Want(0, "deny", "paused")
	ann.Wait("is paused", "Only Sam’s first device can resume it")
	agent.Hook("ls").Wait().Want(0, "deny", "paused")
	owner.Tap("Resume")
	owner.WaitGone("is paused")
	owner.WaitSent()
	agent.Run("heartbeat").Want(0)
	ann.Wait("Pause agent")

	held = agent.Hook("terraform apply")
	ann.Go("/")
	ann.TapIn("terraform apply", "Approve")
	owner.Wait("Ann approved")
	openDevices(owner)
	owner.Tap("Remove Laptop (Ann)")
	owner.Tap("Remove")
	held.Wait().Want(0, "deny", "needs two people")
	owner.WaitGone("Laptop (Ann)")
	ann.Wait("Disconnected")

	// She is invited back, this time admitted before she pairs, and then leaves by herself.
	owner.Tap("Add a device")
	ann.Open(owner.WaitMatch(invitationPattern))
	ann.Tap("Join")
	owner.Wait(ann.WaitMatch(deviceCodePattern))
	owner.Choose("Whose is it?", "Someone else’s")
	owner.Fill("Their name", "Ann")
	owner.Fill("Device name", "Tablet")
	owner.Tap("The codes match: admit it")
	owner.Wait("Tablet (Ann)")
	owner.WaitSent()
	agent.Run("heartbeat").Want(0)
	owner.Wait("Has not paired with the agent", "Run the command that the new device shows")
	owner.Inspect("devices-unpaired")
	agent.Run("pair", ann.WaitMatch(pairingCodePattern), "--add").Want(0, "The owner has admitted it")
	owner.Wait("Can answer")
	ann.Wait("Sam and Ann")
	ann.Go("/agents")
	ann.Wait("Guest")
	if strings.Contains(ann.Text(), "Disconnected") {
		t.Errorf("her ended pairing is still listed: %s", ann.Text())
	}
	ann.Tap("Guest")
	ann.Tap("Leave this agent")
	ann.TapIn("needs a new invitation", "Leave")
	ann.Wait("No agents yet", "I have an invitation")
	ann.Inspect("devices-none")
	if text := ann.Text(); strings.Contains(text, "Vault") || strings.Contains(text, "Pair agent") {
		t.Errorf("she is offered what takes a relay of her own: %s", text)
	}
	harness.Eventually(t, "the owner to hear that she left", func() bool {
		agent.Run("heartbeat").Want(0)
		return strings.Contains(owner.Text(), "Has left")
	})
	owner.Go("/")
	owner.Wait("A rule takes two people, and there is one")
}

// This is the way back that docs/devices.md gives.
func TestBrowserAGuestTakesOverFromALostOwnersDevice(t *testing.T) {
	relay := harness.AnyRelay(t)
	lost, ann, agent := withAnn(t, relay)
	startBackup(lost)
	file, _ := downloaded(t, lost, "Save backup")
	lost.Go("/")

	ann.Open(relay.URL + "/#key=" + relay.Key)
	ann.Tap("Connect")
	ann.Wait("Vault")
	openBackup(ann, file)
	ann.Tap("Restore this backup")
	ann.Wait("The backup is restored")
	ann.Go("/agents")
	ann.Tap("Pair agent")
	ann.Wait("Choose your rules")
	ann.Inspect("devices-first-rules")
	ann.Tap("Continue")
	agent.Run("pair", ann.WaitMatch(pairingCodePattern), "--relay", relay.URL, "--force").Want(0)
	lost.Wait("Disconnected")
	rulesAwait(t, agent, "Ask before deleting files")
	ann.Tap("Done")
	ann.Wait("an agent that you had before")
	carryOn(ann)
	ann.Wait("A rule takes two people, and there is one")
	ann.WaitGone("Disconnected")
	ann.WaitSent()
	agent.Hook("terraform apply").Wait().Want(0, "deny", "needs two people")
	held := agent.Hook("rm -rf ~/photos")
	ann.TapIn("rm -rf ~/photos", "Approve")
	rulesWantAllowed(t, held)
}
