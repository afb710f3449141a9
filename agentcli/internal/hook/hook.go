// Package hook answers one event of a host. A tool call goes through these steps:
// the host parses it and puts it in neutral terms, the gate finds its effects and
// judges it, a drift test takes it if it is one's, the owner is asked if need be,
// the vault fills it in, and the host writes the reply.
package hook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/gate"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/heartbeat"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/all"
)

// grace is how long past its wait a hook may run before it denies regardless.
const grace = 10 * time.Second

// A Hook is one run of a host's hook.
type Hook struct {
	// Host is the one that the hook was installed for.
	Host host.Host
	// Event is the event's name, for a host whose events do not name themselves.
	Event string
	// Via tells this hook from others of ours in the same host.
	Via string
	// InWorkspaces limits it to the workspaces that setup recorded.
	InWorkspaces bool
	// Open returns the gate. It fails if there is no home.
	Open func() (*gate.Gate, error)
	Hold gate.Hold
}

// Run reads an event and writes its reply. An error means that the host got none.
func (h Hook) Run(ctx context.Context, stdin io.Reader, stdout io.Writer) error {
	var sender atomic.Pointer[host.Host]
	sender.Store(&h.Host)
	event, reply := guarded(h.Hold.Wait+grace, func() (host.Event, host.Reply) {
		data, err := io.ReadAll(io.LimitReader(stdin, host.MaxEventSize+1))
		if err != nil {
			return host.Event{}, refuse(fmt.Errorf("reading the host's event: %w", err))
		}
		input := host.Input{Data: data, Event: h.Event, Getenv: os.Getenv}
		from := all.Sender(h.Host, input)
		sender.Store(&from)
		event, err := from.Parse(input)
		if err != nil {
			return event, refuse(err)
		}
		return event, h.answer(ctx, from, event)
	})
	return (*sender.Load()).Write(stdout, event, reply)
}

// Answer is Run for an event that the caller has read, and will reply to.
func (h Hook) Answer(ctx context.Context, event host.Event) host.Reply {
	_, reply := guarded(h.Hold.Wait+grace, func() (host.Event, host.Reply) {
		return event, h.answer(ctx, h.Host, event)
	})
	return reply
}

// guarded turns a panic or a hang in answer into a denial. Hosts let a call
// through when its hook crashes or runs out their own clock.
func guarded(limit time.Duration, answer func() (host.Event, host.Reply)) (host.Event, host.Reply) {
	type answered struct {
		event host.Event
		reply host.Reply
	}
	done := make(chan answered, 1)
	go func() {
		defer func() {
			if p := recover(); p != nil {
				done <- answered{reply: refuse(fmt.Errorf("agentcli failed inside (%v); run agentcli doctor", p))}
			}
		}()
		growStack()
		event, reply := answer()
		done <- answered{event, reply}
	}()
	select {
	case a := <-done:
		return a.event, a.reply
	case <-time.After(limit):
		return host.Event{}, refuse(errors.New("agentcli did not finish in time; run agentcli doctor"))
	}
}

// growStack gives a goroutine the stack that a call's examination takes, in one step.
// Doubling it from deep inside, five times over, costs a twentieth of a hook's time.
//
//go:noinline
func growStack() {
	var frame [48 << 10]byte
	runtime.KeepAlive(&frame)
}

func refuse(err error) host.Reply { return host.Reply{Reason: gate.Explain(err)} }

var pass = host.Reply{Decision: host.Pass}

// A turn is one event on its way through the steps.
type turn struct {
	*gate.Gate
	host  host.Host
	event host.Event
}

func (h Hook) answer(ctx context.Context, from host.Host, event host.Event) host.Reply {
	if event.Kind == host.Other {
		return pass
	}
	g, err := h.Open()
	if err != nil && event.Kind != host.ToolCall && event.Kind != host.ToolResult {
		return host.Reply{Decision: host.Pass, Warning: "Agent Constitution: " + err.Error()}
	}
	if err != nil {
		return refuse(err)
	}
	if h.InWorkspaces && g.InstallErr == nil && !g.Installed.Covers(h.Host.Name(), event) {
		return pass
	}
	t := turn{g, from, event}
	switch event.Kind {
	case host.ToolCall:
		hold := h.Hold
		if _, borrows := from.(host.Borrower); borrows || event.CallID != "" {
			hold.Via = h.Host.Name() + " " + h.Via
		}
		return t.toolCall(ctx, hold)
	case host.ToolResult:
		return t.remind(t.scrubSecrets())
	case host.Compacting:
		g.At(from.Name(), event).Conversation.Forget()
		return pass
	default:
		defer t.heartbeatIfDue()
		return t.prompt(ctx)
	}
}

func (t turn) toolCall(ctx context.Context, hold gate.Hold) host.Reply {
	c := t.Examine(t.host.Name(), t.event, host.Call(t.host, t.event))
	if t.Pairing != nil {
		t.Pairing.NoteHook(t.host.Name(), t.Now())
	}
	if reply, probed := t.probeToolCall(c); probed {
		return reply
	}
	if t.Pairing != nil {
		defer t.heartbeatIfDue()
	}
	if err := t.fills().Guard(c.Call.Report, t.event.Params, t.Now()); err != nil {
		return host.Reply{Reason: "Nothing was written: " + err.Error() + "."}
	}
	reply := c.Decide(ctx, hold)
	if reply.Decision == host.Deny || t.Pairing == nil {
		return reply
	}
	return t.fillSecrets(reply)
}

func (t turn) heartbeatIfDue() {
	if heartbeat.Wanted(t.Home, t.Pairing, t.Now()) {
		_ = t.Background("heartbeat", "--if-due") // The next event tries again, and the app flags a long silence.
	}
}
