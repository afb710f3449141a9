//go:build openclaw

package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/hosts/openclaw"
	"github.com/agentconstitution/agent-constitution/localstack/kit/browser"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

// openClawWithApp pairs the Gateway with the real app, and its first rules.
func openClawWithApp(t *testing.T) (*openclaw.Gateway, *browser.Page) {
	t.Helper()
	g, relay, app := openclaw.Shared(t), harness.StartRelay(t), browser.Launch(t)
	app.SetUp(relay)
	app.Pair(relay, g.Agent)
	harness.Eventually(t, "the first rules", func() bool { return strings.Contains(g.Run("rules").Stdout, "Ask before deleting files") })
	return g, app
}

// openClawSaveRule saves the rule being edited, and waits until it has left the phone.
func openClawSaveRule(app *browser.Page) {
	app.Run("performance.clearResourceTimings()")
	app.Tap("Save rule")
	app.WaitUntil(`performance.getEntriesByType("resource").some(r => r.name.includes("/push?") && r.name.includes("thread=policy"))`)
}

func TestOpenClawSendsARuleSavedInTheAppOnTheNextTurn(t *testing.T) {
	g, app := openClawWithApp(t)
	session := openclaw.NewSession()
	harness.Contains(t, g.Say(session, "One.").Wait().Text("system"), "Ask before deleting files [asked for you]", "overrides nothing")

	app.Go("/rules")
	app.Tap("Write a rule")
	app.Fill("Rule", "Ask before booking travel")
	openClawSaveRule(app)
	harness.Contains(t, g.Say(session, "Two.").Wait().Text("system"), "Ask before booking travel [check first]")
}

func TestOpenClawHoldsADeletionUntilTheAppAnswers(t *testing.T) {
	g, app := openClawWithApp(t)
	// The scratch workspace is a temporary folder, which the rule leaves free at first.
	app.Go("/rules")
	app.Tap("Ask before deleting files")
	app.Wait("Exceptions")
	app.Run("scrollTo(0, document.body.scrollHeight)")
	app.Tap("Allow temporary files")
	openClawSaveRule(app)
	app.Go("/")
	path := g.Write("scratch.txt", "")
	exists := func() bool { _, err := os.Stat(path); return err == nil }

	turn := g.Act(openclaw.Exec("rm scratch.txt"))
	app.Wait("1 waiting", "rm scratch.txt", g.Workspace, "Ask before deleting files")
	app.Tap("Deny")
	harness.Contains(t, turn.Wait().Text("tool"), "DENIED")
	app.Wait("Nothing is waiting")

	// The very same call would be refused with no card.
	turn = g.Act(openclaw.Exec("rm -v scratch.txt"))
	app.Wait("1 waiting", "rm -v scratch.txt")
	if !exists() {
		t.Fatal("the file was deleted without approval")
	}
	app.Tap("Approve")
	if results := turn.Wait().Text("tool"); exists() {
		t.Fatalf("the approved command did not run: %s", results)
	}
}

func TestOpenClawIsNotCalledProtectedWithoutItsPlugin(t *testing.T) {
	g, app := openClawWithApp(t)
	app.Go("/agents")
	g.Act(openclaw.Exec("true")).Wait()
	g.Run("heartbeat").Want(0)
	app.Wait("Protected")

	before, config := len(g.Log()), g.Read("../openclaw.json")
	g.Write("../openclaw.json", strings.Replace(config, `"enabled": true`, `"enabled": false`, 1))
	defer g.Write("../openclaw.json", config)
	g.Run("doctor").Want(1, "plugins.entries.agent-constitution.enabled is not true")
	app.Wait("Not protected")
	harness.Eventually(t, "the plugin's unloading", func() bool { return strings.Contains(g.Log()[before:], "hot reload applied") })

	// Nothing but the plugin's own service can send the heartbeat that ends this.
	before = len(g.Log())
	harness.Start(t, g.Exec(g.Binary, "setup")).Wait().Want(0, "openclaw.json")
	harness.Eventually(t, "the plugin's loading", func() bool { return strings.Contains(g.Log()[before:], "hot reload applied") })
	app.WaitGone("Not protected")
	app.Wait("Protected")
}
