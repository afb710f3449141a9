package mcp

import (
	"context"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/hook"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/toolcall"
)

// A client with no reports of progress gives up after a minute. Told before that
// that the request is pending, its model can repeat the call and take the answer.
const impatientWait = 50 * time.Second

// Through returns a Proxy's Decide: each call goes through the hook's steps, as
// one conversation. With a negative wait, one is chosen that suits the client.
func Through(h hook.Hook, session string) func(context.Context, Call) host.Reply {
	h.Host = client{}
	return func(ctx context.Context, call Call) host.Reply {
		h := h
		h.Hold.Interruptible = call.Waits
		if h.Hold.Wait < 0 {
			if h.Hold.Wait = impatientWait; call.Patient {
				h.Hold.Wait = host.DefaultWait
			}
		}
		tool := "mcp__" + call.Server + "__" + call.Tool
		return h.Answer(ctx, host.Event{Tool: tool, Params: call.Arguments, Session: session})
	}
}

// client is any MCP client, as a host. The Proxy reads its events and writes its replies.
type client struct{ host.Host }

func (client) Name() string { return "mcp" }

func (client) Describe(_ host.Event, call *toolcall.Call) { call.Named(call.Tool) }
