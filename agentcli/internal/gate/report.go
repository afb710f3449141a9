package gate

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/conversation"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule/rulefile"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// These bound what a heartbeat says of the rules, which leaves room for the largest manifest.
const (
	maxReportedBytes = 24_000
	maxReportedFiles = 20
	maxRecent        = 50
)

// Report tidies the requests, and adds to a heartbeat what this agent can enforce,
// the rules files that it knows of, and why it cannot use its rules.
func (g *Gate) Report(ctx context.Context, beat *message.Heartbeat) {
	g.Roster().Listen(ctx)
	g.Tidy(ctx)
	g.TellDevices(ctx)
	_ = g.finishMove() // Until it works, the rules hold twice over.
	beat.Can = rule.Abilities()
	if g.held() != nil {
		beat.PolicyVersion = g.held().Version
	}
	place := g.knownFiles()
	faults := place.Rules().Faults
	for _, fault := range faults[:min(maxNamed, len(faults))] {
		beat.Faults = append(beat.Faults, message.HookProblem{What: fmt.Sprintf("%.500s", fault.What), Fix: fault.Fix})
	}
	room := maxReportedBytes
	for _, file := range place.Files()[:min(maxReportedFiles, len(place.Files()))] {
		reported := file.Listed()
		reported.Rules = slices.DeleteFunc(reported.Rules, func(r message.Rule) bool {
			data, _ := json.Marshal(r) // It holds only text.
			room -= len(data)
			return room < 0
		})
		reported.Omitted = len(file.Rules) - len(reported.Rules)
		if len(file.Rules) > 0 {
			beat.RuleFiles = append(beat.RuleFiles, reported)
		}
	}
}

// knownFiles finds the owner's file, and those of the workspace and the recent conversations.
func (g *Gate) knownFiles() *Place {
	p := &Place{g: g, finder: rulefile.Finder{Home: string(g.Home)}}
	p.finder.Own(g.Home.RulesPath())
	p.above(g.Workspace)
	for _, c := range conversation.Recent(g.Home, maxRecent) {
		p.above(c.Start)
		for _, path := range slices.Sorted(maps.Keys(c.Files)) {
			p.above(filepath.Dir(path))
		}
	}
	return p
}
