package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentconstitution/agent-constitution/localstack/kit/phone"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

func rulesCommand(dir *string) *cobra.Command {
	var templates, none bool
	cmd := &cobra.Command{
		Use:   "rules --templates|--none",
		Short: "Send the next version of the policy",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if templates == none {
				return errors.New("say which rules to send: --templates or --none")
			}
			p, err := phone.Open(*dir)
			if err != nil {
				return err
			}
			rules := []message.Rule{}
			if templates {
				rules = phone.Templates()
			}
			ctx, cancel := context.WithTimeout(cmd.Context(), time.Minute)
			defer cancel()
			policy, err := p.EditPolicy(ctx, func(policy *message.Policy) { policy.Rules = rules })
			if err == nil {
				fmt.Printf("Sent %d rules as policy version %d.\n", len(rules), policy.Version)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&templates, "templates", false, "send the 15 templates, all enabled")
	cmd.Flags().BoolVar(&none, "none", false, "send no rules")
	return cmd
}
