package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/agentconstitution/agent-constitution/localstack/kit/phone"
)

func pairCommand(dir *string) *cobra.Command {
	var relay, key string
	cmd := &cobra.Command{
		Use:   "pair --relay URL --key KEY",
		Short: "Print a pairing code, and exit once an agent has used it",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := phone.Pair(cmd.Context(), *dir, relay, key, func(code string) { fmt.Println(code) })
			return err
		},
	}
	cmd.Flags().StringVar(&relay, "relay", "", "the relay's address")
	cmd.Flags().StringVar(&key, "key", "", "the relay key")
	return cmd
}
