package cli

import (
	"context"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/heartbeat"
)

func restoreCommand(e *env) *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use:   "restore [NUMBER]",
		Short: "Put the protected files back as they were, at the number that the app shows or before their last change",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			var sequence int64
			if len(args) == 1 {
				if sequence, err = strconv.ParseInt(args[0], 10, 64); err != nil || sequence <= 0 {
					return fmt.Errorf("%q is not a number from the app's review screen; copy the command from there", args[0])
				}
			}
			return e.restore(cmd.Context(), sequence, yes)
		},
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "make the changes without asking")
	return cmd
}

func (e *env) restore(ctx context.Context, sequence int64, yes bool) error {
	pairing, err := e.pairing()
	if err != nil {
		return err
	}
	in, err := e.installation()
	if err != nil {
		return err
	}
	home, _ := e.home() // The pairing needed it too.
	beater := heartbeat.Beater{Home: home, Policy: e.policy(pairing), Version: e.version, Warn: func(err error) { e.notef("agentcli: %v", err) }}
	restoration, err := beater.PlanRestore(ctx, sequence)
	if err != nil {
		return err
	}
	for _, path := range restoration.Lost {
		e.notef("No copy of %s was kept from then.", visible(in.Abbreviate(path)))
	}
	if len(restoration.Files.Changes()) == 0 {
		e.printf("No file to put back. For a host's settings or a replaced agentcli, run agentcli doctor.")
		return nil
	}
	e.printf("This puts the protected files back:")
	e.previewChanges(in, restoration.Files.Changes())
	if err := e.confirm(ctx, yes); err != nil {
		return err
	}
	if _, err := restoration.Files.Apply(); err != nil {
		return err
	}
	e.printf("Restored. To undo this: agentcli restore %d", restoration.Now)
	if err := e.heartbeat(ctx); err != nil {
		e.notef("The phone has not been told yet: %v", err)
	}
	return nil
}
