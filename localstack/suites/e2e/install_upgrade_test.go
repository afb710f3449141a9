//go:build compat

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

func TestWhatTheReleaseSetUpKeepsWorkingAndUpgradesCleanly(t *testing.T) {
	for _, last := range [][]string{{"setup", "--remove"}, {"uninstall", "--yes"}} {
		agent := installAgent(t)
		agent.Write("AGENTS.md", "# Mine\n")
		agent.CLI = filepath.Join(t.TempDir(), "agentcli")
		use := func(binary string) {
			program, err := os.ReadFile(binary)
			harness.Must(t, err)
			harness.Must(t, os.WriteFile(agent.CLI+".new", program, 0o700))
			harness.Must(t, os.Rename(agent.CLI+".new", agent.CLI))
		}
		before := installTree(t, agent.Workspace)
		use(harness.Tool(t, "released", "agentcli"))
		agent.Run("setup", "--host", "claude-code", "--workspace", ".").Want(0)
		agent.Run("setup", "--only", "rule-guard").Want(0)
		owner := harness.Pair(t, hostsWithDevice(t, harness.StartRelay(t)), agent)
		owner.SetRules(message.Rule{ID: "1", Title: "Ask before deleting", Enabled: true, Effects: []string{"delete"}})
		agent.Run("heartbeat").Want(0)
		// Either way the host's own prompt stays, so an approval prints nothing.
		holds := func(settings string) {
			t.Helper()
			remove := map[string]any{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": map[string]string{"command": "rm -r ~/photos"}}
			hook := claudeFireFrom(t, agent, settings, remove)
			owner.Approve(owner.Request())
			if out := hook.Wait().Want(0).Stdout; out != "" {
				t.Errorf("the hook printed %s", out)
			}
		}

		use(harness.Bin(t, "agentcli"))
		if said := agent.Run("heartbeat").Want(0).Stdout; strings.Count(said, "Changed") != 1 || !strings.Contains(said, agent.CLI) {
			t.Errorf("more than the program has changed:\n%s", said)
		}
		agent.Run("doctor").Want(0, "an earlier version set up", "No problems")
		holds(".claude/settings.json")
		if last[0] == "setup" {
			agent.Run("setup").Want(0, "removed ~/workspace/.claude/settings.json", "wrote ~/.claude/settings.json")
			if said := agent.Run("doctor").Want(0).Stdout; strings.Contains(said, "earlier") {
				t.Errorf("doctor still warns:\n%s", said)
			}
			holds("../.claude/settings.json")
		}
		agent.Run(last...).Want(0)
		installWantTree(t, installTree(t, agent.Workspace), before)
		for _, name := range []string{".claude", ".openclaw"} {
			if _, err := os.Stat(filepath.Join(agent.Home, name)); err == nil {
				t.Errorf("%v left %s", last, name)
			}
		}
	}
}
