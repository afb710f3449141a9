package main

import (
	"bytes"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/agentconstitution/agent-constitution/localstack/kit/phone"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

func answerCommand(dir *string) *cobra.Command {
	var count int
	var note string
	cmd := &cobra.Command{
		Use:       "answer approve|deny|by-text",
		Short:     `Answer requests and print each; by-text approves those that contain "please-approve"`,
		ValidArgs: []string{"approve", "deny", "by-text"},
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(cmd *cobra.Command, args []string) error {
			p, err := phone.Open(*dir)
			for n := 0; err == nil && (count == 0 || n < count); n++ {
				err = p.AnswerNext(cmd.Context(), func(r phone.Request) (string, string) {
					fmt.Printf("%s\n", r.Data)
					if args[0] == "approve" ||
						args[0] == "by-text" && bytes.Contains(r.Data, []byte("please-approve")) {
						return message.Approved, note
					}
					return message.Denied, note
				})
			}
			return err
		},
	}
	cmd.Flags().IntVar(&count, "count", 0, "exit after this many (default: go on until stopped)")
	cmd.Flags().StringVar(&note, "note", "", "a note to send with each answer")
	return cmd
}
