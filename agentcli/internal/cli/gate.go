package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/ask"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/gate"
)

// gate opens the gate of this process's home.
func (e *env) gate() (*gate.Gate, error) {
	home, err := e.home()
	if err != nil {
		return nil, err
	}
	workspace, _ := e.workspace() // The gate works without one.
	return gate.Open(gate.Options{
		Home: home, Workspace: workspace, Recorded: e.namedWorkspace() == "",
		Now: e.now, Background: e.background, RulesFiles: &e.rulesFiles,
		Sent: func(local, notified bool) {
			if local {
				e.notef("No phone is paired. " + ask.RunApprove)
			} else if !notified {
				e.notef(ask.NoDevice)
			}
		},
	}), nil
}

// errandCommand is what the gate starts in the background.
func errandCommand(e *env) *cobra.Command {
	var fetch bool
	cmd := &cobra.Command{
		Use:    gate.ErrandCommand,
		Hidden: true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			g, err := e.gate()
			if err != nil {
				return err
			}
			ctx, cancel := context.WithTimeout(cmd.Context(), networkLimit)
			defer cancel()
			return g.Errand(ctx, fetch)
		},
	}
	cmd.Flags().BoolVar(&fetch, "fetch", true, "look for a new policy")
	return cmd
}
