package browser

import (
	"fmt"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

// Paired returns the app, set up on harness.AnyRelay and showing its requests,
// and the agent that is paired with it.
func Paired(t testing.TB) (*Page, *harness.Agent) {
	t.Helper()
	relay, agent, p := harness.AnyRelay(t), harness.NewAgent(t), Launch(t)
	p.SetUp(relay)
	p.Pair(relay, agent)
	return p, agent
}

// SetUp opens the app that a relay serves, and takes the first run's defaults
// up to the empty list of requests. It pairs nothing.
func (p *Page) SetUp(relay *harness.Relay) {
	p.t.Helper()
	p.Open(relay.URL + "/#key=" + relay.Key)
	p.Connect()
}

// Connect is the rest of SetUp, once the setup string is filled in.
func (p *Page) Connect() {
	p.t.Helper()
	p.Tap("Connect")
	for p.WaitMatch(`\bContinue\b|CLAW-`) == "Continue" {
		title := Eval[string](p, "document.querySelector('h1').innerText")
		p.Tap("Continue")
		p.WaitUntil(fmt.Sprintf("document.querySelector('h1').innerText !== %q", title))
	}
	p.Tap("Pair later")
	p.Wait("No agents yet")
}

// PairingCode opens the pairing screen, and returns the code that it shows.
func (p *Page) PairingCode() string {
	p.t.Helper()
	p.Go("/agents/pair")
	return p.WaitMatch(`CLAW-[0-9A-Z]{8}`)
}

// Pair pairs an agent, and ends on the list of requests. The args are added to agentcli pair.
func (p *Page) Pair(relay *harness.Relay, agent *harness.Agent, args ...string) {
	p.t.Helper()
	agent.Run(append([]string{"pair", p.PairingCode(), "--relay", relay.URL}, args...)...).Want(0)
	p.Wait("Paired with")
	p.Tap("Done")
	p.WaitGone("Paired with")
}
