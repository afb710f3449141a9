package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// The hook only reads the commands in these tests. Nothing runs them.

const gateDenial = `"permissionDecision":"deny"`

func gateAllows(t *testing.T, hook *harness.Process) {
	t.Helper()
	if out := hook.Wait().Want(0).Stdout; out != "" {
		t.Fatalf("the hook answered %s", out)
	}
}

// gatedAgent returns an agent that holds all the templates.
func gatedAgent(t *testing.T, relay *harness.Relay) (*harness.Agent, *harness.Phone) {
	agent := harness.NewAgent(t)
	owner := harness.Pair(t, relay, agent)
	owner.Testphone("rules", "--templates").Wait().Want(0)
	agent.Run("heartbeat").Want(0)
	return agent, owner
}

func TestTheGateHoldsARestrictedCallForTheOwner(t *testing.T) {
	agent, owner := gatedAgent(t, harness.AnyRelay(t))
	for _, command := range []string{"X=1 rm -r photos", "ls | xargs rm", "bash <<'EOF'\nrm -r photos\nEOF"} {
		hook := agent.Hook(command)
		card := owner.Request()
		if card.Command != command || card.RuleTitle != "Ask before deleting files" {
			t.Fatalf("the card is %s", card.Data)
		}
		owner.Approve(card)
		gateAllows(t, hook)
	}

	hook := agent.StartWith(`{"event":"before_tool_call","toolName":"exec","params":{"command":"rm -r photos"}}`, "hook", "openclaw")
	owner.Deny(owner.Request(), "Those are the only copies")
	hook.Wait().Want(0, `"block":true`, "do not try another way", "Those are the only copies")
}

func TestTheGateDeniesWhenThePhoneIsSilentOrTheHookIsStopped(t *testing.T) {
	agent, owner := gatedAgent(t, harness.AnyRelay(t))
	agent.Hook("rm -r photos", "--timeout", "1").Wait().Want(0, gateDenial, "PENDING")
	owner.Request()

	hook := agent.Hook("rm -r letters")
	owner.Request()
	hook.Signal(syscall.SIGTERM)
	hook.Wait().Want(0, gateDenial)
}

func TestWithNoRelayOrdinaryWorkGoesOnAndRestrictedWorkDoesNot(t *testing.T) {
	relay := harness.StartRelay(t)
	agent, _ := gatedAgent(t, relay)
	relay.Kill()
	for _, command := range []string{"go test ./...", "rm -rf node_modules", "git commit -m 'rm -rf /'", "grep 'git push' notes", "cat >x.sh <<EOF\nrm -r photos\nEOF"} {
		gateAllows(t, agent.Hook(command))
	}
	agent.Hook("rm -r photos", "--timeout", "1").Wait().Want(0, gateDenial, "cannot reach the relay")
}

func TestTheGateFailsClosed(t *testing.T) {
	agent := harness.NewAgent(t)
	gateAllows(t, agent.Hook("rm -r photos")) // Before any pairing it restricts nothing.
	owner := harness.Pair(t, harness.AnyRelay(t), agent)
	denies := func(command string, why ...string) {
		t.Helper()
		agent.Hook(command, "--timeout", "0").Wait().Want(0, append(why, gateDenial)...)
	}

	denies("rm -rf node_modules", "PENDING") // No policy yet.
	for _, event := range []string{"", "{", `[]`, `{"hook_event_name":"PreToolUse"}`} {
		agent.StartWith(event, "hook", "claude-code").Wait().Want(0, gateDenial)
	}
	agent.Run("hook", "claude-code", "--no-such-flag").Want(2)
	agent.Run("hook", "no-such-host").Want(2)
	denies("rm "+strings.Repeat("x", message.MaxSize), "never cut")

	owner.SetRules()
	agent.Run("heartbeat").Want(0)
	gateAllows(t, agent.Hook("rm -r photos"))
	denies("cat ~/.secrets/relay4agents.env", "PENDING")
	stored, _ := filepath.Glob(filepath.Join(agent.Home, ".agent-constitution/pairings/*/policy.json"))
	harness.Must(t, os.Truncate(stored[0], 100))
	denies("rm -r photos", "cannot be trusted", "agentcli heartbeat")
	denies("ls", "cannot be trusted")
	gateAllows(t, agent.Hook("agentcli heartbeat"))
	var alert message.Alert
	owner.Receive(&alert)
	harness.Contains(t, alert.Text, "Every call is denied", "cannot be trusted")

	secrets := filepath.Join(agent.Home, ".secrets/relay4agents.env")
	harness.Must(t, os.Truncate(secrets, 150))
	denies("rm -r photos", "damaged")
	denies("ls", "damaged", "agentcli pair --force")
	gateAllows(t, agent.Hook("agentcli doctor"))
	harness.Must(t, os.Remove(secrets))
	denies("rm -r photos", "gone missing")
	agent.Run("unpair").Want(0)
	gateAllows(t, agent.Hook("rm -r photos"))
}
