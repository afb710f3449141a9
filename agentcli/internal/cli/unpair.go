package cli

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// goodbyeLimit is short, since the relay of a pairing that is being dropped may be gone.
const goodbyeLimit = 3 * time.Second

func unpairCommand(e *env) *cobra.Command {
	return &cobra.Command{
		Use:   "unpair",
		Short: "Forget the pairing, and tell the phone",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			home, err := e.home()
			if err != nil {
				return err
			}
			_, err = home.Pairing()
			if errors.Is(err, state.ErrNotPaired) {
				e.printf("Not paired; nothing to do.")
				return nil
			}
			if errors.Is(err, state.ErrNewer) {
				return err
			}
			if err := e.dropPairing(cmd.Context()); err != nil {
				return err
			}
			return e.printRemaining()
		},
	}
}

// printRemaining says what is still enforced once the phone's rules are gone.
func (e *env) printRemaining() error {
	const remove = "Remove this agent in the app, which revokes its channel."
	g, err := e.gate()
	if err != nil {
		return err
	}
	place := g.At("", host.Event{})
	if set := place.Rules(); len(set.Rules)+len(set.Faults) == 0 {
		e.printf("Unpaired: the phone's rules are gone, and no rules file here has any, "+
			"so nothing is enforced any more. %s", remove)
		return nil
	}
	e.printf("Unpaired: the phone's rules are gone. %s\nThese remain, and are asked about on this computer:", remove)
	e.printFileRules(place.Files(), false)
	return nil
}

// dropPairing forgets the pairing, even a damaged one, and tells the phone if it can.
func (e *env) dropPairing(ctx context.Context) error {
	pairing, _ := e.pairing() // Without one there is nobody to tell.
	store, guests := e.policy(pairing), guestsOf(pairing)
	if err := store.Home.RemovePairing(); err != nil {
		return fmt.Errorf("cannot remove the pairing; make its folder writable, run this again, "+
			"and remove the agent in the app: %w", err)
	}
	if err := store.RemoveExport(); err != nil {
		e.notef("The old rules are still in the workspace: %v", err)
	}
	if pairing == nil || !sayGoodbye(ctx, pairing, guests...) {
		e.notef("The phone could not be told.")
	}
	return nil
}

// guestsOf must be called before a pairing, which may be nil, is dropped.
func guestsOf(p *state.Pairing) []*state.Pairing {
	if p == nil {
		return nil
	}
	return p.Guests()
}

// sayGoodbye reports whether the relay took the news for the owner.
func sayGoodbye(ctx context.Context, p *state.Pairing, guests ...*state.Pairing) bool {
	var others sync.WaitGroup
	defer others.Wait()
	for _, guest := range guests {
		others.Go(func() { sayGoodbye(ctx, guest) })
	}
	brief, cancel := context.WithTimeout(ctx, goodbyeLimit)
	defer cancel()
	_, err := p.Send(brief, channel.Address{ID: "goodbye", TTL: channel.MaxTTL, Notify: true, Alert: true},
		message.Goodbye{})
	return err == nil
}
