// Package gemini is Google's Gemini CLI as a host. It ignores Claude Code's
// replies, and runs the tool when a hook crashes or times out.
package gemini

import (
	"bytes"
	"encoding/json"
	"io"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
)

// Name is the host's name on the command line.
const Name = "gemini"

// Host implements host.Host.
type Host struct{}

// Name implements host.Host.
func (Host) Name() string { return Name }

const (
	beforeTool  = "BeforeTool"
	beforeAgent = "BeforeAgent"
)

// Traits implements host.Host. No event says that the context was compacted, so
// the rules are given in full with every prompt, the latest of which is always kept.
func (Host) Traits() host.Traits { return host.Traits{} }

type payload struct {
	Name    string          `json:"hook_event_name"`
	Tool    string          `json:"tool_name"`
	Input   json.RawMessage `json:"tool_input"`
	Dir     string          `json:"cwd"`
	Session string          `json:"session_id"`
	MCP     struct {
		Server string `json:"server_name"`
		Tool   string `json:"tool_name"`
	} `json:"mcp_context"`
}

// Sent implements host.Borrower: `gemini hooks migrate` copies Claude Code's hooks.
func (Host) Sent(input host.Input) bool {
	var in payload
	return bytes.Contains(input.Data, []byte(`"Before`)) && host.Decode(input.Data, &in) == nil &&
		(in.Name == beforeTool || in.Name == beforeAgent)
}

// Parse implements host.Host. No event CanAsk: a headless run would wait for ever,
// and its events look the same.
func (Host) Parse(input host.Input) (host.Event, error) {
	var in payload
	if err := host.Decode(input.Data, &in); err != nil {
		return host.Event{}, err
	}
	event := host.Event{
		Kind: host.Other, Name: in.Name, Tool: in.Tool, Params: in.Input, Dir: in.Dir, Start: in.Dir,
		Session: in.Session,
	}
	if in.MCP.Tool != "" {
		// Its own name for the tool does not show where the server's ends.
		event.Tool = "mcp__" + in.MCP.Server + "__" + in.MCP.Tool
	}
	switch in.Name {
	case beforeTool, "":
		event.Kind = host.ToolCall
		if err := checkEditedPath(event); err != nil {
			return host.Event{}, err
		}
	case beforeAgent:
		event.Kind = host.Prompt
	case "AfterTool":
		return event, nil
	}
	return host.Checked(event)
}

// Write prints nothing to allow a call, since Gemini CLI has no answer that skips its own prompt.
func (Host) Write(w io.Writer, event host.Event, reply host.Reply) error {
	type output struct {
		Event   string `json:"hookEventName"`
		Context string `json:"additionalContext"`
	}
	answer := struct {
		Decision string  `json:"decision,omitempty"`
		Reason   string  `json:"reason,omitempty"`
		Output   *output `json:"hookSpecificOutput,omitempty"`
		Warning  string  `json:"systemMessage,omitempty"`
	}{Warning: reply.Warning}
	switch {
	case event.Kind == host.ToolCall && !reply.Allows():
		answer.Decision, answer.Reason = "deny", reply.Reason
	case event.Kind == host.Prompt && reply.Context != "":
		answer.Output = &output{event.Name, reply.Context}
	case reply.Warning == "":
		return nil
	}
	return host.WriteJSON(w, answer)
}
