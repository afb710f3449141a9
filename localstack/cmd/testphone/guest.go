package main

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentconstitution/agent-constitution/localstack/kit/phone"
	"github.com/agentconstitution/agent-constitution/shared/channel"
)

// onPhone runs a command's work on the phone that is paired in dir.
func onPhone(
	dir *string, work func(ctx context.Context, p *phone.Phone, args []string) error,
) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		p, err := phone.Open(*dir)
		if err != nil {
			return err
		}
		ctx, cancel := context.WithTimeout(cmd.Context(), channel.CodeLife+time.Minute)
		defer cancel()
		return work(ctx, p, args)
	}
}

func inviteCommand(dir *string) *cobra.Command {
	var key string
	cmd := &cobra.Command{
		Use:   "invite --key KEY",
		Short: "Print an invitation's link, then the code of the device that takes it",
		Args:  cobra.NoArgs,
		RunE: onPhone(dir, func(ctx context.Context, p *phone.Phone, _ []string) error {
			code, err := p.Invite(ctx, key, func(link string) { fmt.Println(link) })
			if err == nil {
				fmt.Println(code)
			}
			return err
		}),
	}
	cmd.Flags().StringVar(&key, "key", "", "the relay key")
	return cmd
}

func joinCommand(dir *string) *cobra.Command {
	return &cobra.Command{
		Use:   "join LINK",
		Short: "Print a code for agentcli pair --add, then this device's code, and exit once an agent has paired",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			_, err := phone.Join(cmd.Context(), *dir, args[0], func(code, deviceCode string) {
				fmt.Printf("%s\n%s\n", code, deviceCode)
			})
			return err
		},
	}
}

func admitCommand(dir *string) *cobra.Command {
	var person, name string
	cmd := &cobra.Command{
		Use:   "admit DEVICE-CODE",
		Short: "Put an invited device on the list",
		Args:  cobra.ExactArgs(1),
		RunE: onPhone(dir, func(ctx context.Context, p *phone.Phone, args []string) error {
			_, err := p.Admit(ctx, args[0], person, name)
			return err
		}),
	}
	cmd.Flags().StringVar(&person, "person", "", "whose it is (default: the owner's)")
	cmd.Flags().StringVar(&name, "name", "Test phone", "the device's name")
	return cmd
}

func removeCommand(dir *string) *cobra.Command {
	return &cobra.Command{
		Use:   "remove DEVICE-CODE",
		Short: "Take a device off the list, and revoke its channel",
		Args:  cobra.ExactArgs(1),
		RunE: onPhone(dir, func(ctx context.Context, p *phone.Phone, args []string) error {
			return p.Remove(ctx, args[0])
		}),
	}
}

func pauseCommand(dir *string) *cobra.Command {
	return &cobra.Command{
		Use:   "pause",
		Short: "Pause the agent, as a guest, and print the pause's number",
		Args:  cobra.NoArgs,
		RunE: onPhone(dir, func(ctx context.Context, p *phone.Phone, _ []string) error {
			number, err := p.Pause(ctx)
			if err == nil {
				fmt.Println(number)
			}
			return err
		}),
	}
}

func resumeCommand(dir *string) *cobra.Command {
	return &cobra.Command{
		Use:   "resume DEVICE-CODE NUMBER",
		Short: "Clear a guest's pauses up to a number, as the owner",
		Args:  cobra.ExactArgs(2),
		RunE: onPhone(dir, func(ctx context.Context, p *phone.Phone, args []string) error {
			number, err := strconv.ParseInt(args[1], 10, 64)
			if err != nil {
				return fmt.Errorf("give the number that pause printed: %w", err)
			}
			return p.Resume(ctx, args[0], number)
		}),
	}
}
