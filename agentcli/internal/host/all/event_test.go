package all

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/claudecode"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/openclaw"
)

func answer(t *testing.T, name, input string, reply host.Reply) (host.Event, string, error) {
	t.Helper()
	h, err := Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	event, parseErr := h.Parse(host.Input{Data: []byte(input), Getenv: func(string) string { return "" }})
	var out strings.Builder
	if err := h.Write(&out, event, reply); err != nil {
		t.Fatal(err)
	}
	return event, strings.TrimSpace(out.String()), parseErr
}

func TestEventsAreAnsweredInTheHostsOwnTerms(t *testing.T) {
	const bash = `{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"ls"}}`
	for _, c := range []struct {
		host, input string
		kind        host.Kind
		reply       host.Reply
		want        string
	}{
		{claudecode.Name, bash, host.ToolCall, host.Reply{Decision: host.Pass}, ""},
		{claudecode.Name, bash, host.ToolCall, host.Reply{Reason: "no"}, `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"no"}}`},
		{claudecode.Name, `{"hook_event_name":"SessionStart"}`, host.Prompt, host.Reply{Decision: host.Pass, Context: "c", Warning: "w"}, `{"hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"c"},"systemMessage":"w"}`},
		{claudecode.Name, `{"hook_event_name":"Stop"}`, host.Other, host.Reply{Reason: "no"}, ""},
		{openclaw.Name, `{"toolName":"exec","params":{}}`, host.ToolCall, host.Reply{Decision: host.Pass}, `{}`},
		{openclaw.Name, `{"event":"before_tool_call","toolName":"exec","params":{}}`, host.ToolCall, host.Reply{Reason: "no", Params: json.RawMessage(`{"a":1}`)}, `{"block":true,"blockReason":"no"}`},
		{openclaw.Name, `{"toolName":"browser","params":{}}`, host.ToolCall, host.Reply{Decision: host.Pass, Params: json.RawMessage(`{"a":1}`)}, `{"params":{"a":1}}`},
		{openclaw.Name, `{"event":"tool_result","result":{}}`, host.ToolResult, host.Reply{Decision: host.Pass, Result: json.RawMessage(`{"a":1}`)}, `{"result":{"a":1}}`},
		{openclaw.Name, `{"event":"before_prompt_build"}`, host.Prompt, host.Reply{Decision: host.Pass, Context: "c"}, `{"prependSystemContext":"c"}`},
		{openclaw.Name, `{"event":"tick"}`, host.Tick, host.Reply{Decision: host.Pass}, `{}`},
	} {
		if event, got, err := answer(t, c.host, c.input, c.reply); err != nil || event.Kind != c.kind || got != c.want {
			t.Errorf("%s: %+v answered with %s (%v)", c.input, event, got, err)
		}
	}
}

func TestAGarbledEventCanBeDenied(t *testing.T) {
	for _, name := range []string{openclaw.Name, claudecode.Name} {
		for _, input := range []string{
			"", "null", "{}", "[]", `{"tool_name":"Bash","toolName":"exec"`, `{"tool_name":"Bash","toolName":"exec"}`,
			`{"tool_name":"Bash","tool_input":"ls","toolName":"exec","params":"ls"}`, strings.Repeat(" ", host.MaxEventSize+1),
			`{"hook_event_name":"preToolUse","tool_name":"Bash","tool_input":{},"event":"beforeToolCall","toolName":"exec","params":{}}`,
		} {
			if _, got, err := answer(t, name, input, host.Reply{Reason: "garbled"}); err == nil || !strings.Contains(got, "garbled") {
				t.Errorf("%s, %.40q: %s (%v)", name, input, got, err)
			}
		}
	}
}

func FuzzEvent(f *testing.F) {
	f.Add(`{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{}}`)
	f.Add(`{"event":"before_tool_call","toolName":"exec","params":{}}`)
	f.Fuzz(func(t *testing.T, input string) {
		for _, name := range []string{openclaw.Name, claudecode.Name} {
			event, got, err := answer(t, name, input, host.Reply{Reason: "refused"})
			if (err != nil || event.Kind == host.ToolCall) && !strings.Contains(got, "refused") {
				t.Errorf("%s: the denial was lost: %s", name, got)
			}
		}
	})
}
