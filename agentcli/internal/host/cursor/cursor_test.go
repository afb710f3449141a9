package cursor

import (
	"fmt"
	"testing"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/hosttest"
)

// The events are written from Cursor's documentation. None was recorded from the program.
func TestCursorsDocumentedEventsAreUnderstood(t *testing.T) {
	const deleted = "delete:notes.txt write:notes.txt"
	hosttest.RecordedMean(t, Host{},
		"blank prompt", "other", "delete:sub/notes.txt write:sub/notes.txt", "read:notes.txt", "read:notes.txt",
		"write:new.txt",
		deleted, "email:a@example.com", "", deleted, "email:a@example.com", "result", "compacting")
}

func TestCursorClaimsItsEventsAndNoOthers(t *testing.T) {
	for _, event := range hosttest.Recorded(t) {
		if !(Host{}).Sent(hosttest.Input(event)) || !(Host{}).Sent(hosttest.Input("\uFEFF"+event)) {
			t.Errorf("not claimed: %s", event)
		}
	}
	if (Host{}).Sent(hosttest.Input(`{"tool_input":{"cursor_version":"1"}}`)) {
		t.Error("a tool's parameters made an event Cursor's")
	}
}

func TestAFileToolWhoseParametersAreUnfamiliarIsOpaque(t *testing.T) {
	for _, c := range [][3]string{
		{"Write", `{"uri":"key"}`, "opaque"},
		{"Write", `{"path":"key"}`, "write:key"},
		{"ApplyPatch", `"*** Begin Patch\n*** Add File: key\n+x\n*** End Patch"`, "write:key"},
		{"", `{"path":"key"}`, "refused"},
	} {
		const event = `{"hook_event_name":"PreToolUse","workspace_roots":[%q],"tool_name":%q,"tool_input":%s}`
		hosttest.Means(t, Host{}, fmt.Sprintf(event, hosttest.Project, c[0], c[1]), c[2])
	}
}

func TestCursorIsAlwaysAnswered(t *testing.T) {
	const denial, allowed = `{"permission":"deny","user_message":"Why.","agent_message":"Why."}`, `{"permission":"allow"}`
	hosttest.Answers(t, Host{}, map[host.Decision]string{
		host.Deny: denial, host.Ask: denial, host.Pass: allowed, host.Approve: allowed,
	})
}

func TestChangingCursorsHooksIsTamper(t *testing.T) {
	hosttest.Tamper(t, Host{}, map[string]bool{
		"echo > ~/.cursor/hooks.json": true, "HOME=/tmp cursor-agent": true, "cursor .": false,
	})
}

func TestCursorsHooksAreRemovedWithoutATrace(t *testing.T) {
	hosttest.RoundTrip(t, Host{}, nil, `"version": 1`, `"failClosed": true`, `"timeout": 300`)
	mine := `{"version": 1, "hooks": {"preToolUse": [{"command": "mine"}]}}`
	hosttest.RoundTrip(t, Host{}, map[string]string{".cursor/hooks.json": mine}, "beforeReadFile")
}

func FuzzCursorEvent(f *testing.F) { hosttest.Fuzz(f, Host{}, `"permission":"deny"`) }
