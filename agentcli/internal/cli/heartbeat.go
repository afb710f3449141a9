package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/heartbeat"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// loopTick is how often --loop looks whether a heartbeat is due, which uses no network.
const loopTick = 5 * time.Second

func heartbeatCommand(e *env) *cobra.Command {
	var loop, ifDue bool
	cmd := &cobra.Command{
		Use:   "heartbeat",
		Short: "Fetch the rules and health data, and report the protected files to the phone",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := interruptible(cmd.Context())
			defer stop()
			if loop {
				e.heartbeatLoop(ctx, ifDue)
				return nil
			}
			result, err := e.beat(ctx, ifDue)
			if !ifDue {
				e.printBeat(result)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&loop, "loop", false, "keep running: every 2 minutes for a day after pairing, then every 30")
	cmd.Flags().BoolVar(&ifDue, "if-due", false, "do nothing unless one is due, and print only errors")
	return cmd
}

// heartbeat runs one now, and prints no result.
func (e *env) heartbeat(ctx context.Context) error {
	_, err := e.beat(ctx, false)
	return err
}

func (e *env) beater(pairing *state.Pairing) heartbeat.Beater {
	store := e.policy(pairing)
	return heartbeat.Beater{
		Home: store.Home, Policy: store, Version: e.version,
		Warn: func(err error) { e.notef("agentcli: %v", err) },
		Report: func(ctx context.Context, beat *message.Heartbeat) {
			if g, err := e.gate(); err == nil {
				g.Report(ctx, beat)
			}
		},
	}
}

func (e *env) beat(ctx context.Context, ifDue bool) (heartbeat.Result, error) {
	home, err := e.home()
	if err != nil {
		return heartbeat.Result{}, err
	}
	pairing, unpaired := home.Pairing()
	if unpaired != nil && !errors.Is(unpaired, state.ErrNotPaired) {
		return heartbeat.Result{}, unpaired
	}
	b := e.beater(pairing)
	run := b.Beat
	if ifDue {
		run, unpaired = b.BeatIfDue, nil
	}
	result, err := run(ctx)
	if errors.Is(err, channel.ErrRevoked) {
		err = fmt.Errorf("%w; pair again with agentcli pair --force, or run agentcli unpair", err)
	}
	return result, errors.Join(err, unpaired)
}

// heartbeatLoop outlasts any error, since the network and the pairing can both come back.
func (e *env) heartbeatLoop(ctx context.Context, quiet bool) {
	reported := ""
	for ifDue := quiet; ctx.Err() == nil; ifDue = true {
		result, err := e.beat(ctx, ifDue)
		if result.Sent {
			reported = ""
		}
		if !quiet {
			e.printBeat(result)
		}
		if err != nil && ctx.Err() == nil && err.Error() != reported {
			reported = err.Error()
			e.notef("agentcli: %v", err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(loopTick):
		}
	}
}

func (e *env) printBeat(result heartbeat.Result) {
	if !result.Sent {
		return
	}
	rules := fmt.Sprint("policy version ", result.PolicyVersion)
	if result.PolicyVersion == 0 {
		rules = "no rules yet (open the app)"
	}
	e.printf("Heartbeat sent: %s, %d protected files.", rules, result.Files)
	for _, name := range result.Changed {
		e.printf("Changed, for the owner to review in the app: %q", name)
	}
}
