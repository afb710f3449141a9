package cli

import (
	"errors"

	"github.com/spf13/cobra"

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
		RunE:  func(cmd *cobra.Command, _ []string) error { return e.uninstall(cmd, yes) },
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "make the changes without asking")
	return cmd
}

func (e *env) uninstall(cmd *cobra.Command, yes bool) error {
	in, err := e.installation()
	if err != nil {
		return err
	}
	outcome, err := install.Preview(in, install.Uninstall{})
	if err != nil {
		return err
	}
	_, err = e.pairing()
	paired := !errors.Is(err, state.ErrNotPaired)
	if len(outcome.Changes)+len(install.Leftovers(in)) == 0 && !paired {
		e.printf("Nothing is installed.")
		return nil
	}
	e.printf("This stops all protection on this machine:")
	e.previewChanges(in, outcome.Changes)
	e.printf("  delete agentcli's records and local history, in ~/.agent-constitution")
	if paired {
		e.printf("  unpair from the phone")
	}
	if err := e.confirm(yes); err != nil {
		return err
	}
	if outcome, err = install.Apply(cmd.Context(), in, install.Uninstall{}); err != nil {
		e.printChanges(in, outcome.Changes)
		return err
	}
	if paired {
		if err := unpairCommand(e).RunE(cmd, nil); err != nil {
			return err
		}
	}
	if err := install.Forget(in); err != nil {
		return err
	}
	e.printf("Uninstalled.")
	e.printRestarts(outcome.Hosts)
	if plan.Exists(in.RulesPath()) {
		e.printf("Your own rules stay in %s.", in.Abbreviate(in.RulesPath()))
	}
	return nil
}
