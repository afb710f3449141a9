package harness

import (
	"github.com/agentconstitution/agent-constitution/localstack/kit/phone"
)

// Invite returns a further phone that has paired with the agent, and is not admitted.
func (p *Phone) Invite(relay *Relay, agent *Agent) *Phone {
	p.t.Helper()
	var pairing *Process
	guest := p.InviteWith(relay.Key, func(code string) {
		pairing = agent.Start("pair", code, "--add")
		pairing.Await("Go back to the app")
	})
	pairing.Wait().Want(0)
	return guest
}

// InviteWith is Invite, where pair starts the agent's half of the handshake.
func (p *Phone) InviteWith(relayKey string, pair func(code string)) *Phone {
	p.t.Helper()
	ctx, link, invited := Context(p.t), make(chan string, 1), make(chan error, 1)
	go func() {
		defer close(link)
		_, err := p.Phone.Invite(ctx, relayKey, func(text string) { link <- text })
		invited <- err
	}()
	guest, err := phone.Join(ctx, p.t.TempDir(), <-link, func(code, _ string) { pair(code) })
	Must(p.t, err)
	Must(p.t, <-invited)
	return Hold(p.t, guest)
}

// Admit lists a guest as a person's, "" being the owner. The agent learns of it with its next request.
func (p *Phone) Admit(guest *Phone, person string) *Phone {
	p.t.Helper()
	_, err := p.Phone.Admit(Context(p.t), guest.DeviceCode(), person, "Test phone")
	Must(p.t, err)
	return guest
}

// AddGuest is Invite, then Admit.
func (p *Phone) AddGuest(relay *Relay, agent *Agent, person string) *Phone {
	p.t.Helper()
	return p.Admit(p.Invite(relay, agent), person)
}
