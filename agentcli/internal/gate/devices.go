package gate

import (
	"context"
	"sync"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/ask"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/device"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// Roster returns the further devices, as the gate last read them.
func (g *Gate) Roster() device.Roster { return g.signed().roster }

func (g *Gate) readRoster() { g.signed().roster = device.Read(g.Pairing, g.held(), g.Now()) }

// withGuests runs fetch, which may change the policy, and meanwhile looks for the guests' pauses.
func (g *Gate) withGuests(ctx context.Context, fetch func()) {
	before, heard := g.Roster(), false
	var listening sync.WaitGroup
	if len(before.Listed()) > 0 {
		listening.Go(func() { heard = before.Listen(ctx) })
	}
	fetch()
	listening.Wait()
	g.readRoster()
	g.hasNews = g.Roster().Follow(ctx, before) || heard || g.hasNews
}

// TellDevices sends the owner and the guests what has changed for them.
func (g *Gate) TellDevices(ctx context.Context) {
	g.Roster().Tell(ctx, g.Now(), func() (rules []message.Rule) {
		for _, r := range g.knownFiles().Rules().Rules {
			rules = append(rules, r.Rule)
		}
		return rules
	})
}

// need says whose approvals a verdict takes.
func need(v rule.Verdict) ask.Need { return ask.Need{People: v.People(), Owner: v.Has(rule.Tamper)} }

// tooFew tells the model why a call that takes two people is denied.
func (g *Gate) tooFew() string {
	why := "only one person's devices can answer for this agent. " +
		"The owner can add another person's device in the app, under Devices"
	if g.Pairing == nil {
		why = "no phone is paired, and this computer counts as one person. " +
			"The owner can pair a phone, and add another person's device there"
	} else if g.Roster().Lapsed {
		why = "the list of devices has lapsed. It is renewed when the owner opens the app"
	}
	return "DENIED: this needs two people to approve it, but " + why + "."
}
