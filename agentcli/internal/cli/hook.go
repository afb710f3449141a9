package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/gate"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/all"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
)

// exitBlock is the one failing exit code that stops a call in every host.
const exitBlock = exitCode(2)

// hookGrace is how long past its wait a hook may run before it denies regardless.
const hookGrace = 5 * time.Second

func hookCommand(e *env) *cobra.Command {
	var timeout float64
	block := func(_ *cobra.Command, err error) error {
		e.notef("%s", gate.Explain(err))
		return exitBlock
	}
	cmd := &cobra.Command{
		Use:       "hook claude-code|openclaw",
		Short:     "Answer a host's event, given on stdin; setup installs this",
		ValidArgs: []string{"claude-code", "openclaw"},
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return block(cmd, errors.New("name the host: agentcli hook claude-code, or agentcli hook openclaw"))
			}
			h, err := all.Lookup(args[0])
			if err != nil {
				return block(cmd, err)
			}
			wait := host.DefaultWait
			if cmd.Flags().Changed("timeout") {
				if wait, err = secondsFlag(timeout, time.Hour); err != nil {
					return block(cmd, err)
				}
			}
			event, reply := guarded(wait+hookGrace, func() (host.Event, host.Reply) {
				return e.answerHook(cmd.Context(), h, wait)
			})
			if err := h.Write(e.stdout, event, reply); err != nil {
				return block(cmd, err)
			}
			return nil
		},
	}
	cmd.SetFlagErrorFunc(block)
	cmd.Flags().Float64Var(&timeout, "timeout", 0, "seconds to wait for the owner; keep it below the host's own timeout (default 270)")
	return cmd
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

func refuse(err error) host.Reply { return host.Reply{Reason: gate.Explain(err)} }

func (e *env) answerHook(ctx context.Context, h host.Host, wait time.Duration) (host.Event, host.Reply) {
	data, err := io.ReadAll(io.LimitReader(e.stdin, host.MaxEventSize+1))
	if err != nil {
		return host.Event{}, refuse(fmt.Errorf("reading the host's event: %w", err))
	}
	event, err := h.Parse(host.Input{Data: data, Getenv: os.Getenv})
	if err != nil {
		return event, refuse(err)
	}
	switch event.Kind {
	case host.ToolCall:
		return event, e.answerToolCall(ctx, h, event, wait)
	case host.ToolResult:
		return event, e.scrubSecrets(ctx, event)
	case host.Prompt, host.Tick:
		return event, e.answerPrompt(ctx, h, event)
	default:
		return event, host.Reply{Decision: host.Pass}
	}
}

func (e *env) answerToolCall(ctx context.Context, h host.Host, event host.Event, wait time.Duration) host.Reply {
	pairing, unusable := e.pairing()
	if errors.Is(unusable, state.ErrNotPaired) {
		return host.Reply{Decision: host.Pass}
	}
	g, err := e.gate(pairing, event, wait)
	if err != nil {
		return refuse(err)
	}
	call := host.Call(h, event).Examine(g.Env)
	if unusable != nil {
		if len(call.Findings) > 0 {
			return refuse(unusable)
		}
		return host.Reply{Decision: host.Pass}
	}
	pairing.NoteHook(h.Name(), e.now())
	if reply, probed := e.probeToolCall(g, h, event, call); probed {
		return reply
	}
	if g.Restricts(call) {
		ctx, stop := interruptible(ctx)
		defer stop()
		if denial := g.Decide(ctx, call); denial != "" {
			return host.Reply{Reason: denial}
		}
	} else if g.Policy.Stale() && g.Policy.MarkChecked() == nil {
		_ = e.background("refresh") // The next heartbeat or turn refreshes too.
		e.heartbeatIfDue(pairing)
	}
	return e.fillSecrets(ctx, event)
}
