// Package copilot is GitHub Copilot CLI as a host. Its events come in two forms: its
// own, which do not name themselves, and for hooks that were written for Claude Code
// that host's names with Copilot's parameters. Both are read as the same call.
package copilot

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
)

// Name is the host's name on the command line.
const Name = "copilot"

// Host implements host.Host.
type Host struct{}

// Name implements host.Host.
func (Host) Name() string { return Name }

const (
	preToolUse          = "preToolUse"
	postToolUse         = "postToolUse"
	userPromptSubmitted = "userPromptSubmitted"
	preCompact          = "preCompact"
)

// Traits implements host.Host.
func (Host) Traits() host.Traits {
	return host.Traits{ContextLimit: 10_000, KeepsContext: true, ContextAfterTools: true}
}

type payload struct {
	Dir       string          `json:"cwd"`
	Timestamp json.RawMessage `json:"timestamp"`

	Session string          `json:"sessionId"`
	Tool    string          `json:"toolName"`
	Args    json.RawMessage `json:"toolArgs"`

	ClaudeName       string          `json:"hook_event_name"`
	ClaudeSession    string          `json:"session_id"`
	ClaudeTool       string          `json:"tool_name"`
	ClaudeArgs       json.RawMessage `json:"tool_input"`
	ClaudeTranscript json.RawMessage `json:"transcript_path"`
}

// Sent implements host.Borrower. COPILOT_CLI in the environment would prove
// nothing: a Claude Code that Copilot starts inherits it.
func (Host) Sent(input host.Input) bool {
	var in payload
	return bytes.Contains(input.Data, []byte(`"timestamp"`)) && host.Decode(input.Data, &in) == nil &&
		in.Timestamp != nil && in.ClaudeTranscript == nil
}

// Parse implements host.Host.
func (Host) Parse(input host.Input) (host.Event, error) {
	var in payload
	if err := host.Decode(input.Data, &in); err != nil {
		return host.Event{}, err
	}
	event := host.Event{
		Kind: host.Other, Name: cmp.Or(in.ClaudeName, input.Event), Dir: in.Dir,
		Session: cmp.Or(in.Session, in.ClaudeSession),
	}
	event.Start = input.Getenv("COPILOT_PROJECT_DIR")
	event.Tool, event.Params = in.Tool, in.Args
	if in.ClaudeName != "" {
		event.Tool, event.Params = ownName(in.ClaudeTool), in.ClaudeArgs
	}
	event = withObjectParams(event)
	switch event.Name {
	case preToolUse, "PreToolUse", "":
		event.Kind, event.CanAsk = host.ToolCall, true
	case postToolUse:
		event.Kind = host.ToolResult
	case userPromptSubmitted:
		event.Kind = host.Prompt
	case preCompact:
		event.Kind = host.Compacting
	case "PostToolUse", "PostToolUseFailure":
		return event, nil
	}
	return host.Checked(event)
}

// ownName returns Copilot's name for a tool that it reported under Claude Code's.
func ownName(tool string) string {
	names := map[string]string{
		"Bash": "bash", "Read": "view", "Write": "create", "Edit": "edit", "Grep": "grep", "Glob": "glob",
		"Agent": "task", "Task": "task",
		"WebFetch": "web_fetch", "WebSearch": "web_search", "AskUserQuestion": "ask_user", "TodoWrite": "update_todo",
	}
	return cmp.Or(names[tool], tool)
}

// withObjectParams unwraps parameters that came as a string: a patch, or their own JSON.
func withObjectParams(event host.Event) host.Event {
	var text string
	if !bytes.HasPrefix(event.Params, []byte(`"`)) || json.Unmarshal(event.Params, &text) != nil {
		return event
	}
	if json.Valid([]byte(text)) {
		event.Params = bytes.TrimSpace([]byte(text))
	} else if event.Tool == "edit" || event.Tool == "apply_patch" {
		event.Tool, event.Params = "apply_patch", json.RawMessage(`{"input":`+string(event.Params)+`}`)
	}
	return event
}

// Write prints nothing for Pass, since "allow" skips the user's own permission prompt.
func (Host) Write(w io.Writer, event host.Event, reply host.Reply) error {
	type decision struct {
		Event    string `json:"hookEventName,omitempty"`
		Decision string `json:"permissionDecision"`
		Reason   string `json:"permissionDecisionReason,omitempty"`
	}
	if event.Kind != host.ToolCall {
		if reply.Context == "" {
			return nil
		}
		return host.WriteJSON(w, map[string]string{"additionalContext": reply.Context})
	}
	flat := decision{Decision: "deny", Reason: reply.Reason}
	switch reply.Decision {
	case host.Pass:
		return nil
	case host.Approve:
		flat.Decision = "allow"
	case host.Ask:
		flat.Decision = "ask"
	}
	// Each form of event heeds one shape, and one that could not be read may have been either.
	nested := flat
	nested.Event = "PreToolUse"
	return host.WriteJSON(w, struct {
		decision
		Nested decision `json:"hookSpecificOutput"`
	}{flat, nested})
}
