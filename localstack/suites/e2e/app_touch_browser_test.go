//go:build browser

package e2e

import (
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/browser"
)

func addCustomItem(app *browser.Page, name, field, value string) {
	app.Go("/vault")
	app.Tap("Add to the vault")
	app.Tap("Custom")
	app.Fill("Item name", name)
	app.Fill("Field 1", field)
	app.Fill("Value 1", value)
	app.Tap("Save")
}

func TestBrowserDoubleTapAnswersOneCard(t *testing.T) {
	app, agent := browser.Paired(t)
	first := agent.Start(askArgs("First card")...)
	app.Wait("First card")
	second := agent.Start(askArgs("Other card")...)
	app.Wait("Other card")
	app.Run(`addEventListener("pointerdown", ({target}) => globalThis.under = target.closest("button")?.innerText)`)
	app.DoubleTap("First card", "Deny", `document.querySelectorAll("article").length === 1`)
	first.Wait().Want(1, "DENIED")
	if under := browser.Eval[string](app, "under"); under != "Deny" {
		t.Fatalf("the second tap was over %q, and proves nothing", under)
	}
	app.TapIn("Other card", "Approve")
	second.Wait().Want(0, "APPROVED")
}

func TestBrowserTapOutsideKeepsWhatWasTyped(t *testing.T) {
	app, agent := browser.Paired(t)
	check := agent.Start(askArgs("Needs a note")...)
	app.Tap("Deny with a note")
	app.Fill("Note for the agent", strings.Repeat("Ask first\n", 8))
	app.WaitUntil(`(area => area.scrollHeight <= area.clientHeight)(document.querySelector("textarea"))`)
	app.TapPoint(5, 5)
	app.Wait("Discard your changes?")
	app.Inspect("sheet-discard")
	app.Tap("Keep editing")
	app.Tap("Deny and send note")
	check.Wait().Want(1, "Ask first")

	app.Go("/vault")
	app.Tap("Add an item")
	app.Tap("Identity")
	app.Fill("Full name", "Half typed")
	app.TapPoint(5, 5)
	app.TapIn("Discard your changes?", "Discard")
	app.WaitUntil(`!document.querySelector("dialog")`)
}

func TestBrowserEachVaultCardKeepsItsOwnChoice(t *testing.T) {
	app, agent, _ := vaultApp(t)
	app.AddAuthenticator(true)
	addCard := func(name string) {
		for label, value := range map[string]string{"Item name": name, "Card number": "9731558046207316", "Expiry": "8/2061", "Security code": "826"} {
			app.Fill(label, value)
		}
		app.Tap("Save")
	}
	addCustomItem(app, "Token", "key", "secret")
	app.Tap("Create a passkey")
	for _, shown := range []string{"Payment card Card number", "Payment card 2"} {
		app.Wait("Locked with")
		app.Tap("Add to the vault")
		app.Tap("Payment card")
		addCard("")
		app.Wait(shown)
	}

	app.Go("/")
	for _, request := range [][2]string{{"payment", "For books"}, {"payment", "For lunch"}, {"custom", "For anything"}} {
		agent.Start("vault", "run", request[0], request[1], "--", "true")
		app.Wait(request[1])
	}
	app.TapIn("For books", "Security code")
	app.TapIn("For lunch", "Add another item")
	addCard("A new card")
	app.WaitUntil(`!document.querySelector("dialog")`)
	app.Tap("Rules")
	waitForScreen(app, "Rules")
	app.Tap("Requests")
	app.WaitUntil(`[...document.querySelectorAll("article")].map(card =>
		card.querySelector("select")?.selectedOptions[0].text + " " + card.querySelectorAll(".tick:checked").length
	).join() === "Payment card 2,A new card 3,Choose… 0"`)
	app.Choose("Item", "Payment card 2")
	app.Inspect("vault-cards")
}
