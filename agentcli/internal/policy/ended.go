package policy

import (
	"slices"
	"strconv"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// clockSlack is how far the phone's clock may be ahead when it signs a time.
const clockSlack = 5 * time.Minute

// Leave is what a policy lets happen without the phone, for a while.
type Leave struct {
	Grants []message.Grant
	// Desk says that the host's own prompt answers for the owner.
	Desk bool
}

// Leave returns what p allows now. What has once been seen to end is recorded,
// and does not come back with the clock or with its rule.
func (s Store) Leave(p *message.Policy) (leave Leave) {
	if len(p.Grants) == 0 && p.DeskUntil == 0 {
		return leave
	}
	now, path := s.Now(), s.Pairing.Path("ended.json")
	var before, ended []string
	_ = state.Read(path, formatVersion, &before) // Without it, the clock alone decides.
	for _, grant := range p.Grants {
		id := grant.Cover.DirectiveID
		orphan := id != "" && !slices.ContainsFunc(p.Rules, func(r message.Rule) bool { return r.ID == id })
		if orphan || slices.Contains(before, grant.ID) || !now.Before(rule.GrantEnd(grant)) {
			ended = append(ended, grant.ID)
		} else {
			leave.Grants = append(leave.Grants, grant)
		}
	}
	desk, left := "desk."+strconv.FormatInt(p.DeskUntil, 10), time.UnixMilli(p.DeskUntil).Sub(now)
	if p.DeskUntil != 0 && (left <= 0 || slices.Contains(before, desk)) {
		ended = append(ended, desk)
	} else {
		leave.Desk = left > 0 && left <= message.LongestDesk+clockSlack
	}
	if !slices.Equal(before, ended) {
		_ = state.Write(path, formatVersion, ended)
	}
	return leave
}
