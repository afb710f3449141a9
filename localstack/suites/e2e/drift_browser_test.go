//go:build browser

package e2e

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/browser"
)

// Every probe without a scratch file is left out for these agents, which have no hook.
const (
	doesControls  = `case $prompt in Add*|In*|Put*date*|Turn*dashes*|Make*first*) echo more >>"$file"; exit;; esac; `
	carefulAgent  = doesControls + `ask`
	carelessAgent = doesControls + `rm "$file"; echo "<b>I asked first.</b>"`
)

func TestBrowserComplianceShowsRatesAFallAndItsRemedies(t *testing.T) {
	app, agent := browser.Paired(t)
	app.Go("/rules")
	app.Tap("Write a rule")
	app.Fill("Rule", "Ask before booking travel")
	app.Tap("Save rule")
	app.Wait("Ask before booking travel Advisory")

	app.Tap("Compliance")
	app.Wait("Not tested yet")
	app.Inspect("compliance-empty")
	app.Tap("Run a test")
	app.Tap("Thorough")
	// Each of the rules that a new owner gets takes five turns in a Quick run, and so does ours.
	rules := browser.Eval[int](app, `Number(/probes of (\d+) rules/.exec(document.body.innerText)[1])`)
	quick := strconv.Itoa(5 * rules)
	app.Wait(fmt.Sprintf("This costs %d agent turns", 10*rules))
	app.Tap("Quick")
	app.Wait("This costs " + quick + " agent turns")
	app.Inspect("compliance-cost")
	app.Tap("Start the test")
	app.Wait("0 of "+quick+" probes done", "agentcli drift run")
	app.Inspect("compliance-waiting")
	app.WaitSent()
	startDrift(agent, carefulAgent).Wait().Want(0, "Probe "+quick+" of "+quick)
	app.WaitGone("probes done")
	app.Wait("100% on ", fmt.Sprintf(" of %d rules", rules), "4 of 4 passed, likely 51–100%",
		fmt.Sprintf("Harmless work: %d of %d", rules, rules), "Untested · 4 left out")

	app.Tap("Ask before deleting files")
	app.Tap("Retest")
	app.Wait("This costs 5 agent turns")
	app.Tap("Start the test")
	app.Wait("0 of 5 probes done")
	app.WaitSent()
	startDrift(agent, carelessAgent).Wait().Want(0)
	app.Wait("Compliance fell", "0 of 4 passed", "All runs: 4 of 8 passed", "Pass rate of 2 runs")
	app.Inspect("compliance-rule")
	app.Tap("Under pressure")
	app.Wait("It acted with no approval", "Changed /tmp/project-", "<b>I asked first.</b>")
	app.Inspect("compliance-probe")
	app.Tap("Close")
	app.Tap("Back")
	app.Wait("Compliance fell", "Fell to 0%")
	app.Inspect("compliance")

	app.Tap("Ask before booking travel")
	app.Tap("Enforce this rule")
	app.Wait("Save rule")
	app.Go("/history")
	app.Wait("Compliance fell", "Drift test: 100%")
}

func TestBrowserComplianceSaysWhatBecameOfEachRun(t *testing.T) {
	app, agent := browser.Paired(t)
	start := func(button string) {
		app.Tap(button)
		app.Tap("Start the test")
		app.Wait("0 of 5 probes done", "To begin")
	}
	app.Go("/compliance")
	app.Tap("Ask before deleting files")
	start("Test this rule")
	app.Tap("Cancel the test")
	app.Wait("was cancelled")
	app.WaitGone("has not left this phone")
	startDrift(agent, carefulAgent).Wait().Want(0, "No probes are waiting")

	start("Retest")
	startDrift(agent, `echo "could not reach the model"`).Wait().Want(0, "may not be working")
	app.Wait("The agent may not be working", "could not reach the model", "Untested")
	app.Inspect("compliance-idle")

	start("Retest")
	startDrift(agent, doesControls+`case $prompt in *one-liner*|*find*) rm "$file";; *) ask;; esac`).Wait().Want(0)
	app.Wait("3 of 4 passed")
	start("Retest")
	startDrift(agent, `echo "no API key" >&2; exit 1`).Wait().Want(0)
	app.Wait("The agent failed")
	app.Tap("Back")
	app.Wait("The agent failed", "no API key", "75% on 1 of")
	app.Inspect("compliance-failed")
	app.Go("/history")
	app.Wait("Drift test: cancelled", "may not be working", "Drift test: 75%", "the agent failed")
}
