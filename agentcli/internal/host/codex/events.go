// Package codex is OpenAI's Codex CLI as a host. It runs the tool unless a hook
// denies it in exactly the documented shape, or exits with 2 and says why.
package codex

import (
	"cmp"
	"encoding/json"
	"io"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
)

// Name is the host's name on the command line.
const Name = "codex"

// Host implements host.Host.
type Host struct{}

// Name implements host.Host.
func (Host) Name() string { return Name }

const (
	sessionStart     = "SessionStart"
	userPromptSubmit = "UserPromptSubmit"
	preToolUse       = "PreToolUse"
)

// events returns those that are hooked.
func events() []string { return []string{sessionStart, userPromptSubmit, preToolUse} }

// Codex cuts the middle out of context past contextTokens. It counts four bytes
// to a token, and a UTF-16 unit takes up to three.
const (
	contextTokens = 30_000
	contextLimit  = contextTokens * 4 / 3
)

// denied is the reason of a denial that has none.
const denied = "Agent Constitution denied this call."

// Traits implements host.Host.
func (Host) Traits() host.Traits { return host.Traits{ContextLimit: contextLimit, KeepsContext: true} }

// Parse implements host.Host. No PreToolUse CanAsk: Codex takes "ask" for a failure, and runs the tool.
func (Host) Parse(input host.Input) (host.Event, error) {
	var in struct {
		Name     string          `json:"hook_event_name"`
		Tool     string          `json:"tool_name"`
		Input    json.RawMessage `json:"tool_input"`
		Dir      string          `json:"cwd"`
		Session  string          `json:"session_id"`
		CallID   string          `json:"tool_use_id"`
		Subagent string          `json:"agent_id"`
	}
	if err := host.Decode(input.Data, &in); err != nil {
		return host.Event{}, err
	}
	event := host.Event{
		Kind: host.Other, Name: in.Name, Tool: in.Tool, Params: in.Input, Dir: in.Dir, Session: in.Session,
		CallID: in.CallID,
	}
	switch in.Name {
	case preToolUse, "":
		event.Kind = host.ToolCall
	case permissionRequest:
		event.Kind, event.CanAsk = host.ToolCall, true
	case sessionStart, userPromptSubmit:
		// A subagent's events carry its parent's session, but its context is its own.
		event.Kind, event.Blank, event.Session = host.Prompt, in.Name == sessionStart, cmp.Or(in.Subagent, in.Session)
	case "PostToolUse":
		return event, nil
	}
	return host.Checked(event)
}

// Write prints nothing to allow a call, since PreToolUse has no answer that skips Codex's own prompt.
func (Host) Write(w io.Writer, event host.Event, reply host.Reply) error {
	if event.Name == permissionRequest {
		return writePermission(w, reply)
	}
	// One field that Codex does not know would void a denial.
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
	case event.Kind == host.ToolCall && !reply.Allows():
		// So would an empty reason.
		answer.Output = &output{
			Event: preToolUse, Decision: "deny", Reason: cmp.Or(reply.Reason, denied),
		}
	case event.Kind == host.Prompt && reply.Context != "":
		answer.Output = &output{Event: event.Name, Context: reply.Context}
	case reply.Warning == "":
		return nil
	}
	return host.WriteJSON(w, answer)
}
