package gate

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/ask"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/history"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// Waiting returns the requests that wait on this computer. With a phone it fails,
// since nothing on the agent's machine may answer then.
func (g *Gate) Waiting() ([]ask.Card, error) {
	if !g.Local() {
		return nil, errors.New("this machine is paired, so only the owner's devices can answer: open the app")
	}
	return ask.Computer{Home: g.Home}.Cards(g.Now), nil
}

// Answer records the user's decision on a request that Waiting returned.
func (g *Gate) Answer(card ask.Card, decision string) error {
	if err := (ask.Computer{Home: g.Home}).Answer(card, decision); err != nil {
		return err
	}
	// The answer stands whether or not the history has room.
	_ = history.Add(g.Home, nil, message.GateEvent{
		Kind: decision, At: g.Now().UnixMilli(), Rules: card.Directives,
		Tool: card.Tool, Cwd: card.Cwd, Origin: card.Origin,
		Summary: fmt.Sprintf("%.*s", maxEventSummary, cmp.Or(card.Command, card.ActionDescription)),
	})
	return nil
}
