package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"
)

func restoreCommand(e *env) *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use: "restore [NUMBER]",
		Short: "Put the protected files back as they were, " +
			"at the number that the app shows or before their last change",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			var sequence int64
			if len(args) == 1 {
				if sequence, err = strconv.ParseInt(args[0], 10, 64); err != nil || sequence <= 0 {
					return fmt.Errorf("%q is not a number from the app's review screen; copy the command from there",
						args[0])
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
	beater := e.beater(pairing)
	restoration, err := beater.PlanRestore(ctx, sequence)
	if err != nil {
		return err
	}
	for _, path := range restoration.Lost {
		e.notef("%s cannot be put back: no copy is kept of what it held then, or holds now.",
			visible(in.Abbreviate(path)))
	}
	var incomplete error
	if len(restoration.Lost) > 0 {
		incomplete = errors.New("not every file is as it was; correct those named above by hand")
	}
	if len(restoration.Files.Changes()) == 0 {
		e.printf("No file to put back. For a host's settings or a replaced agentcli, run agentcli doctor.")
		return incomplete
	}
	e.printf("This puts the protected files back:")
	e.previewChanges(in, restoration.Files.Changes())
	if err := e.confirm(ctx, yes); err != nil {
		return err
	}
	if err := beater.Restore(ctx, restoration); err != nil {
		return err
	}
	if incomplete == nil {
		e.printf("Restored. To undo this: agentcli restore %d", restoration.Now)
	} else {
		e.printf("Restored in part. To undo this: agentcli restore %d", restoration.Now)
	}
	if err := e.heartbeat(ctx); err != nil {
		e.notef("The phone has not been told yet: %v", err)
	}
	return incomplete
}
