// Package openclaw is OpenClaw as a host.
package openclaw

import (
	"cmp"
	"encoding/json"
	"io"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
)

// codeModeExec is the Tool of OpenClaw's other "exec", which runs JavaScript
// that calls tools, and not a shell.
const codeModeExec = "code_mode_exec"

// Name is the host's name on the command line.
const Name = "openclaw"

// Host implements host.Host.
type Host struct{}

// Name implements host.Host.
func (Host) Name() string { return Name }

// Traits implements host.Host.
func (Host) Traits() host.Traits { return host.Traits{MarkdownPlugin: true} }

// Parse implements host.Host.
func (Host) Parse(input host.Input) (host.Event, error) {
	var in struct {
		Name      string          `json:"event"`
		Tool      string          `json:"toolName"`
		ToolKind  string          `json:"toolKind"`
		Params    json.RawMessage `json:"params"`
		Result    json.RawMessage `json:"result"`
		Dir       string          `json:"cwd"`
		Workspace string          `json:"workspaceDir"`
		Session   string          `json:"sessionId"`
	}
	if err := host.Decode(input.Data, &in); err != nil {
		return host.Event{}, err
	}
	event := host.Event{
		Kind: host.Other, Name: in.Name, Tool: in.Tool, Params: in.Params, Result: in.Result,
		Dir: cmp.Or(in.Dir, in.Workspace), Start: in.Workspace, Session: in.Session,
	}
	if in.ToolKind == codeModeExec {
		event.Tool = codeModeExec
	}
	switch in.Name {
	case "before_tool_call", "":
		event.Kind = host.ToolCall
	case "before_prompt_build":
		event.Kind = host.Prompt
	case "tool_result":
		event.Kind = host.ToolResult
	case "tick":
		event.Kind = host.Tick
	}
	return host.Checked(event)
}

// Write always prints an object: the plugin takes silence for a failure.
func (Host) Write(w io.Writer, _ host.Event, reply host.Reply) error {
	block, reason := reply.Decision != host.Pass && reply.Decision != host.Approve, ""
	if block {
		reply, reason = host.Reply{Warning: reply.Warning}, reply.Reason
	}
	return host.WriteJSON(w, struct {
		Block   bool            `json:"block,omitempty"`
		Reason  string          `json:"blockReason,omitempty"`
		Params  json.RawMessage `json:"params,omitempty"`
		Result  json.RawMessage `json:"result,omitempty"`
		Context string          `json:"prependSystemContext,omitempty"`
		Warning string          `json:"warning,omitempty"`
	}{block, reason, reply.Params, reply.Result, reply.Context, reply.Warning})
}
