//go:build browser

package e2e

import (
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/browser"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

const deviceCodePattern = `\b[0-9A-Z]{4}( [0-9A-Z]{4}){3}\b`

// openDevices goes to the devices of the owner's one agent.
func openDevices(owner *browser.Page) {
	owner.Go("/agents")
	owner.WaitUntil(`!!document.querySelector('a[href^="#/agents/"]:not([href$="pair"])')`)
	owner.Run(`document.querySelector('a[href^="#/agents/"]:not([href$="pair"])').click()`)
	owner.Tap("Devices")
	owner.Wait("This device")
}

// withAnn returns an owner, Sam, whose agent has a rule for two people, and Ann's browser, which Sam has admitted.
func withAnn(t *testing.T) (owner, ann *browser.Page, agent *harness.Agent) {
	relay, agent := harness.AnyRelay(t), harness.NewAgent(t)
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
	link := owner.WaitMatch(`http\S+#join=\S+`)
	owner.Inspect("devices-invite")
	ann.Open(link)
	ann.Wait("Join an agent")
	ann.Inspect("devices-join")
	ann.Tap("Join")
	code, compared := ann.WaitMatch(`CLAW-[0-9A-Z]{8}`), ann.WaitMatch(deviceCodePattern)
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
	owner, ann, agent := withAnn(t)
	held := agent.Hook("terraform apply")
	ann.Wait("terraform apply", "Two people must approve", "Waiting for Sam and Ann")
	owner.TapIn("terraform apply", "Approve")
	ann.Wait("Sam approved. Waiting for Ann")
	owner.Wait("You approved", "Waiting for Ann")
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
	owner, ann, agent := withAnn(t)
	held := agent.Hook("rm -rf ~/photos")
	ann.Wait("rm -rf ~/photos")
	ann.Go("/agents")
	ann.Tap("Guest")
	ann.Tap("Pause agent")
	held.Wait().Want(0, "deny", "paused")
	ann.Wait("is paused", "Only Sam can resume it")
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
	ann.TakeProblems() // The relay's 401 is logged.
}
