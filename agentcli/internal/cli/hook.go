package cli

import (
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/gate"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/hook"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/all"
)

// exitBlock is the one failing exit code that stops a call in every host.
const exitBlock = exitCode(2)

func hookCommand(e *env) *cobra.Command {
	var timeout float64
	h := hook.Hook{Open: e.gate, Hold: gate.Hold{Wait: host.DefaultWait, Interruptible: interruptible}}
	block := func(_ *cobra.Command, err error) error {
		e.notef("%s", gate.Explain(err))
		return exitBlock
	}
	cmd := &cobra.Command{
		Use:       "hook " + strings.Join(all.Names(), "|"),
		Short:     "Answer a host's event, given on stdin; init and setup install this",
		ValidArgs: all.Names(),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if len(args) != 1 {
				return block(cmd, errors.New("name the host, as in: agentcli hook claude-code"))
			}
			if h.Host, err = all.Lookup(args[0]); err != nil {
				return block(cmd, err)
			}
			if cmd.Flags().Changed("timeout") {
				if h.Hold.Wait, err = secondsFlag(timeout, time.Hour); err != nil {
					return block(cmd, err)
				}
			}
			if err := h.Run(cmd.Context(), e.stdin, e.stdout); err != nil {
				return block(cmd, err)
			}
			return nil
		},
	}
	cmd.SetFlagErrorFunc(block)
	flags := cmd.Flags()
	flags.Float64Var(&timeout, "timeout", 0,
		"seconds to wait for the owner; keep it below the host's own timeout (default 270)")
	flags.StringVar(&h.Event, "event", "", "the event's name, for a host whose events do not name themselves")
	flags.StringVar(&h.Via, "via", "",
		"tells this hook from another of ours, so that a call which reaches both is asked about once")
	flags.BoolVar(&h.InWorkspaces, "in-workspaces", false, "act only in the workspaces that setup recorded")
	return cmd
}
