//go:build browser

package e2e

import (
	"fmt"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/browser"
)

func TestBrowserNotificationLeadsStraightToItsCard(t *testing.T) {
	app, agent := browser.Paired(t)
	app.SetLook(browser.SmallPhone)
	app.WaitInstalled()
	for _, name := range []string{"one", "two", "three"} {
		agent.Run(askArgs("Request "+name, "--timeout", "0")...).Want(1, "PENDING")
		app.Wait("Request " + name)
	}
	app.AllowNotifications("null")
	app.DeliverPush(`{"channelId": "x"}`)
	app.WaitNotification("Request three")
	path := browser.Eval[string](app, `navigator.serviceWorker.ready.then(w => w.getNotifications()).then(all => all[0].data.path)`)
	const approveIsInReach = `(() => {
		const card = [...document.querySelectorAll("article")].find(card => card.innerText.includes("Request three"))
		return [card?.firstElementChild, card?.querySelector(".guarded button:enabled")].every(part => {
			const box = part?.getBoundingClientRect()
			return box && part.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2))
		})
	})()`

	// What the worker sends to an app that is open, here under a sheet on another tab.
	app.Go("/vault")
	app.Tap("Add an item")
	app.Wait("Payment card")
	app.Run(fmt.Sprintf(`navigator.serviceWorker.dispatchEvent(new MessageEvent("message", {data: {open: %q}}))`, path))
	app.WaitUntil(approveIsInReach)

	// And the address that it opens when the app is closed.
	app.Open(browser.Eval[string](app, "location.href"))
	app.WaitUntil(approveIsInReach)
}

func TestBrowserIconCountsWhatWaitsOnAnyTab(t *testing.T) {
	app, agent := browser.Paired(t)
	// Lets the test skip the half hour that a request lives.
	app.Run(`navigator.setAppBadge = async count => { globalThis.badge = count }
		{ const real = setTimeout, now = Date.now
		setTimeout = (run, ms) => {
			if (ms > 1200000) globalThis.skipAhead = () => { Date.now = () => now() + 1900000; run() }
			return real(run, ms)
		} }`)
	for _, action := range []string{"Answered", "Left to expire"} {
		agent.Run(askArgs(action, "--timeout", "0")...).Want(1, "PENDING")
	}
	app.WaitUntil("globalThis.badge === 2")
	app.TapIn("Answered", "Deny")
	app.WaitUntil("badge === 1")
	app.Tap("Vault")
	waitForScreen(app, "Vault")
	app.Run("skipAhead()")
	app.WaitUntil(`badge === 0 && !document.querySelector(".tab-count")`)
}

func TestBrowserBarTakesOverTheTitleAndASheetPullsDown(t *testing.T) {
	app, _ := browser.Paired(t)
	app.SetLook(browser.SmallPhone)
	app.Tap("Rules")
	app.Wait("Ask before deleting files")
	app.Run("scrollTo(0, 300)")
	app.WaitUntil(`document.querySelector(".nav-title")?.innerText === "Rules"`)

	app.Tap("New rule")
	app.WaitUntil(`!document.querySelector(".nav-title") && document.querySelector("dialog[open]")`)
	app.Inspect("rules-ways")
	// After a short pull it must still be there for the long one.
	app.Pull(".sheet-head h2", 30)
	app.Pull(".sheet-head h2", 120)
	app.WaitUntil(`!document.querySelector("dialog")`)
}

func TestBrowserEveryListSaysWhenItCannotLoad(t *testing.T) {
	app, _ := browser.Paired(t)
	app.Run(`for (const kind of [IDBObjectStore, IDBIndex]) for (const name of ["getAll", "openCursor"]) {
		const real = kind.prototype[name]
		kind.prototype[name] = function (...args) {
			if (globalThis.broken) return Promise.reject(new DOMException("The disk is not answering.", "UnknownError"))
			return real.apply(this, args)
		}
	}`)
	for _, list := range []struct{ path, title, says string }{
		{"/rules", "Rules", "Ask before deleting files"},
		{"/vault", "Vault", "The vault is empty"},
		{"/compliance", "Compliance", "Not tested yet"},
		{"/agents", "Agents", "Pair agent"},
		{"/history", "History", "Paired"},
		{"/health", "Health", "Pick an export"},
		{"/", "Requests", "Nothing is waiting"},
	} {
		app.Run("globalThis.broken = true")
		app.Go(list.path)
		waitForScreen(app, list.title)
		app.Wait("This could not be loaded", "The disk is not answering")
		if list.path == "/" {
			app.Inspect("requests-failed")
		}
		app.Run("globalThis.broken = false")
		// Any write in the background also loads it again, so the button may go before it is tapped.
		app.Run(`document.querySelector("[role=alert] button")?.click()`)
		app.Wait(list.says)
	}
}
