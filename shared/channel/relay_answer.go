package channel

import (
	"encoding/json"
	"slices"

	"github.com/agentconstitution/agent-constitution/shared/internal/wire"
)

// decodeAnswer fills answer, and reports whether body is what a relay says to c.
// A captive portal or a wrong address answers 200 too, and taking that for
// success would lose a message. A nil answer stands for a route that says {}.
func decodeAnswer(c call, body []byte, answer any) bool {
	if answer == nil {
		answer = new(map[string]any)
	}
	if json.Unmarshal(body, answer) != nil {
		return false
	}
	switch a := answer.(type) {
	case *map[string]any:
		return *a != nil
	case *wire.Health:
		return a.Protocol > 0
	case *wire.PairResponse:
		return a.Slot != "" && a.ChannelID != "" && a.Token != ""
	case *wire.ClaimResponse:
		return a.ChannelID != "" && a.Token != "" && a.Offer != ""
	case *wire.PushResponse:
		return a.ID == c.query.Get("id")
	case *[]wire.Item:
		return *a != nil && !slices.ContainsFunc(*a, func(item wire.Item) bool { return item.Receipt == "" })
	case *wire.DeviceStatus:
		return a.Kind != ""
	default:
		return false
	}
}
