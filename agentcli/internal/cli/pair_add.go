package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/gate"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// admissionPoll is how often the policy is fetched while a person waits at the terminal.
const admissionPoll = 2 * time.Second

// addDevice pairs a further device. That gives it no say: only the owner's policy does.
func (e *env) addDevice(ctx context.Context, code channel.Code, address string) error {
	g, err := e.gateForGuest(ctx, address)
	if err != nil {
		return err
	}
	creds, invited, err := e.handshake(ctx, g.Pairing.Relay(), code, true)
	if err != nil {
		return err
	}
	g.Fetch(ctx)
	guest, err := g.Pairing.AddGuest(ctx, creds, g.Roster().Lists)
	if err != nil {
		return err
	}
	// The hello ends the handshake, and says nothing of this machine.
	hello, cancel := context.WithTimeout(ctx, networkLimit)
	defer cancel()
	if _, err := guest.Send(hello, channel.Address{ID: "hello", TTL: channel.MaxTTL}, message.Hello{}); err != nil {
		e.notef("The device could not be told: %v", err)
	}
	e.printf("The device has paired. Its code is %s.", channel.DeviceCode(creds.ChannelID, creds.PhoneKey))
	if !invited {
		e.notef("It was not invited, so the owner's app cannot admit it. Start from Devices, " +
			"on the agent's screen in that app.")
	}
	if e.awaitAdmission(ctx, g, guest, invited && e.atTerminal()) {
		e.printf("The owner has admitted it, so it gets this agent's requests.")
	} else {
		e.printf("It is sent nothing, and can answer nothing, until the owner admits it in the app.")
	}
	return nil
}

// gateForGuest makes sure that a device could be added, since a code is spent by trying it.
func (e *env) gateForGuest(ctx context.Context, address string) (*gate.Gate, error) {
	owner, err := e.pairing()
	if errors.Is(err, state.ErrNotPaired) {
		return nil, errors.New("--add is for a further device, and this machine has no owner's phone yet; " +
			"pair that first, without --add")
	}
	if err != nil {
		return nil, err
	}
	if relay, err := channel.NewRelay(address); address != "" && (err != nil || relay.URL() != owner.Relay().URL()) {
		return nil, fmt.Errorf("a further device uses the owner's relay, %s; leave out --relay", owner.Relay().URL())
	}
	g, err := e.gate()
	if err != nil {
		return nil, err
	}
	// Without the list, devices that are on it could be dropped to make room.
	if g.Fetch(ctx); g.Pairing == nil || g.Policy() == nil && owner.HasGuests() {
		return nil, errors.New("the owner's list of devices cannot be read; open the app, run agentcli heartbeat, " +
			"and try again")
	}
	return g, g.Home.CheckWritable()
}

// awaitAdmission reports whether the owner has admitted a guest. If patient, it gives them a code's life to.
func (e *env) awaitAdmission(ctx context.Context, g *gate.Gate, guest *state.Pairing, patient bool) bool {
	waiting, cancel := context.WithTimeout(ctx, channel.CodeLife)
	defer cancel()
	g.Fetch(ctx)
	if patient && !g.Roster().Lists(guest) {
		e.notef("Waiting for the owner to admit it in the app. Ctrl-C stops waiting, and loses nothing…")
	}
	for patient && !g.Roster().Lists(guest) && waiting.Err() == nil {
		select {
		case <-waiting.Done():
		case <-time.After(admissionPoll):
			g.Fetch(waiting)
		}
	}
	g.TellDevices(ctx)
	return g.Roster().Lists(guest)
}
