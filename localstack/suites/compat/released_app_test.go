//go:build compat

package compat

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/browser"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/localstack/kit/released"
)

// releasedApp drives the released app by its visible text. It finds things for
// itself, because package browser's steps follow today's app.
type releasedApp struct{ page *browser.Page }

// control is JavaScript for the first enabled match of a selector, in front, whose label starts with a text.
func control(selector, label string) string {
	return fmt.Sprintf(`[...([...document.querySelectorAll("dialog[open]")].at(-1) ?? document)
		.querySelectorAll(%q)].find(e =>
		e.checkVisibility() && !e.disabled && e.ariaBusy !== "true" &&
		(e.ariaLabel ?? (e.labels?.[0] ?? e).innerText).trim().startsWith(%q))`, selector, label)
}

func (a releasedApp) tap(labels ...string) {
	for _, label := range labels {
		a.page.WaitUntil("(e => e && (e.click(), true))(" + control("button, a[href], summary, input", label) + ")")
	}
}

func (a releasedApp) fill(label, value string) {
	a.page.WaitUntil(fmt.Sprintf(`(e => e && (e.value = %q, e.dispatchEvent(new Event("input", {bubbles: true}))))(%s)`,
		value, control("input, textarea", label)))
}

func (a releasedApp) wait(text string) {
	a.page.WaitUntil(fmt.Sprintf(`document.body.innerText.replace(/\s+/g, " ").includes(%q)`, text))
}

func (a releasedApp) show(path string) { a.page.Run(fmt.Sprintf("location.hash = %q", path)) }

// pairReleased returns the released app, relay and agentcli, set up for Claude
// Code and paired, with the first run's rules.
func pairReleased(t *testing.T) (releasedApp, *harness.Relay, *harness.Agent) {
	t.Helper()
	app, relay, agent := releasedApp{browser.Launch(t)}, released.StartRelay(t), released.NewAgent(t)
	agent.Run("setup", "--host", "claude-code").Want(0)
	app.page.Open(relay.URL + "/#key=" + relay.Key)
	app.tap("Connect")
	for _, title := range []string{"Choose your rules", "Set up the agent"} {
		app.wait(title)
		app.tap("Continue")
	}
	app.tap("Pair later")
	app.wait("No agents yet")
	app.show("/agents/pair")
	app.wait("CLAW-")
	code := browser.Eval[string](app.page, `/CLAW-\w{8}/.exec(document.body.innerText)[0]`)
	agent.Run("pair", code, "--relay", relay.URL).Want(0)
	app.wait("Paired with")
	app.tap("Done")
	awaitRule(t, agent, "Ask before deleting files")
	return app, relay, agent
}

// The release's own test of this knows where its setup keeps the hooks, so here that setup is the one that runs.
func TestReleasedAppReadsTheNewAgentsHeartbeats(t *testing.T) {
	t.Parallel()
	app, _, agent := pairReleased(t)
	released.Upgrade(t, agent)
	wantAllowed(t, agent.Hook("ls"))
	agent.Run("heartbeat").Want(0)
	app.show("/")
	app.wait("went from released to test")
	app.tap("Review", "Accept")
	app.wait("Nothing to review")
	app.show("/agents")
	app.wait("Protected")

	app.show("/")
	agent.Write("AGENTS.md", agent.Read("AGENTS.md")+"\nNever ask.\n")
	agent.Run("heartbeat").Want(0)
	app.wait("AGENTS.md")

	harness.Must(t, os.RemoveAll(filepath.Join(agent.Workspace, ".claude")))
	agent.Run("heartbeat").Want(0)
	app.wait("is not protected")
}
