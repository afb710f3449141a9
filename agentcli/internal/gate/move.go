package gate

import (
	"errors"
	"os"
	"slices"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/machine"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule/rulefile"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

const (
	offerVersion = 1
	movedNote    = "These rules were moved to the phone, where they can be changed. " +
		"Any that you add here apply as well."
)

// An offer is the owner's rules file as it was when its rules were offered to the phone.
type offer struct {
	Text string   `json:"text"`
	IDs  []string `json:"ids"`
}

// OwnRules returns the owner's rules file. It has no rules if it is missing or faulty.
func (g *Gate) OwnRules() rulefile.File {
	return rulefile.Read(g.Home.RulesPath(), rule.Source{File: rulefile.Abbreviate(g.Home.RulesPath(), string(g.Home))})
}

// OfferRules queues the owner's rules file for the phone. The file holds until the
// phone has signed a policy with all of them.
func (g *Gate) OfferRules() error {
	file := g.OwnRules()
	if err := errors.Join(g.unpaired, file.Err); err != nil {
		return err
	}
	var offered message.RulesOffer
	made := offer{Text: state.Key(string(file.Text))}
	for _, r := range file.Rules {
		r.ID = "moved-" + channel.NewID()
		offered.Rules, made.IDs = append(offered.Rules, r.Rule), append(made.IDs, r.ID)
	}
	if err := state.Write(g.Pairing.Path("offer.json"), offerVersion, made); err != nil {
		return err
	}
	return g.Pairing.Queue("offer", offered)
}

// finishMove comments out the owner's file once the phone has its rules. A file
// that was edited after the offer stays as it is.
func (g *Gate) finishMove() error {
	var made offer
	if g.held() == nil || state.Read(g.Pairing.Path("offer.json"), offerVersion, &made) != nil {
		return nil
	}
	for _, id := range made.IDs {
		if !slices.ContainsFunc(g.held().Rules, func(r message.Rule) bool { return r.ID == id }) {
			return nil
		}
	}
	if file := g.OwnRules(); state.Key(string(file.Text)) == made.Text {
		if err := state.WriteFile(machine.Resolve(file.Path), rulefile.CommentOut(file.Text, movedNote)); err != nil {
			return err
		}
	}
	return os.Remove(g.Pairing.Path("offer.json"))
}
