// Package opencode is OpenCode as a host. It has no command hooks, so a plugin of
// ours passes on the arguments of OpenCode's own, and throws to deny a call.
package opencode

import (
	"encoding/json"
	"io"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
)

// Name is the host's name on the command line.
const Name = "opencode"

// Host implements host.Host.
type Host struct{}

// Name implements host.Host.
func (Host) Name() string { return Name }

// Traits implements host.Host. The rules are added to every request to the model.
func (Host) Traits() host.Traits { return host.Traits{} }

// Parse implements host.Host.
func (Host) Parse(input host.Input) (host.Event, error) {
	var in struct {
		Name  string `json:"hook"`
		Dir   string `json:"directory"`
		Input struct {
			Tool    string `json:"tool"`
			Session string `json:"sessionID"`
			CallID  string `json:"callID"`
		} `json:"input"`
		Output struct {
			Args json.RawMessage `json:"args"`
		} `json:"output"`
	}
	if err := host.Decode(input.Data, &in); err != nil {
		return host.Event{}, err
	}
	event := host.Event{
		Kind: host.Other, Name: in.Name, Tool: in.Input.Tool, Params: in.Output.Args,
		Dir: in.Dir, Start: in.Dir, Session: in.Input.Session, CallID: in.Input.CallID,
	}
	switch in.Name {
	case "tool.execute.before", "":
		event.Kind = host.ToolCall
	case "experimental.chat.system.transform":
		event.Kind = host.Prompt
	}
	return host.Checked(event)
}

// Write always prints an object, and the plugin runs a call only if that says allow.
func (Host) Write(w io.Writer, event host.Event, reply host.Reply) error {
	return host.WriteJSON(w, struct {
		Allow   bool   `json:"allow"`
		Reason  string `json:"reason,omitempty"`
		Context string `json:"context,omitempty"`
	}{event.Kind == host.ToolCall && reply.Allows(), reply.Reason, reply.Context})
}
