//go:build bench

package bench

import (
	"fmt"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/agentconstitution/agent-constitution/localstack/kit/browser"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

// TestAppFirstLoad counts all that a new browser fetches up to the first
// screen, as the relay sends it. The service worker fetches the rest later.
func TestAppFirstLoad(t *testing.T) {
	relay, app := harness.StartRelay(t), browser.Launch(t)
	app.OnLoad("if (navigator.serviceWorker) navigator.serviceWorker.register = () => new Promise(() => {})")
	app.Open(relay.URL)
	app.Wait("Setup string")
	const fetched = `[...performance.getEntriesByType("navigation"), ...performance.getEntriesByType("resource")]`
	bytes := browser.Eval[float64](app, fetched+".reduce((sum, file) => sum + file.encodedBodySize, 0)")
	harness.Figure(t, "app: first load, gzipped", bytes/1000, "KB", harness.AtMost(100))
}

func TestAppWarmOpen(t *testing.T) {
	app, agent := browser.Paired(t)
	app.WaitInstalled()
	address := browser.Eval[string](app, "location.href")
	// The time from the start of the navigation until the frame with the card has been drawn.
	app.OnLoad(`globalThis.cardAt = new Promise(done => new MutationObserver(() => {
		if (document.querySelector(".guarded")) requestAnimationFrame(() => setTimeout(() => done(performance.now())))
	}).observe(document, {childList: true, subtree: true}))`)

	// DevTools' inspectors would work on the page's own, slowed, thread.
	for _, inspector := range []cdp.Command[cdp.Empty, cdp.Empty]{css.Disable, dom.Disable, network.Disable} {
		browser.Call(app, inspector, cdp.Empty{})
	}

	// From a page of the same origin the app opens in a process that is running.
	// From a blank page Chromium mostly starts a new one, as in a cold launch.
	warm, cold := browser.Eval[string](app, "new URL('health', location).href"), "about:blank"
	leave := func(to string) { harness.Must(t, chromedp.Do(app.Context(), chromedp.Navigate(to))) }
	timeOpen := func(from string) float64 {
		leave(from)
		browser.Call(app, emulation.SetCPUThrottlingRate, emulation.SetCPUThrottlingRateParams{Rate: 4})
		defer browser.Call(app, emulation.SetCPUThrottlingRate, emulation.SetCPUThrottlingRateParams{Rate: 1})
		leave(address)
		return browser.Eval[float64](app, "cardAt")
	}

	var onRelay, stored, launched []float64
	for i := range 15 {
		leave(warm)
		agent.Run("check", "--rule", "Any", "--action", fmt.Sprint("Action ", i), "--timeout", "0").Want(1, "PENDING")
		// First as when its notification was lost, then as when the service worker has fetched it.
		onRelay = append(onRelay, timeOpen(warm))
		stored = append(stored, timeOpen(warm))
		launched = append(launched, timeOpen(cold))
		app.Tap("Deny")
		app.Wait("Nothing is waiting")
	}
	harness.Figure(t, "app: warm open to a notified card, CPU slowed 4 times", harness.Median(stored), "ms", harness.AtMost(500))
	harness.Figure(t, "app: the same, with the request still on the relay", harness.Median(onRelay), "ms", harness.AtMost(500))
	harness.Figure(t, "app: a notified card, opened from a blank page", harness.Median(launched), "ms", harness.AtMost(600))
}
