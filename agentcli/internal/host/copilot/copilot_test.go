package copilot

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/hosttest"
)

func TestCopilotsRecordedCallsMeanTheSameInBothForms(t *testing.T) {
	var got []string
	var own host.Event
	for _, text := range hosttest.Recorded(t) {
		event, err := Host{}.Parse(hosttest.Input(text))
		switch borrowed := strings.Contains(text, "hook_event_name"); {
		case err != nil || strings.Contains(text, "toolResult"):
		case !borrowed:
			own = event
			got = append(got, hosttest.Meaning(Host{}, hosttest.Input(text)))
		case !(Host{}).Sent(hosttest.Input(text)):
			t.Errorf("not claimed: %s", text)
		case event.Session == own.Session:
			if event.Name = own.Name; !reflect.DeepEqual(event, own) {
				t.Errorf("one call is %+v and %+v", own, event)
			}
		}
	}
	want := []string{
		"", "write:new.txt", "write:notes.txt", "read:notes.txt", "email:a@example.com", "", "write:sub_m_deny",
		"write:new.txt",
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("the calls mean %q, want %q", got, want)
	}
}

func TestAnEventIsNamedByItsFlag(t *testing.T) {
	for name, want := range map[string]string{
		"": "refused", userPromptSubmitted: "prompt", preCompact: "compacting", postToolUse: "result", "sessionEnd": "other",
	} {
		input := hosttest.Input(`{"sessionId":"s"}`)
		if input.Event = name; hosttest.Meaning(Host{}, input) != want {
			t.Errorf("--event %q: want %s", name, want)
		}
	}
}

func TestCopilotsToolsHaveTheirEffects(t *testing.T) {
	for _, c := range [][3]string{
		{"bash", `"{\"command\":\"cat key\"}"`, "read:key"},
		{"bash", `"cat key"`, "refused"},
		{"github-mcp-server-delete_repository", `{}`, "delete:mcp-server-delete_repository"},
		{"sql", `{"query":"DELETE FROM todos"}`, ""},
	} {
		hosttest.Means(t, Host{}, fmt.Sprintf(`{"cwd":%q,"toolName":%q,"toolArgs":%s}`, hosttest.Project, c[0], c[1]), c[2])
	}
}

func TestClaudeCodesOwnEventsAreNotClaimed(t *testing.T) {
	for _, event := range []string{
		`{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"timestamp":1}}`,
		`{"hook_event_name":"PreToolUse","timestamp":1,"transcript_path":"/t.jsonl"}`,
	} {
		input := hosttest.Input(event)
		input.Getenv = func(string) string { return "1" }
		if (Host{}).Sent(input) {
			t.Errorf("claimed: %s", event)
		}
	}
}

func TestADecisionIsWrittenInBothShapes(t *testing.T) {
	both := func(decision string) string {
		fields := `"permissionDecision":"` + decision + `","permissionDecisionReason":"Why."`
		return `{` + fields + `,"hookSpecificOutput":{"hookEventName":"PreToolUse",` + fields + `}}`
	}
	hosttest.Answers(t, Host{}, map[host.Decision]string{
		host.Deny: both("deny"), host.Ask: both("ask"), host.Approve: both("allow"),
	})
}

func TestStartingCopilotWithoutHooksIsTamper(t *testing.T) {
	hosttest.Tamper(t, Host{}, map[string]bool{
		"COPILOT_HOME=/tmp copilot": true, "copilot --config-dir /tmp": true, "copilot config disableAllHooks true": true,
		"echo > .github/copilot/settings.json": true, "rm -r ~/.copilot/hooks": true, "copilot -p hi": false,
	})
}

func TestCopilotsHooksAreRemovedWithoutATrace(t *testing.T) {
	hosttest.RoundTrip(
		t, Host{}, map[string]string{".copilot/config.json": "// Managed\n{}"}, `"timeoutSec": 300`, "--event preCompact",
	)
}

func TestCheckFindsWhatMakesCopilotSkipTheHooks(t *testing.T) {
	const off = `{"disableAllHooks": true}`
	home := hosttest.NewHome(t, Host{}, map[string]string{"api/.git/HEAD": "", "api/.github/copilot/settings.json": off})
	home.Finds("web", "")
	home.Finds("api/src", "disableAllHooks")
	home.Write(".copilot/settings.json", off)
	home.Finds("", "disableAllHooks")
}

func FuzzCopilotEvent(f *testing.F) { hosttest.Fuzz(f, Host{}, `{"permissionDecision":"deny"`) }
