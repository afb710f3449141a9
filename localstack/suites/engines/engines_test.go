//go:build engines

package engines

import (
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/hosts/isolate"
	"github.com/agentconstitution/agent-constitution/localstack/kit/browser"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

func init() { isolate.Network() }

func TestMainJobInFirefox(t *testing.T) { mainJob(t, browser.Firefox(t)) }

func TestMainJobInWebKit(t *testing.T) { mainJob(t, browser.WebKit(t)) }

// mainJob goes through the first run, and then answers a held call each way.
func mainJob(t *testing.T, app *browser.Session) {
	relay, agent := harness.StartRelay(t), harness.NewAgent(t)
	app.Open(relay.URL + "/#key=" + relay.Key)
	app.Tap("Connect")
	for _, title := range []string{"Choose your rules", "Set up the agent"} {
		app.Wait(title)
		app.Tap("Continue")
	}
	agent.Run("pair", app.WaitMatch(`CLAW-\w+`), "--relay", relay.URL).Want(0)
	app.Wait("Paired with")
	app.Tap("Continue")
	app.Tap(app.WaitMatch(`Not now|(?<=[Nn]otifications[^]*)Continue`))
	app.Tap("Skip")
	app.Wait("Nothing is waiting")
	harness.Eventually(t, "the rules", func() bool { return strings.Contains(agent.Run("rules").Stdout, "deleting files") })

	hook := agent.Hook("rm -r ~/photos/2024")
	app.Wait("rm -r ~/photos/2024", "Ask before deleting files")
	if hook.Exited() {
		t.Fatalf("the call was not held: %s", hook.Stdout())
	}
	app.Tap("Approve")
	if reply := hook.Wait().Want(0).Stdout; strings.Contains(reply, "deny") {
		t.Fatalf("the approved call was denied: %s", reply)
	}

	// The keys must come back from storage.
	app.Reload()
	hook = agent.Hook("rm -r ~/photos/2025")
	app.Tap("Deny with a note")
	app.Fill("Note for the agent", strings.Repeat("Keep those\n", 8))
	app.WaitUntil(`(area => area.scrollHeight <= area.clientHeight)(document.querySelector("textarea"))`)
	app.Tap("Deny and send note")
	hook.Wait().Want(0, "deny", "Keep those")
	app.Wait("Nothing is waiting", "Approved, ", "Denied")
}
