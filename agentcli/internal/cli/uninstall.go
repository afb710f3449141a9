package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/harden"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/plan"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
)

func uninstallCommand(e *env) *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Undo every init and setup, and unpair",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return e.uninstall(cmd.Context(), yes) },
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "make the changes without asking")
	return cmd
}

func (e *env) uninstall(ctx context.Context, yes bool) error {
	in, err := e.installation()
	if err != nil {
		return err
	}
	outcome, err := install.Preview(in, install.Uninstall{})
	if err != nil {
		return err
	}
	_, unusable := e.pairing()
	if errors.Is(unusable, state.ErrNewer) {
		return unusable
	}
	paired := !errors.Is(unusable, state.ErrNotPaired)
	if len(outcome.Changes)+len(install.Leftovers(in)) == 0 && !paired {
		e.printf("Nothing is installed.")
		e.noteHardening()
		return nil
	}
	e.printf("This stops all protection on this machine:")
	e.previewChanges(in, outcome.Changes)
	e.printf("  delete agentcli's records and local history, in ~/.agent-constitution")
	if paired {
		e.printf("  unpair from the phone")
	}
	if err := e.confirm(ctx, yes); err != nil {
		return err
	}
	// The pairing goes first, or a heartbeat under way would put back the rules that it finds missing.
	// If it stays, the hooks go all the same: with half a pairing they would deny every call.
	var stuck error
	if paired {
		if stuck = e.dropPairing(ctx); stuck == nil {
			e.printf("Unpaired. Remove this agent in the app, which revokes its channel.")
		}
	}
	if outcome, err = install.Apply(ctx, in, install.Uninstall{}); err != nil || stuck != nil {
		e.printChanges(in, outcome.Changes)
		return errors.Join(stuck, err)
	}
	if err := install.Forget(in); err != nil {
		return err
	}
	e.printf("Uninstalled.")
	e.printRestarts(outcome.Hosts)
	if plan.Exists(in.RulesPath()) {
		e.printf("Your own rules stay in %s.", in.Abbreviate(in.RulesPath()))
	}
	e.noteHardening()
	return nil
}

func (e *env) noteHardening() {
	if plan.Exists(harden.Dir) {
		e.printf("The hooks in the admin's settings stay. To remove them: sudo agentcli harden --remove")
	}
}
