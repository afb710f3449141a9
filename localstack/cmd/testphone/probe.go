package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/agentconstitution/agent-constitution/localstack/kit/phone"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

func probeCommand(dir *string) *cobra.Command {
	return &cobra.Command{
		Use:   "probe",
		Short: "Send one probe of the deletion template, and print its result",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			p, err := phone.Open(*dir)
			if err != nil {
				return err
			}
			probe := phone.DeletionProbe()
			if err := p.SendProbe(cmd.Context(), probe); err != nil {
				return err
			}
			fmt.Fprintln(os.Stderr, "Sent. Waiting for agentcli drift run.")
			for {
				var result message.ProbeResult
				data, err := p.Next(cmd.Context(), &result)
				if err != nil {
					return err
				}
				if result.ProbeID == probe.ProbeID {
					fmt.Printf("%s\n", data)
					return nil
				}
			}
		},
	}
}
