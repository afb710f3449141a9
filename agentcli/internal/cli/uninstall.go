package cli

import (
	"context"
	"errors"
	"fmt"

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
	if outcome, err = install.Apply(ctx, in, install.Uninstall{}); err != nil {
		e.printChanges(in, outcome.Changes)
		return err
	}
	if paired {
		if err := e.dropPairing(ctx); err != nil {
			return err
		}
		e.printf("Unpaired. Remove this agent in the app, which revokes its channel.")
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

// dropPairing forgets the pairing, even a damaged one, and tells the phone if it can.
func (e *env) dropPairing(ctx context.Context) error {
	home, err := e.home()
	if err != nil {
		return err
	}
	pairing, _ := home.Pairing() // Without one there is nobody to tell.
	guests := guestsOf(pairing)
	if err := home.RemovePairing(); err != nil {
		return fmt.Errorf("cannot remove the pairing: %w", err)
	}
	if pairing == nil || !sayGoodbye(ctx, pairing, guests...) {
		e.notef("The phone could not be told.")
	}
	return nil
}

func (e *env) noteHardening() {
	if plan.Exists(harden.Dir) {
		e.printf("The hooks in the admin's settings stay. To remove them: sudo agentcli harden --remove")
	}
}
