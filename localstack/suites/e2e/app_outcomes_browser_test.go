//go:build browser

package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/browser"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/localstack/kit/released"
)

func appOnWatchedRelay(t *testing.T) (*browser.Page, *harness.Agent, *watchedRelay) {
	t.Helper()
	relay, agent, app := startWatchedRelay(t), harness.NewAgent(t), browser.Launch(t)
	app.SetUp(relay.Relay)
	app.Pair(relay.Relay, agent)
	return app, agent, relay
}

func TestBrowserSaysWhatBecameOfEachAnswer(t *testing.T) {
	app, agent, relay := appOnWatchedRelay(t)
	renameAgent(app, strings.Repeat("W", 40))
	app.Go("/")
	check := agent.Start(askArgs("Plainly used")...)
	app.Tap("Approve")
	check.Wait().Want(0)
	app.Wait("Plainly used Approved, used")

	check = agent.Start(askArgs("Interrupted")...)
	app.Wait("Interrupted", "Waiting")
	check.Signal(os.Interrupt)
	app.Wait("Stopped waiting")
	app.Tap("Approve")
	app.Wait("Interrupted Approved, not used")

	hook := agent.Hook("rm -r ~/photos")
	app.Wait("rm -r ~/photos")
	hook.Signal(os.Interrupt)
	app.Wait("Nothing is waiting", "photos Stopped waiting")

	check = agent.Start(askArgs("Reply lost")...)
	relay.loseReplies.Store(true)
	app.Tap("Approve")
	check.Wait().Want(0)
	app.Wait("Reply lost Approved, used")
	relay.loseReplies.Store(false)

	check = agent.Start(askArgs("Answered offline")...)
	app.Wait("Answered offline")
	relay.shutOutApp.Store(true)
	app.Reload()
	app.Tap("Approve")
	app.Wait("Answered offline Approved, not sent yet")
	check.Signal(os.Interrupt)
	check.Wait()
	relay.shutOutApp.Store(false)
	app.Wait("Answered offline Approved, not used")
	app.Inspect("requests-outcomes")
	if browser.Eval[bool](app, `[...document.querySelectorAll(".panel")].some(p => p.scrollWidth > p.clientWidth)`) {
		t.Error("the agent's long name is cut off")
	}

	app.Go("/history")
	app.Tap("Filter by")
	app.Choose("Your answer", "Used")
	app.Wait("Plainly used", "Reply lost")
	app.WaitGone("Answered offline")
	app.Tap("Remove the filters")
	app.Fill("Search", "offline")
	app.WaitGone("Reply lost")
	app.Tap("Export")
	_, text := downloaded(t, app, "JSON")
	if strings.Count(text, `"requestId"`) != 1 || !strings.Contains(text, `"result": "stopped"`) {
		t.Errorf("want one entry, for an answer that was not used:\n%s", text)
	}
}

func TestBrowserSaysWhatBecameOfEachRelease(t *testing.T) {
	app, agent, relay := appOnWatchedRelay(t)
	app.AddAuthenticator(true)
	ask := func(reason string) *harness.Process {
		run := agent.Start("vault", "run", "otp", reason, "--", "true")
		app.Wait(reason)
		return run
	}
	run := ask("Signed in")
	app.Fill("Code", "123456")
	app.Tap("Release")
	app.Tap("Create a passkey")
	run.Wait().Want(0)
	app.Wait("Signed in Released, used")

	ask("Killed").Kill()
	agent.Run("heartbeat").Want(0)
	app.Wait("Killed Stopped waiting")

	run = ask("Gave up")
	relay.shutOutApp.Store(true)
	app.Reload()
	app.Fill("Code", "123456")
	app.Tap("Release")
	app.Wait("Gave up Released, not sent yet")
	run.Signal(os.Interrupt)
	run.Wait()
	relay.shutOutApp.Store(false)
	app.Wait("Gave up Released, not used")
}

func TestBrowserSaysOnlySentOfAReleasedAgent(t *testing.T) {
	relay, agent, app := harness.StartRelay(t), released.NewAgent(t), browser.Launch(t)
	app.SetUp(relay)
	app.Pair(relay, agent)
	check := agent.Start(askArgs("Never reported")...)
	app.Tap("Approve")
	check.Wait().Want(0)
	app.WaitUntil(`document.querySelector(".toast")?.innerText === "Approved, sent" || !document.querySelector(".toast")`)
	app.Run("{ const real = Date.now; Date.now = () => real() + 3600000 }")
	app.Run(`document.dispatchEvent(new Event("visibilitychange"))`)
	app.Wait("Never reported Approved, sent", "1 h ago")
}
