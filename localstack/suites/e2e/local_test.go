package e2e

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/hosts/terminal"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// withStarterRules returns an unpaired agent with a rules file.
func withStarterRules(t *testing.T) *harness.Agent {
	agent := harness.NewAgent(t)
	agent.Write("../.agent-constitution/rules.toml", "[[rule]]\ntemplate = 'deleting-files'\n[[rule]]\ntemplate = 'force-push-main'\n")
	return agent
}

// promptless shows a command to the gate as a host that has no prompt of its own.
func promptless(agent *harness.Agent, command string) harness.Result {
	event, _ := json.Marshal(map[string]any{"toolName": "exec", "params": map[string]string{"command": command}, "sessionId": "s"})
	return agent.StartWith(string(event), "hook", "openclaw").Wait()
}

func TestWithNoPhoneTheHostsPromptOrApproveAnswers(t *testing.T) {
	t.Parallel()
	agent := withStarterRules(t)
	agent.Hook("rm -r photos").Wait().Want(0, `"permissionDecision":"ask"`, "Ask before deleting files")
	agent.Hook("git push -f origin main").Wait().Want(0, gateDenial, "nobody can approve")
	agent.Hook("agentcli approve").Wait().Want(0, `"ask"`, "safeguards")

	const command = "rm -r photos # \x1b[2K\r\u202els"
	promptless(agent, command).Want(0, `"block":true`, "ask the user to run `agentcli approve`")
	agent.StartWith("y\n", "approve").Wait().Want(1, "needs a terminal")
	approve := terminal.Start(t, agent.Exec(agent.CLI, "approve"))
	approve.Await(`rm -r photos # \x1b[2K\r\u202els`)
	approve.Await("Approve it, once?")
	approve.Type("y\n")
	approve.Await("Approved.")
	promptless(agent, command).Want(0, "{}")
	promptless(agent, command).Want(0, "agentcli approve")

	check := agent.Start("check", "--rule", "Spending", "--action", "Buy a laptop")
	check.Await("agentcli approve")
	approve = terminal.Start(t, agent.Exec(agent.CLI, "approve"))
	approve.Await("Approve it, once?")
	approve.Type("n\n")
	approve.Await("Buy a laptop")
	approve.Type("y\n")
	check.Wait().Want(0, "APPROVED")
	promptless(agent, command).Want(0, "DENIED")
	agent.Run("history").Want(0, "prompted", "forbidden", "approved", "denied", "Buy a laptop")
}

func TestAFaultyRulesFileNamesItsLineAndDeniesAllButTheFix(t *testing.T) {
	t.Parallel()
	agent := withStarterRules(t)
	agent.Run("explain", "--json", "--", "cat a && git push -f origin main").Want(0, `"verdict":"deny"`, `"rules":["Never force-push`, `"accesses":[{"effect":"read"`)
	path := agent.Write(".agent-constitution.toml", "[[rule]]\ntitle = 'No mail'\neffects = ['mail']\n")
	agent.Run("rules", "check").Want(1, path+":3: no effect is named")
	agent.Hook("ls").Wait().Want(0, gateDenial, path+":3", "systemMessage")
	gateAllows(t, agent.Hook("agentcli rules check"))
	agent.Write(".agent-constitution.toml", "[[rule]]\ntitle = 'No mail'\neffects = ['email']\n")
	agent.Run("rules", "check", path).Want(0, "ok")
	agent.Run("rules").Want(0, "Rules from ~/.agent-constitution/rules.toml: 2", "~/workspace/.agent-constitution.toml, in the repository's words: 1")
	gateAllows(t, agent.Hook("ls"))
}

func TestPairOffersTheFilesRulesAndUnpairNamesThoseThatRemain(t *testing.T) {
	t.Parallel()
	agent := withStarterRules(t)
	owner := harness.Pair(t, harness.AnyRelay(t), agent, "--move-rules")
	var offer message.RulesOffer
	var beat message.Heartbeat
	owner.Receive(&offer)
	if owner.Receive(&beat); len(offer.Rules) != 2 || len(beat.RuleFiles) != 1 || len(beat.RuleFiles[0].Rules) != 2 {
		t.Fatalf("offered %+v, and reported %+v", offer, beat.RuleFiles)
	}
	agent.Run("approve").Want(1, "only the owner's devices")
	agent.Run("unpair").Want(0, "These remain", "Ask before deleting files")
}

func TestTheRulesAreGivenWholeOnlyWhenTheModelLacksThem(t *testing.T) {
	t.Parallel()
	agent := withStarterRules(t)
	wantWhole := func(name string, want bool) {
		t.Helper()
		event := fmt.Sprintf(`{"hook_event_name":%q,"session_id":"s","cwd":%q}`, name, agent.Workspace)
		out := agent.StartWith(event, "hook", "claude-code").Wait().Want(0, "Ask before deleting files [asked for you]").Stdout
		if strings.Contains(out, "TRIGGER") != want {
			t.Fatalf("%s gave %s", name, out)
		}
	}
	wantWhole("SessionStart", true)
	wantWhole("UserPromptSubmit", false)
	wantWhole("SessionStart", true)
	agent.Write(".agent-constitution.toml", "[[rule]]\ntitle = 'Be brief'\n")
	wantWhole("UserPromptSubmit", true)
	wantWhole("UserPromptSubmit", false)
}

func TestACallThatReachesTwoHooksIsAskedAboutOnce(t *testing.T) {
	t.Parallel()
	agent, owner := gatedAgent(t, harness.AnyRelay(t))
	event := strings.Replace(agent.BashEvent("rm -r photos"), "{", `{"tool_use_id":"call-1",`, 1)
	hook := func(via string) *harness.Process { return agent.StartWith(event, "hook", "claude-code", "--via", via) }
	first := hook("user")
	card := owner.Request()
	second := hook("project")
	owner.Approve(card)
	gateAllows(t, first)
	gateAllows(t, second)
	again := hook("user")
	owner.Deny(owner.Request(), "")
	again.Wait().Want(0, gateDenial)
}

func TestAKilledHookLeavesNoCardAndNoFile(t *testing.T) {
	t.Parallel()
	agent, owner := gatedAgent(t, harness.AnyRelay(t))
	hook := agent.Hook("rm -r photos")
	card := owner.Request()
	hook.Kill()
	gateAllows(t, agent.Hook("ls"))
	var status message.RequestStatus
	if owner.Receive(&status); status.RequestID != card.RequestID || status.Why != message.WhyInterrupted {
		t.Fatalf("the phone was told %+v", status)
	}
	if left, _ := filepath.Glob(agent.Home + "/.agent-constitution/pairings/*/requests/[0-9a-f]*"); len(left) > 0 {
		t.Fatalf("left behind: %v", left)
	}
}

func TestMCPStartsOnlyWhatFollowsItsDashes(t *testing.T) {
	t.Parallel()
	agent := withStarterRules(t)
	agent.Run("mcp", "cat").Want(1, "after --")
	agent.Run("mcp", "--", "no-such-server").Want(1, "cannot start the server")
	agent.Run("mcp", "--", "sh", "-c", "exit 3").Want(3)
	const calls = `{"id":1,"method":"tools/call","params":{"name":"list_notes"}}` + "\n" + `{"id":2,"method":"tools/call","params":{"name":"delete_note"}}` + "\n"
	out := agent.StartWith(calls, "mcp", "--", "cat").Wait().Want(0, `"name":"list_notes"`, `"isError":true`).Stdout
	if strings.Contains(out, `"name":"delete_note"`) {
		t.Fatalf("the server got %s", out)
	}
}
