//go:build bench

package bench

import (
	"fmt"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

// Claude Code's is TestHookOnAnUnrestrictedCall.
func TestEachHostsHookOnAnUnrestrictedCall(t *testing.T) {
	const args = `{"command":"git status --short && go test ./... 2>&1 | tail -n 20"}`
	for _, host := range []struct{ name, event, allowed string }{
		{"codex", `{"hook_event_name":"PreToolUse","session_id":"s","cwd":%q,"tool_name":"Bash","tool_input":%s}`, ""},
		{"gemini", `{"hook_event_name":"BeforeTool","session_id":"s","cwd":%q,"tool_name":"run_shell_command","tool_input":%s}`, ""},
		{"opencode", `{"hook":"tool.execute.before","directory":%q,"input":{"tool":"bash","sessionID":"s"},"output":{"args":%s}}`, `{"allow":true}`},
		{"copilot", `{"sessionId":"s","cwd":%q,"toolName":"bash","toolArgs":%s}`, ""},
		{"cursor", `{"hook_event_name":"preToolUse","conversation_id":"s","cwd":%q,"tool_name":"Shell","tool_input":%s}`, `{"permission":"allow"}`},
	} {
		t.Run(host.name, func(t *testing.T) {
			relay, agent := harness.StartRelay(t), harness.NewAgent(t)
			agent.Run("setup", "--host", host.name).Want(0)
			harness.Pair(t, relay, agent).Testphone("rules", "--templates").Wait().Want(0)
			hook := func() *exec.Cmd {
				cmd := agent.Exec(harness.Bin(t, "agentcli"), "hook", host.name)
				cmd.Stdin = strings.NewReader(fmt.Sprintf(host.event, agent.Workspace, args))
				return cmd
			}
			agent.Run("heartbeat").Want(0)
			// A stopped relay would stall any call that waited for it.
			relay.Signal(syscall.SIGSTOP)
			if answer := harness.Start(t, hook()).Wait().Want(0).Stdout; strings.TrimSpace(answer) != host.allowed {
				t.Fatalf("the call was not allowed: %s", answer)
			}
			name := "hook " + host.name + " on an unrestricted call"
			harness.Figure(t, name+", against an empty Go program", timesEmpty(t, name, hook), "times", harness.AtMost(2.5))
		})
	}
}
