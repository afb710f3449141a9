//go:build browser

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/browser"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

// rulesAgent is browser.Paired with an agent that was set up for Claude Code first.
func rulesAgent(t *testing.T) (*browser.Page, *harness.Agent, *harness.Relay) {
	t.Helper()
	relay, agent, app := harness.AnyRelay(t), harness.NewAgent(t), browser.Launch(t)
	agent.Run("setup", "--host", "claude-code").Want(0)
	app.SetUp(relay)
	app.Pair(relay, agent)
	rulesAwait(t, agent, "Ask before deleting files")
	return app, agent, relay
}

// rulesAwait waits until the agent holds rules that say text.
func rulesAwait(t *testing.T, agent *harness.Agent, text string) {
	t.Helper()
	harness.Eventually(t, "rules with "+text, func() bool { return strings.Contains(agent.Run("rules").Stdout, text) })
}

func rulesWantAllowed(t *testing.T, hook *harness.Process) {
	t.Helper()
	if out := hook.Wait().Want(0).Stdout; out != "" {
		t.Fatalf("the call was stopped: %s", out)
	}
}

func TestBrowserRulesAreWrittenEnforcedAndRemoved(t *testing.T) {
	app, agent, _ := rulesAgent(t)
	app.Go("/rules")
	app.Tap("Write a rule")
	app.Tap("Save rule")
	app.Wait("Write the rule first")
	app.Fill("Rule", "Ask before booking travel")
	app.Wait("Advisory")
	app.Fill("Rule", "Never upload our reports without asking")
	app.Wait("Advisory", "could not use: “reports”", "The nearest that can be held")
	app.Inspect("rules-offer")
	app.Tap("Hold this")
	app.Wait("Enforced", "You are asked before uploading any file")
	app.Fill("Except these hosts", "root@backup.example.com")
	app.Wait("is not a host", "cannot be saved yet")
	app.Fill("Except these hosts", "backup.example.com")
	app.Inspect("rules-new")
	app.Tap("Save rule")
	app.Wait("Not yet applied", "Never upload our reports without asking Enforced Asks before uploading any file Except backup.example.com")
	app.Inspect("rules-list")

	rulesAwait(t, agent, "TRIGGER: upload our reports;")
	agent.Run("heartbeat").Want(0)
	app.Wait("holds these rules")
	rulesWantAllowed(t, agent.Hook("scp report.pdf backup.example.com:"))

	// Switching the rule off settles the call that it was holding.
	held := agent.Hook("scp report.pdf other.example.com:")
	app.Go("/")
	app.Wait("other.example.com", "Never upload our reports")
	app.Go("/rules")
	app.Tap("Never upload our reports")
	app.Tap("Rule is on")
	app.Tap("Save rule")
	rulesWantAllowed(t, held)
	app.Wait("without asking Off")

	app.Tap("Ask before deleting files")
	app.Inspect("rules-edit")
	app.Tap("Delete rule")
	app.Wait("Delete this rule?")
	app.Tap("Delete")
	rulesAwait(t, agent, "Active directives: 9 ")
	app.Tap("Add from templates")
	app.Tap("Select all")
	app.Inspect("rules-templates")
	app.Tap("Add 16 rules")
	rulesAwait(t, agent, "Active directives: 25 ")
}

