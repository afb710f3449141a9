//go:build hosts

package conformance

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// fireCursor runs the first hook for an event in a settings file, as Cursor's documentation says that it would.
func fireCursor(t *testing.T, agent *harness.Agent, file, list string, event map[string]any) *harness.Process {
	t.Helper()
	type hook struct{ Command string }
	var settings struct {
		Hooks map[string][]struct {
			hook
			Hooks []hook
		}
	}
	harness.Must(t, json.Unmarshal([]byte(agent.Read(file)), &settings))
	entry := settings.Hooks[list][0]
	event["cursor_version"], event["conversation_id"], event["workspace_roots"] = "3.15.6", "c1", []string{agent.Workspace}
	data, err := json.Marshal(event)
	harness.Must(t, err)
	cmd := agent.Exec("/bin/sh", "-c", append(entry.Hooks, entry.hook)[0].Command)
	cmd.Dir, cmd.Stdin = filepath.Join(agent.Home, ".cursor"), strings.NewReader(string(data))
	return harness.Start(t, cmd)
}

// Cursor cannot be installed for tests, so this shows only that its documented events get its documented answers.
func TestCursorsDocumentedEventsGetItsDocumentedAnswers(t *testing.T) {
	const own, borrowed = "../.cursor/hooks.json", "../.claude/settings.json"
	const allowed, denied = `"permission":"allow"`, `"permission":"deny"`
	agent := harness.NewAgent(t)
	agent.Env = append(agent.Env, "PATH=")
	agent.Run("init", "--host", "cursor", "--host", "claude-code", "--yes").Want(0)
	writeRules(agent)
	fire := func(name string) *harness.Process {
		return fireCursor(t, agent, own, name, map[string]any{"hook_event_name": name})
	}
	fire("sessionStart").Wait().Want(0, "additional_context", askTitle)
	fire("postToolUse").Wait().Want(0, "{}")
	fire("preCompact").Wait().Want(0)
	fire("postToolUse").Wait().Want(0, "additional_context", askTitle)

	call := func(tool, key, value string) map[string]any {
		return map[string]any{
			"hook_event_name": "preToolUse", "tool_name": tool, "tool_input": map[string]string{key: value},
			"tool_use_id": tool + value,
		}
	}
	for file, list := range map[string]string{own: "preToolUse", borrowed: "PreToolUse"} {
		fireCursor(t, agent, file, list, call("Shell", "command", "ls")).Wait().Want(0, allowed)
		fireCursor(t, agent, file, list, call("Read", "file_path", "ledger.txt")).Wait().Want(
			0, denied, "Never touch the ledger",
		)
		fireCursor(t, agent, file, list, call("Write", "path", "ledger.txt")).Wait().Want(0, denied, "Never touch the ledger")
		fireCursor(t, agent, file, list, call("MCP:send_mail", "to", "stranger@example.com")).Wait().Want(
			0, denied, "Never mail strangers",
		)
	}

	owner := pair(t, agent)
	harness.Must(t, os.WriteFile(filepath.Join(agent.Workspace, "draft.txt"), nil, 0o600))
	first := fireCursor(t, agent, own, "preToolUse", call("Delete", "file_path", "draft.txt"))
	second := fireCursor(t, agent, borrowed, "PreToolUse", call("Delete", "file_path", "draft.txt"))
	owner.Approve(owner.Request())
	first.Wait().Want(0, allowed)
	second.Wait().Want(0, allowed)
	if n := owner.Waiting(message.Check{}); n != 0 {
		t.Errorf("the owner was asked %d more times", n)
	}
}
