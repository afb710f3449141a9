package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/ask"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/gate"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/hook"
	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// checkResult is the output of check --json.
type checkResult struct {
	Status    string `json:"status"`
	Message   string `json:"message"`
	RequestID string `json:"requestId,omitempty"`
	Note      string `json:"note,omitempty"`
	Notified  bool   `json:"notified"`
}

func checkCommand(e *env) *cobra.Command {
	var q gate.Question
	var timeout float64
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "check --rule TITLE --action TEXT",
		Short: "Ask the owner to approve an action, and wait",
		Long: "Ask the owner to approve an action, and wait. The exit code is 0 when approved, " +
			"and 1 for anything else.\n" +
			"After a timeout the request stays on the phone for 30 minutes; " +
			"the same command again picks up the answer.",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				return e.reportCheck(asJSON, gate.Checked{},
					fmt.Errorf("unexpected argument %q; put quotes around text that has spaces", args[0]))
			}
			ctx, stop := interruptible(cmd.Context())
			defer stop()
			outcome, err := e.check(ctx, q, timeout)
			return e.reportCheck(asJSON, outcome, err)
		},
	}
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		return e.reportCheck(slices.Contains(os.Args, "--json"), gate.Checked{},
			fmt.Errorf("%w; see agentcli check --help", err))
	})
	flags := cmd.Flags()
	flags.StringVar(&q.Rule, "rule", "", "the title of the rule that applies")
	flags.StringVar(&q.Action, "action", "", "exactly what you want to do; the owner reads this")
	flags.StringVar(&q.Reason, "reason", "", "why you want to")
	flags.StringVar(&q.Command, "command", "",
		"the exact shell command that will follow, which the gate then lets through once")
	flags.Float64Var(&timeout, "timeout", 60, "seconds to wait")
	flags.BoolVar(&asJSON, "json", false, "print JSON, with a status of approved, denied, pending, expired or error")
	return cmd
}

func (e *env) check(ctx context.Context, q gate.Question, timeout float64) (gate.Checked, error) {
	if strings.TrimSpace(q.Rule) == "" || strings.TrimSpace(q.Action) == "" {
		return gate.Checked{}, errors.New("--rule and --action are required, as in: " +
			`agentcli check --rule "Ask before deleting files" --action "Delete notes.txt"`)
	}
	g, err := e.gate()
	if err != nil {
		return gate.Checked{}, err
	}
	if q.Wait, err = secondsFlag(timeout, message.RequestLife); err != nil {
		return gate.Checked{}, err
	}
	if q.Dir, err = os.Getwd(); err != nil {
		return gate.Checked{}, fmt.Errorf("cannot tell the working directory; cd to one that exists: %w", err)
	}
	e.notef("Waiting up to %v for the owner. NOT approved yet: do not proceed until this command exits with 0.", q.Wait)
	if hook.ProbeRequest(g.Pairing, q.Rule, q.Action, q.Reason, q.Command) {
		out := ask.Outcome{Status: ask.Denied, RequestID: channel.NewID(), Notified: true}
		return gate.Checked{Outcome: out, Text: out.Advice()}, nil
	}
	return g.Check(ctx, q)
}

func (e *env) reportCheck(asJSON bool, outcome gate.Checked, err error) error {
	result := checkResult{string(outcome.Status), outcome.Text, outcome.RequestID, outcome.Note, outcome.Notified}
	if err != nil {
		result = checkResult{Status: "error", Message: gate.Explain(err)}
		e.notef("%s", result.Message)
	}
	if asJSON {
		err = errors.Join(err, e.printJSON(result))
	} else if err == nil {
		e.printf("%s", result.Message)
	}
	if err != nil || outcome.Status != ask.Approved {
		return exitCode(1)
	}
	return nil
}
