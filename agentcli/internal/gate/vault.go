package gate

import (
	"context"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/vault"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// Release asks the owner's phone for an item of the vault. A pause, unpairing, or rules
// that cannot be used stop it before the request and again before the release is opened.
func (g *Gate) Release(ctx context.Context, request message.VaultRequest) (vault.Release, error) {
	if g.Pairing == nil {
		return vault.Release{}, g.unpaired
	}
	g.hasNews = true
	defer g.SendNews()
	allowed := func(ctx context.Context) error {
		if g.Fetch(ctx); g.Pairing.Ended() {
			return state.ErrEnded
		}
		switch set := g.At("", host.Event{}).Rules(); {
		case set.Paused:
			return vault.ErrPaused
		case len(set.Faults) > 0:
			return set.Faults[0]
		}
		return nil
	}
	asker := vault.Asker{Line: g.Pairing, Now: g.Now, Allowed: allowed, Sent: g.sent, Attend: g.Asker().Attend}
	release, err := asker.Ask(ctx, request)
	if err != nil { // No action waits, so the card is cleared at once.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		g.hasNews = g.Pairing.Flush(ctx) != nil
	}
	return release, err
}
