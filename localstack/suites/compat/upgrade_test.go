//go:build compat

package compat

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/browser"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/localstack/kit/released"
)

func ask(action, timeout string) []string {
	return []string{"check", "--rule", "A rule that nobody wrote", "--action", action, "--timeout", timeout}
}

func awaitRule(t *testing.T, agent *harness.Agent, text string) {
	t.Helper()
	harness.Eventually(t, "a rule with "+text, func() bool { return strings.Contains(agent.Run("rules").Stdout, text) })
}

func wantAllowed(t *testing.T, hook *harness.Process) {
	t.Helper()
	if out := hook.Wait().Want(0).Stdout; out != "" {
		t.Fatalf("the hook answered: %s", out)
	}
}

// loadNewApp does as an owner does who closes the app and opens it again, until
// its worker has fetched the version that the relay now serves.
func loadNewApp(t *testing.T, app *browser.Page, relay *harness.Relay) {
	t.Helper()
	index := harness.Curl(t, "GET", relay.URL+"/", "").Want(200).Body
	script := regexp.MustCompile(`assets/main-\w+\.js`).FindString(index)
	harness.Eventually(t, "the new app", func() bool {
		app.Open(relay.URL + "/manifest.json")
		app.WaitUntil("navigator.serviceWorker.ready.then(r => r.update()).then(r => !r.installing)")
		app.Open(relay.URL)
		return browser.Eval[bool](app, fmt.Sprintf(`!!document.querySelector('script[src=%q]')`, script))
	})
}

func TestReleasedAgentWorksWithTheNewRelayAndApp(t *testing.T) {
	t.Parallel()
	relay, agent, app := harness.StartRelay(t), released.NewAgent(t), browser.Launch(t)
	agent.Run("setup", "--host", "claude-code").Want(0)
	app.SetUp(relay)
	app.Pair(relay, agent)
	awaitRule(t, agent, "Ask before deleting files")
	wantAllowed(t, agent.Hook("ls"))

	check := agent.Start(ask("Send the report", "120")...)
	app.TapIn("Send the report", "Approve")
	check.Wait().Want(0, "APPROVED")

	hook := agent.Hook("rm /srv/album/one.jpg")
	app.TapIn("one.jpg", "Approve")
	wantAllowed(t, hook)

	hook = agent.Hook("rm /srv/album/two.jpg")
	app.TapIn("two.jpg", "Deny with a note")
	app.Fill("Note for the agent", "Keep that one")
	app.Tap("Deny and send note")
	hook.Wait().Want(0, "deny", "Keep that one")

	agent.Run("heartbeat").Want(0)
	app.Go("/rules")
	app.Wait("holds these rules")
	app.Tap("Pause agent")
	harness.Eventually(t, "the pause", func() bool {
		agent.Run("heartbeat").Want(0)
		return strings.Contains(agent.Hook("ls").Wait().Stdout, "paused")
	})
	agent.Run("unpair").Want(0)
	app.Go("/")
	app.Wait("Disconnected")
}

func TestUpgradeTakesOverAHomeARelayAndAProfile(t *testing.T) {
	t.Parallel()
	old, relay, agent := pairReleased(t)
	agent.Env = append(agent.Env, "TMPDIR="+agent.Home)
	app := old.page
	app.AddAuthenticator(true)

	old.show("/rules")
	old.tap("Write a rule")
	old.fill("Rule", "Ask before booking travel")
	old.tap("Save rule")
	awaitRule(t, agent, "booking travel")

	old.show("/vault")
	old.tap("Add an item", "Identity")
	old.fill("Full name", "Test Owner")
	old.tap("Save", "Create a passkey")
	old.wait("Locked with A passkey")

	old.show("/")
	hook := agent.Hook("rm /srv/album/one.jpg")
	old.tap("Stop asking for a while", "Anything under", "1 hour", "Approve for")
	wantAllowed(t, hook)

	// One request is answered and unspent, one is on the phone, and one is still on the relay.
	agent.Run(ask("Answered before", "0")...).Want(1, "PENDING")
	old.wait("Answered before")
	old.tap("Approve")
	old.wait("Answered before Approved")
	harness.Eventually(t, "the answer to be sent", func() bool { return !strings.Contains(app.Text(), "not sent yet") })
	agent.Run(ask("Waiting on the phone", "0")...).Want(1, "PENDING")
	old.wait("Waiting on the phone")
	app.WaitUntil("navigator.serviceWorker.controller?.state === 'activated'")
	app.Open("about:blank")
	agent.Run(ask("Waiting on the relay", "0")...).Want(1, "PENDING")

	relay.Program = harness.Bin(t, "relay")
	relay.Restart()
	released.Upgrade(t, agent)
	agent.Run("--version").Want(0, "version test")
	agent.Run(ask("Answered before", "120")...).Want(0, "APPROVED")
	wantAllowed(t, agent.Hook("rm /srv/album/two.jpg"))
	doctor := agent.Exec(agent.CLI, "doctor")
	doctor.Env = append(doctor.Env, "PATH="+filepath.Dir(agent.CLI))
	harness.Start(t, doctor).Wait().Want(1, "no device is registered", "Problems found: 1\n")

	loadNewApp(t, app, relay)
	app.Wait("2 waiting")
	app.TapIn("Waiting on the phone", "Approve")
	agent.Run(ask("Waiting on the phone", "120")...).Want(0, "APPROVED")
	app.TapIn("Waiting on the relay", "Deny")
	agent.Run(ask("Waiting on the relay", "120")...).Want(1, "DENIED")

	hook = agent.Hook("rm /srv/taxes/return.pdf")
	app.TapIn("return.pdf", "Deny")
	hook.Wait().Want(0, "deny")

	// The owner is shown the upgrade, and the vault stays shut until they accept it.
	agent.Run("heartbeat").Want(0)
	app.Wait("went from released to test")
	app.Tap("Review")
	app.Tap("Accept")
	app.Wait("Nothing to review")
	app.Go("/")
	run := agent.Start("vault", "run", "identity", "Ship the lamp", "--", "sh", "-c", `test "$VAULT_NAME" = "Test Owner"`)
	app.TapIn("Ship the lamp", "Release")
	run.Wait().Want(0)

	app.Go("/history")
	app.Wait("Answered before", "/srv/album/one.jpg")
	app.Go("/rules")
	app.Wait("Ask before booking travel", "Ask before deleting files", "in /srv/album")
	// The new app signs with the old key, and numbers its policy after the old one's.
	app.Tap("Pause agent")
	harness.Eventually(t, "the pause", func() bool {
		agent.Run("heartbeat").Want(0)
		return strings.Contains(agent.Hook("ls").Wait().Stdout, "paused")
	})
}