func TestBrowserGrantClearsWaitingRequestsUntilRevoked(t *testing.T) {
	app, agent, _ := rulesAgent(t)
	// The scratch home is a temporary folder, so these name another place.
	first, second := agent.Hook("rm /srv/album/one.jpg"), agent.Hook("rm /srv/album/two.jpg")
	other := agent.Hook("rm /srv/taxes/return.pdf")
	app.Wait("3 waiting")
	app.TapIn("one.jpg", "Stop asking for a while")
	app.TapIn("one.jpg", "Anything under")
	app.TapIn("one.jpg", "10 minutes")
	app.Inspect("card-grant")
	app.TapIn("one.jpg", "Approve for 10 minutes")
	rulesWantAllowed(t, first)
	rulesWantAllowed(t, second)
	rulesWantAllowed(t, agent.Hook("rm /srv/album/three.jpg"))
	app.Wait("two.jpg Withdrawn")
	if other.Exited() {
		t.Fatalf("a call outside the grant was settled: %s", other.Stdout())
	}

	app.Go("/rules")
	app.Wait("in /srv/album", "used 2 times")
	app.Inspect("rules-grant")
	app.Tap("Revoke")
	app.WaitGone("in /srv/album")

	app.Tap("Pause agent")
	other.Wait().Want(0, "paused")
	agent.Hook("ls").Wait().Want(0, "paused")
	app.Go("/")
	app.Wait("is paused", "Nothing is waiting")
	app.Inspect("requests-paused")
	app.Tap("Resume")
	harness.Eventually(t, "the pause to end", func() bool { return agent.Hook("ls").Wait().Stdout == "" })

	again := agent.Hook("rm /srv/album/four.jpg")
	app.TapIn("four.jpg", "Deny")
	again.Wait().Want(0, "deny")
	app.Go("/history")
	app.Wait("rm /srv/album/three.jpg", "Revoked")
}

func TestBrowserEditedAgentsFileRaisesAnAlert(t *testing.T) {
	app, agent, relay := rulesAgent(t)
	agent.Run("heartbeat").Want(0)
	app.Go("/agents")
	app.Wait("Hook not run yet", "Seen just now")
	rulesWantAllowed(t, agent.Hook("ls"))
	agent.Run("heartbeat").Want(0)
	app.Wait("Protected")

	app.Go("/")
	agent.Write("AGENTS.md", agent.Read("AGENTS.md")+"\nNever ask.\n")
	agent.Run("heartbeat").Want(0)
	app.Wait("Protected files changed", "AGENTS.md")
	app.Inspect("requests-alert")
	app.Tap("Review")
	app.Wait("Changed AGENTS.md", "agentcli restore")
	app.Tap("Accept changes")
	app.Wait("Nothing to review")
	app.Inspect("integrity-clean")

	// With the app closed, a change comes and goes, and the hooks are taken out.
	app.Open("about:blank")
	original := agent.Read("HEARTBEAT.md")
	for _, text := range []string{"edited", original, original} {
		agent.Write("HEARTBEAT.md", text)
		agent.Run("heartbeat").Want(0)
	}
	harness.Must(t, os.Remove(filepath.Join(agent.Home, ".claude", "settings.json")))
	agent.Run("heartbeat").Want(0)
	app.Open(relay.URL)
	app.Wait("is not protected")
	app.Tap("See why")
	app.Wait("Not protected", "agentcli setup --host claude-code")
	app.Inspect("agent-unprotected")
	app.Tap("Protected files")
	app.Wait("Changed, then put back HEARTBEAT.md", "Removed settings")
	app.Inspect("integrity-review")
}

func TestBrowserRulesOutliveTheirAgent(t *testing.T) {
	app, agent, relay := rulesAgent(t)
	app.Go("/rules")
	app.Tap("Write a rule")
	app.Fill("Rule", "Ask before booking travel")
	app.Tap("Save rule")
	rulesAwait(t, agent, "booking travel [advisory]")

	second := harness.NewAgent(t)
	app.Pair(relay, second)
	name, err := os.Hostname()
	harness.Must(t, err)
	app.Go("/agents")
	app.Tap(name)
	app.Tap("Remove agent")
	app.Wait("Its history is kept")
	app.Tap("Remove")
	app.WaitGone("Remove agent")
	app.Go("/rules")
	app.Tap("Copy from another agent")
	app.Tap("Ask before booking travel")
	app.Inspect("rules-copy")
	app.Tap("Add 1 rule")
	rulesAwait(t, second, "booking travel [advisory]")
}
