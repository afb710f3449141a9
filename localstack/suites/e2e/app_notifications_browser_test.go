//go:build browser

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/browser"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

func notifiedApp(t *testing.T) (*browser.Page, *watchedRelay) {
	t.Helper()
	relay, app := startWatchedRelay(t), browser.Launch(t)
	app.SetUp(relay.Relay)
	app.AllowNotifications(relay.subscription(t))
	app.Go("/settings/notifications")
	app.Tap("Turn on notifications")
	app.Wait("Notifications are on")
	return app, relay
}

func awaitNotifies(t *testing.T, agent *harness.Agent) {
	t.Helper()
	harness.Eventually(t, "the agent to be able to notify", func() bool {
		return !strings.Contains(agent.Run(askArgs("Can you hear me", "--timeout", "0")...).Stderr, "No device")
	})
}

func TestBrowserAgentNotifiesThoughItsPairScreenWasLeft(t *testing.T) {
	app, relay := notifiedApp(t)
	agent, code := harness.NewAgent(t), app.PairingCode()
	app.Tap("Vault")
	waitForScreen(app, "Vault")
	agent.Run("pair", code, "--relay", relay.URL).Want(0)
	awaitNotifies(t, agent)
}

func TestBrowserNamesTheAgentsThatCannotNotify(t *testing.T) {
	app, first := notifiedApp(t)
	app.Pair(first.Relay, harness.NewAgent(t))
	renameAgent(app, "Desk")
	second := startWatchedRelay(t)
	connectRelay(app, second.Relay)
	app.Go("/settings/notifications")
	app.Tap("Turn off notifications")
	app.Tap("Turn on notifications")
	app.Tap("Send a test")
	harness.Eventually(t, "a push from the relay that has the agent", func() bool { return first.pushes.Load() > 0 })

	agent := harness.NewAgent(t)
	app.Pair(second.Relay, agent)
	app.Wait("cannot notify you")
	app.Go("/settings")
	app.Tap("Not for every agent")
	app.Inspect("notifications-other-relay")
	app.Tap("instead")
	app.Wait("Desk will not be able to notify you")
	app.Tap("Switch")
	app.Wait("Desk cannot notify you")
	awaitNotifies(t, agent)
}

func TestBrowserRepairsNotificationsAfterANewPushKey(t *testing.T) {
	app, relay := notifiedApp(t)
	app.Pair(relay.Relay, harness.NewAgent(t))
	const subscribedWith = `localStorage.getItem("test-subscribed") && localStorage.getItem("test-push-key") === %q`
	relay.pushKey.Store(new("AAAA"))
	app.Reload()
	app.WaitUntil(fmt.Sprintf(subscribedWith, "0,0,0"))

	// An iPhone may refuse to subscribe without a tap.
	app.AllowNotifications("null")
	relay.pushKey.Store(new("AQEB"))
	app.Reload()
	app.TapIn("Notifications have stopped", "See why")
	app.Wait("Repair notifications")
	app.Inspect("notifications-stopped")
	app.AllowNotifications(relay.subscription(t))
	app.Run(`[...document.querySelectorAll("button")].find(b => b.innerText.startsWith("Repair"))?.click()`)
	app.Wait("Notifications are on")
	app.WaitUntil(fmt.Sprintf(subscribedWith, "1,1,1"))
	app.Tap("Turn off notifications")
	app.Wait("Turn on notifications")
	app.WaitUntil(`!localStorage.getItem("test-subscribed")`)
}

func TestBrowserPushShowsSomethingWhenStorageNeverAnswers(t *testing.T) {
	app, _ := browser.Paired(t)
	app.AllowNotifications("null")
	app.WaitInstalled()
	// A write that never ends holds up every read, as a locked iPhone does the one that meets a key.
	app.Run(`new Promise(held => indexedDB.open("agent-constitution").onsuccess = ({target: {result: db}}) => {
		const agents = db.transaction("agents", "readwrite").objectStore("agents")
		const again = () => agents.count().onsuccess = () => { held(); again() }
		again()
	})`)
	app.DeliverPush(`{"channelId": "x"}`)
	app.WaitNotification("Open to check")
}

func TestBrowserResumeShowsWhatWaits(t *testing.T) {
	app, agent := browser.Paired(t)
	const resume = `document.dispatchEvent(new Event("visibilitychange"))`
	app.Go("/settings")
	waitForScreen(app, "Settings")
	app.Run(resume)
	agent.Run(askArgs("Came with the tap", "--timeout", "0")...).Want(1, "PENDING")
	app.Wait("Came with the tap")

	// A relaunch on the last screen.
	app.Go("/vault")
	waitForScreen(app, "Vault")
	app.Reload()
	app.Wait("Came with the tap")

	// What is being typed is not taken away.
	app.Go("/vault")
	app.Tap("Add an item")
	app.Tap("Identity")
	app.Fill("Full name", "Half typed")
	app.Run(resume)
	app.Wait("A request is waiting", "Full name")
}
