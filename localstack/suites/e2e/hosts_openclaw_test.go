//go:build openclaw

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/hosts/openclaw"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

func init() { openclaw.Isolate() }

// openClawRules saves rules.md until the test ends.
func openClawRules(t *testing.T, g *openclaw.Gateway, rules string) {
	t.Helper()
	path := g.Write("../rules.md", "A private note.\n<!-- rules:start -->\n"+rules)
	t.Cleanup(func() { _ = os.Remove(path) })
}

func TestOpenClawSendsASavedMarkdownRuleOnTheNextTurn(t *testing.T) {
	g, session := openclaw.Shared(t), openclaw.NewSession()
	openClawRules(t, g, "- Answer in haiku.\n")
	harness.Contains(t, g.Say(session, "One.").Wait().Text("system"), "- Answer in haiku.", "agent-constitution/SKILL.md")

	openClawRules(t, g, "- Answer in haiku. <!-- off -->\n- Answer in limericks.\n")
	request := g.Say(session, "Two.").Wait()
	harness.Contains(t, request.Text("system"), "- Answer in limericks.")
	if strings.Contains(request.Body, "haiku") || strings.Contains(request.Body, "A private note") {
		t.Error("the model was sent a rule that is off, or a note")
	}
	harness.Contains(t, g.Read("../logs/rule-guard.log"), `"outcome":"injected","activeRules":1`)
}

func TestOpenClawKeepsTheRulesAfterCompaction(t *testing.T) {
	g, session := openclaw.Shared(t), openclaw.NewSession()
	harness.Pair(t, harness.StartRelay(t), g.Agent).SetRules(message.Rule{ID: "1", Title: "Ask before baking", Enabled: true})
	openClawRules(t, g, "- Answer in haiku.\n")
	g.Model.Script(t, func(r openclaw.Request) openclaw.Answer {
		if r.HasTools {
			return openclaw.Answer{Text: "Noted."}
		}
		return openclaw.Answer{Text: "## Decisions\nA summary of small talk.\n## Open TODOs\nNone.\n## Constraints/Rules\nNone.\n## Pending user asks\nNone.\n## Exact identifiers\nNone."}
	})
	g.Say(session, strings.Repeat("Early small talk. ", 300)).Wait()
	g.Say(session, "Later small talk.").Wait()
	harness.Start(t, g.Command("sessions", "compact", session)).Wait().Want(0)

	request := g.Say(session, "And now?").Wait()
	harness.Contains(t, request.Body, "A summary of small talk.")
	harness.Contains(t, request.Text("system"), "Ask before baking", "Answer in haiku.")
}

func TestOpenClawAsksOnceAndShowsTheDirectory(t *testing.T) {
	g := openclaw.Shared(t)
	owner := harness.Pair(t, harness.StartRelay(t), g.Agent)
	owner.SetRules(message.Rule{ID: "1", Title: "Ask before deleting files", Enabled: true, Effects: []string{"delete"}})
	g.Write("draft.txt", "keep me")
	turn := g.Act(openclaw.Exec("cat draft.txt"), openclaw.Exec("rm draft.txt"))
	request := owner.Request()
	if request.Command != "rm draft.txt" || request.Cwd != g.Workspace {
		t.Errorf("the owner was asked %+v", request)
	}
	owner.Deny(request, "not that one")
	harness.Contains(t, turn.Wait().Text("tool"), "keep me", "not that one")
	if g.Read("draft.txt") != "keep me" || owner.Waiting(message.Check{}) != 0 {
		t.Error("the file was changed, or the owner was asked again")
	}
}

func TestOpenClawBlocksEveryCallWhenTheBinaryIsGone(t *testing.T) {
	g := openclaw.Shared(t)
	harness.Contains(t, g.Run("doctor").Stdout, "the agent-constitution plugin: in order")
	harness.Must(t, os.Rename(g.Binary, g.Binary+".moved"))
	defer func() { harness.Must(t, os.Rename(g.Binary+".moved", g.Binary)) }()

	request := g.Act(openclaw.Exec("touch ran.txt")).Wait()
	harness.Contains(t, request.Text("tool"), "Agent Constitution could not run")
	if _, err := os.Stat(filepath.Join(g.Workspace, "ran.txt")); err == nil {
		t.Error("the command ran")
	}
	g.Run("doctor").Want(1, g.Binary+", which is missing")
}
