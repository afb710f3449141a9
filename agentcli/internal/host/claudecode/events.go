// Package claudecode is Claude Code as a host.
package claudecode

import (
	"encoding/json"
	"io"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
)

// Name is the host's name on the command line.
const Name = "claude-code"

// PreToolUse is the event that holds a tool call.
const PreToolUse = "PreToolUse"

// Host implements host.Host.
type Host struct{}

// Name implements host.Host.
func (Host) Name() string { return Name }

// Traits implements host.Host.
func (Host) Traits() host.Traits { return host.Traits{ContextLimit: 10_000, KeepsContext: true} }

// Parse implements host.Host.
func (Host) Parse(input host.Input) (host.Event, error) {
	var in struct {
		Name    string          `json:"hook_event_name"`
		Tool    string          `json:"tool_name"`
		Input   json.RawMessage `json:"tool_input"`
		Dir     string          `json:"cwd"`
		Session string          `json:"session_id"`
		CallID  string          `json:"tool_use_id"`
	}
	if err := host.Decode(input.Data, &in); err != nil {
		return host.Event{}, err
	}
	event := host.Event{
		Kind: host.Other, Name: in.Name, Tool: in.Tool, Params: in.Input,
		Dir: in.Dir, Start: input.Getenv("CLAUDE_PROJECT_DIR"), Session: in.Session, CallID: in.CallID,
	}
	switch in.Name {
	case PreToolUse, "":
		event.Kind, event.CanAsk = host.ToolCall, true
	case "UserPromptSubmit":
		event.Kind = host.Prompt
	case "SessionStart", "SubagentStart":
		event.Kind, event.Blank = host.Prompt, true
	case "PostToolUse", "PostToolUseFailure", "PermissionRequest", "PermissionDenied":
		return event, nil
	}
	return host.Checked(event)
}

// Write prints nothing for Pass, since "allow" skips the user's own permission prompt.
func (Host) Write(w io.Writer, event host.Event, reply host.Reply) error {
	type output struct {
		Event    string `json:"hookEventName"`
		Decision string `json:"permissionDecision,omitempty"`
		Reason   string `json:"permissionDecisionReason,omitempty"`
		Context  string `json:"additionalContext,omitempty"`
	}
	answer := struct {
		Output  *output `json:"hookSpecificOutput,omitempty"`
		Warning string  `json:"systemMessage,omitempty"`
	}{Warning: reply.Warning}
	switch {
	case event.Kind == host.ToolCall && reply.Decision != host.Pass:
		answer.Output = &output{Event: PreToolUse, Decision: permission(reply.Decision), Reason: reply.Reason}
	case event.Kind == host.Prompt && reply.Context != "":
		answer.Output = &output{Event: event.Name, Context: reply.Context}
	case reply.Warning == "":
		return nil
	}
	return host.WriteJSON(w, answer)
}

func permission(decision host.Decision) string {
	switch decision {
	case host.Approve:
		return "allow"
	case host.Ask:
		return "ask"
	default:
		return "deny"
	}
}
