//go:build browser

package e2e

import (
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/browser"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

// openAgent goes to the screen of the first agent in the list.
func openAgent(app *browser.Page) {
	app.Go("/agents")
	app.WaitUntil(`document.querySelector("a.row[href^='#/agents/']")?.click() ?? location.hash.length > "#/agents/".length`)
}

func renameAgent(app *browser.Page, name string) {
	openAgent(app)
	app.Tap("Name")
	app.Fill("Name", name)
	app.Tap("Save")
	waitForScreen(app, name)
}

func carryOn(app *browser.Page) {
	app.Tap("Carry on as")
	app.Tap("Yes, it is the same agent")
	app.WaitGone("an agent that you had before")
}

func TestBrowserAgentOutlivesItsPairings(t *testing.T) {
	app, agent, relay := appOnOwnRelay(t)
	check := agent.Start(askArgs("In its first life")...)
	app.Tap("Approve")
	check.Wait().Want(0)
	renameAgent(app, "Work laptop")
	app.Go("/rules")
	app.Tap("Ask before deleting files")
	app.Tap("Delete rule")
	app.TapIn("no longer", "Delete")
	waitForScreen(app, "Rules")

	agent.Run("pair", app.PairingCode(), "--relay", relay.URL, "--force").Want(0)
	app.Wait("an agent that you had before")
	app.Inspect("pair-known")
	app.Tap("Carry on as Work laptop")
	app.Wait("Ask before deleting files Removed")
	app.Inspect("pair-carry-on")
	app.Tap("Yes, it is the same agent")
	app.Wait("Paired with Work laptop")

	// The other order: it goes first, and comes back later.
	agent.Run("unpair").Want(0)
	openAgent(app)
	app.Wait("Disconnected")
	app.Tap("Remove agent")
	app.Wait("nothing from this phone is enforced")
	app.Tap("Remove")
	app.Wait("Not paired Work laptop")
	app.Inspect("agents-former")
	app.Pair(relay, agent)
	carryOn(app)

	app.WaitSent()
	agent.Run("heartbeat").Want(0)
	if rules := agent.Run("rules").Stdout; strings.Contains(rules, "deleting files") || !strings.Contains(rules, "Ask before") {
		t.Errorf("it has other rules than it had:\n%s", rules)
	}
	openAgent(app)
	waitForScreen(app, "Work laptop")
	app.Tap("History")
	app.Wait("In its first life Approved")
}

func connectRelay(app *browser.Page, relay *harness.Relay) {
	app.Go("/settings/relay")
	app.Fill("Setup string", relay.URL+"/#key="+relay.Key)
	app.Tap("Connect")
	app.Wait("Connected")
	app.WaitUntil(`!document.querySelector("form[aria-busy=true]")`)
}

func TestBrowserNewRelayGivesANewCode(t *testing.T) {
	first, second, app := harness.StartRelay(t), harness.StartRelay(t), browser.Launch(t)
	app.SetUp(first)
	app.PairingCode()
	connectRelay(app, second)
	app.Pair(second, harness.NewAgent(t))
}

func TestBrowserFollowsARelayThatMoves(t *testing.T) {
	relay, agent, app := harness.StartRelay(t), harness.NewAgent(t), browser.Launch(t)
	target, err := url.Parse(relay.URL)
	harness.Must(t, err)
	front := httptest.NewServer(httputil.NewSingleHostReverseProxy(target))
	t.Cleanup(front.Close)
	app.Open(relay.URL)
	app.Fill("Setup string", onLocalhost(front)+"/#key="+relay.Key)
	app.Connect()
	app.Pair(relay, agent)
	front.Listener.Close()
	front.CloseClientConnections()
	check := agent.Start(askArgs("At the new address")...)
	app.Wait("Can’t reach the relay")

	connectRelay(app, harness.StartRelay(t))
	app.Tap("That relay has moved")
	app.Tap("Use the new address")
	app.Wait("does not have these pairings")
	connectRelay(app, relay)
	app.Inspect("relay-moved")
	app.Tap("That relay has moved to " + target.Host)
	app.Tap("Use the new address")
	app.WaitGone("On another relay")
	app.Go("/")
	app.TapIn("At the new address", "Approve")
	check.Wait().Want(0, "APPROVED")
}

func TestBrowserFirstRunSurvivesANewKeyAndGoesBack(t *testing.T) {
	relay, app := startWatchedRelay(t), browser.Launch(t)
	app.Open(relay.URL + "/#key=" + relay.Key)
	app.Tap("Connect")
	waitForScreen(app, "Choose your rules")
	app.DoubleTap("", "Continue", `document.querySelector("h1")?.innerText === "Set up the agent"`)
	app.Tap("Back")
	waitForScreen(app, "Choose your rules")
	app.Tap("Back")
	app.Tap("Keep localhost")
	app.Tap("Continue")
	waitForScreen(app, "Set up the agent")

	relay.replace(t)
	app.Tap("Continue")
	app.Wait("The relay has a new key")
	app.Inspect("first-new-key")
	app.Open(relay.URL + "/#key=" + relay.Key)
	app.Tap("Connect")
	harness.NewAgent(t).Run("pair", app.WaitMatch(`CLAW-\w+`), "--relay", relay.URL).Want(0)
	app.Wait("Paired with")
}
