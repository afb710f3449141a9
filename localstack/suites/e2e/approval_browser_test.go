//go:build browser

package e2e

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/browser"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

// appOnOwnRelay is browser.Paired for tests that stop and start the relay.
func appOnOwnRelay(t *testing.T) (*browser.Page, *harness.Agent, *harness.Relay) {
	t.Helper()
	relay, agent, app := harness.StartRelay(t), harness.NewAgent(t), browser.Launch(t)
	app.SetUp(relay)
	app.Pair(relay, agent)
	return app, agent, relay
}

func TestBrowserMainJob(t *testing.T) {
	app, agent := browser.Paired(t)

	check := agent.Start(askArgs("Send the report", "--reason", "It is Friday")...)
	app.Wait("Send the report", "It is Friday", "A rule that nobody wrote")
	if check.Exited() {
		t.Fatalf("check ended before any answer: %s", check.Stderr())
	}
	app.Tap("Approve")
	check.Wait().Want(0, "APPROVED")

	app.Reload()
	check = agent.Start(askArgs("Wire the money")...)
	app.TapIn("Wire the money", "Deny with a note")
	app.Fill("Note for the agent", "Ask accounts first")
	app.Tap("Deny and send note")
	check.Wait().Want(1, "DENIED", "Ask accounts first")
	app.Wait("Nothing is waiting", "Send the report Approved", "Wire the money Denied")
}

func TestBrowserRequestWaitsWhileTheAppIsClosed(t *testing.T) {
	app, agent, relay := appOnOwnRelay(t)
	app.Open("about:blank")
	check := agent.Start(askArgs("Made while closed")...)
	check.Await("No device could be notified")
	relay.Restart()

	app.Open(relay.URL + "/#key=" + relay.Key)
	app.Wait("Made while closed")
	app.Reload()
	app.TapIn("Made while closed", "Approve")
	check.Wait().Want(0, "APPROVED")
}

func TestBrowserAnswerMadeOfflineIsSentLater(t *testing.T) {
	app, agent, relay := appOnOwnRelay(t)
	app.WaitInstalled()
	check := agent.Start(askArgs("Answered offline")...)
	app.Wait("Answered offline")
	relay.Kill()

	app.Open(relay.URL)
	app.Wait("Can’t reach the relay")
	app.TapIn("Answered offline", "Approve")
	app.Wait("Approved, not sent yet")
	app.Inspect("requests-offline")
	app.Reload()
	app.Wait("Approved, not sent yet")

	relay.Restart()
	check.Wait().Want(0, "APPROVED")
	app.WaitGone("not sent yet")
	app.WaitGone("Can’t reach the relay")
}

func TestBrowserAnswerClearsTheOtherTab(t *testing.T) {
	first, agent := browser.Paired(t)
	check := agent.Start(askArgs("Seen in two tabs")...)
	first.Wait("Seen in two tabs")
	second := first.NewTab()
	second.TapIn("Seen in two tabs", "Approve")
	check.Wait().Want(0, "APPROVED")
	first.Wait("Nothing is waiting", "Seen in two tabs Approved")
}

func TestBrowserShuffledAnswersReachTheirOwnRequests(t *testing.T) {
	relay, app := harness.AnyRelay(t), browser.Launch(t)
	agents := []*harness.Agent{harness.NewAgent(t), harness.NewAgent(t)}
	app.SetUp(relay)
	for _, agent := range agents {
		app.Pair(relay, agent)
	}
	var checks []*harness.Process
	for i := range 4 {
		checks = append(checks, agents[i%2].Start(askArgs(fmt.Sprint("Action ", i))...))
	}
	app.Wait("4 waiting")
	for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(len(checks)) {
		if i < 2 {
			app.TapIn(fmt.Sprint("Action ", i), "Approve")
			checks[i].Wait().Want(0, "APPROVED")
		} else {
			app.TapIn(fmt.Sprint("Action ", i), "Deny")
			checks[i].Wait().Want(1, "DENIED")
		}
	}
}

func TestBrowserClocksMayDisagree(t *testing.T) {
	for _, minutes := range []int{3, -60, 60} {
		t.Run(fmt.Sprint(minutes, " minutes"), func(t *testing.T) {
			relay, agent, app := harness.AnyRelay(t), harness.NewAgent(t), browser.Launch(t)
			app.OnLoad(fmt.Sprintf("{ const real = Date.now; Date.now = () => real() + %d * 60000 }", minutes))
			app.SetUp(relay)
			app.Pair(relay, agent)
			check := agent.Start(askArgs("On another clock")...)
			app.WaitMatch(`Waiting · (2:00|[01]:\d\d) left`)
			app.Tap("Approve")
			check.Wait().Want(0, "APPROVED")
		})
	}
}

func TestBrowserCardShowsAllOfAHostileCommand(t *testing.T) {
	app, agent := browser.Paired(t)
	long := "echo " + strings.Repeat("0123456789", 1000) + "-end"
	command := long + "\nrm -rf photos \x1b[2K\r# \u202esotohp\u200b <img src=x onerror=alert(1)>"
	check := agent.Start(askArgs("<b>Tidy up</b>", "--command", command)...)
	app.Wait(long+"↵", "rm -rf photos ESC[2KCR# U+202EsotohpU+200B <img src=x onerror=alert(1)>", "<b>Tidy up</b>")
	if strings.ContainsAny(app.Text(), "\x1b\u202e\u200b") {
		t.Error("a hidden character reached the page as itself")
	}
	app.WaitUntil(`[...document.querySelectorAll("article *")].every(e =>
		!["IMG", "B"].includes(e.tagName) && (e.tagName !== "CODE" || e.scrollHeight <= e.clientHeight))`)
	app.Inspect("card-hostile")
	app.Tap("Deny")
	check.Wait().Want(1, "DENIED")
}

func TestBrowserLateAnswerIsKeptForTheNextAsk(t *testing.T) {
	app, agent := browser.Paired(t)
	wantStatus(t, agent.Run(askArgs("Asked in a hurry", "--timeout", "1", "--json")...), "pending")
	app.Wait("Stopped waiting")
	app.Inspect("card-stopped")
	app.Tap("Approve")
	app.Wait("Asked in a hurry Approved")
	wantStatus(t, agent.Run(askArgs("Asked in a hurry", "--json")...), "approved")
}

func TestBrowserNewOrMovedCardIgnoresATap(t *testing.T) {
	app, agent := browser.Paired(t)
	// Taps Approve in the very instant that a card appears or goes.
	app.Run(`globalThis.strayTaps = 0
		new MutationObserver(changes => {
			const cards = changes.flatMap(c => [...c.addedNodes, ...c.removedNodes]).filter(n => n.tagName === "ARTICLE")
			const approve = document.querySelector(".guarded button")
			if (cards.length && approve) { strayTaps++; approve.click() }
		}).observe(document.body, {childList: true, subtree: true})`)
	first := agent.Start(askArgs("First in line")...)
	app.Wait("First in line")
	second := agent.Start(askArgs("Second in line")...)
	app.Wait("Second in line")
	app.WaitUntil(`document.querySelectorAll(".guarded button:enabled").length === 2`)

	app.TapIn("First in line", "Deny")
	first.Wait().Want(1, "DENIED")
	app.WaitUntil("strayTaps === 3")
	app.TapIn("Second in line", "Deny")
	second.Wait().Want(1, "DENIED")
}
