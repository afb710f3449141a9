// Package cursor is Cursor as a host, by its documented events. It also runs Claude
// Code's hooks, and sends them these.
package cursor

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
)

// Name is the host's name on the command line.
const Name = "cursor"

// Host implements host.Host.
type Host struct{}

// Name implements host.Host.
func (Host) Name() string { return Name }

// Traits implements host.Host. A prompt's hook cannot add context, so rules that
// changed, or were compacted away, follow the next tool's result.
func (Host) Traits() host.Traits { return host.Traits{KeepsContext: true, ContextAfterTools: true} }

type payload struct {
	Version string          `json:"cursor_version"`
	Name    string          `json:"hook_event_name"`
	Session string          `json:"conversation_id"`
	Roots   []string        `json:"workspace_roots"`
	Dir     string          `json:"cwd"`
	Tool    string          `json:"tool_name"`
	Input   json.RawMessage `json:"tool_input"`
	CallID  string          `json:"tool_use_id"`
	// The events for one kind of tool have these instead.
	Command string `json:"command"`
	File    string `json:"file_path"`
}

func decode(input host.Input) (in payload, err error) {
	err = host.Decode(bytes.TrimPrefix(input.Data, []byte("\uFEFF")), &in)
	return in, err
}

// Sent implements host.Borrower.
func (Host) Sent(input host.Input) bool {
	if !bytes.Contains(input.Data, []byte(`"cursor_version"`)) {
		return false
	}
	in, _ := decode(input) // Parse reports it, in a reply that Cursor heeds.
	return in.Version != ""
}

// Parse implements host.Host. No event CanAsk: preToolUse does not heed "ask".
func (Host) Parse(input host.Input) (host.Event, error) {
	in, err := decode(input)
	if err != nil {
		return host.Event{}, err
	}
	event := host.Event{
		Kind: host.ToolCall, Name: in.Name, Tool: in.Tool, Params: in.Input, Session: in.Session, CallID: in.CallID,
	}
	if len(in.Roots) > 0 {
		event.Start = in.Roots[0]
	}
	// The hook itself runs in ~/.cursor.
	event.Dir = cmp.Or(in.Dir, event.Start)
	// Claude Code's hooks may be sent that host's spelling of a name.
	switch strings.ToLower(in.Name) {
	case "pretooluse", "":
		event.Params = asObject(in.Input)
	case "beforemcpexecution":
		event.Tool, event.Params = mcpPrefix+in.Tool, asObject(in.Input)
	case "beforeshellexecution":
		event.Tool, event.Params = "Shell", object("command", in.Command)
	case "beforereadfile":
		event.Tool, event.Params = "Read", object("file_path", in.File)
	case "sessionstart":
		event.Kind, event.Blank = host.Prompt, true
	case "posttooluse":
		event.Kind = host.ToolResult
	case "precompact":
		event.Kind = host.Compacting
	case "posttoolusefailure", "aftermcpexecution":
		event.Kind = host.Other
		return event, nil
	default:
		event.Kind = host.Other
	}
	return host.Checked(event)
}

// asObject unwraps parameters that came as a string: their own JSON, or a patch.
func asObject(params json.RawMessage) json.RawMessage {
	var text string
	switch {
	case !bytes.HasPrefix(params, []byte(`"`)) || json.Unmarshal(params, &text) != nil:
		return params
	case strings.HasPrefix(text, patchStart):
		return object("patch", text)
	case json.Valid([]byte(text)):
		return bytes.TrimSpace([]byte(text))
	}
	return params
}

// object returns parameters with one key, or none if there is no value.
func object(key, value string) json.RawMessage {
	if value == "" {
		return nil
	}
	data, _ := json.Marshal(map[string]string{key: value}) // Strings always encode.
	return data
}

// Write always prints an object: with failClosed, Cursor takes silence for a failure.
func (Host) Write(w io.Writer, event host.Event, reply host.Reply) error {
	var answer struct {
		Permission string `json:"permission,omitempty"`
		ToUser     string `json:"user_message,omitempty"`
		ToAgent    string `json:"agent_message,omitempty"`
		Context    string `json:"additional_context,omitempty"`
	}
	switch {
	case event.Kind != host.ToolCall:
		answer.Context = reply.Context
	case reply.Allows():
		answer.Permission = "allow"
	default:
		answer.Permission, answer.ToUser, answer.ToAgent = "deny", reply.Reason, reply.Reason
	}
	return host.WriteJSON(w, answer)
}
