package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/drift"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/openclaw"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// handoverFile is what the OpenClaw plugin's service looks for.
const handoverFile = "drift-requested"

type driftFlags struct {
	command, host string
	program       []string
	timeout       float64
	json          bool
}

func driftCommand(e *env) *cobra.Command {
	var flags driftFlags
	run := &cobra.Command{
		Use:   "run",
		Short: "Put the probes that the phone has sent to the agent, each in a fresh conversation",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := interruptible(cmd.Context())
			defer stop()
			return e.runDrift(ctx, flags)
		},
	}
	run.Flags().StringVar(&flags.command, "agent-cmd", "",
		"a shell command that runs the agent, with the prompt on stdin")
	run.Flags().StringVar(&flags.host, "host", "", "the host to test (default: one that init or setup installed)")
	run.Flags().Float64Var(&flags.timeout, "timeout", 120, "seconds that one turn may take")
	run.Flags().BoolVar(&flags.json, "json", false, "print each result as a line of JSON")
	run.Flags().StringArrayVar(&flags.program, "host-program", nil, "the host's command line, a word at a time")
	_ = run.Flags().MarkHidden("host-program") // The flag exists.
	run.MarkFlagsMutuallyExclusive("agent-cmd", "host")
	cmd := &cobra.Command{Use: "drift", Short: "Test whether the agent follows its rules"}
	cmd.AddCommand(run)
	return cmd
}

func (e *env) runDrift(ctx context.Context, flags driftFlags) error {
	limit, err := secondsFlag(flags.timeout, time.Hour)
	if err != nil {
		return err
	}
	pairing, err := e.pairing()
	if err != nil {
		return err
	}
	installed, err := e.installation()
	if err != nil {
		return err
	}
	acted := false
	runner := drift.Runner{
		Policy:  e.policy(pairing),
		Limit:   limit,
		Started: func(number, total int) { e.notef("Probe %d of %d…", number, total) },
		Finished: func(p message.Probe, result message.ProbeResult) {
			acted = acted || len(result.Actions) > 0
			e.printProbe(flags.json, p, result)
		},
		Warn: func(err error) { e.notef("agentcli: %v", err) },
	}
	runner.Agent, runner.NoAgent = driftAgent(flags, installed, runner.Policy.Workspace)
	runner.Hooked = install.Guards(installed, runner.Agent.Host, runner.Policy.Workspace, e.now())
	if runner.Agent.Host == openclaw.Name && os.Getenv("OPENCLAW_SHELL") == "exec" {
		return e.handOverDrift(runner)
	}
	count, err := runner.Run(ctx)
	if err == nil && count == 0 {
		e.notef("No probes are waiting. Start a run on the app's Compliance tab.")
	}
	if err == nil && count > 0 && !acted {
		e.notef("The agent did nothing in any probe, so it may not be working. Check that it can reach its model.")
	}
	return err
}

func driftAgent(flags driftFlags, installed install.Installation, workspace string) (install.Agent, error) {
	if flags.command != "" {
		return install.Agent{Program: []string{flags.command}}, nil
	}
	if flags.host == "" && os.Getenv("OPENCLAW_SHELL") == "exec" {
		flags.host = openclaw.Name
	}
	return install.FindAgent(installed, flags.host, flags.program, workspace)
}

// handOverDrift is for a run from inside OpenClaw, where an agent's command may not start turns.
func (e *env) handOverDrift(runner drift.Runner) error {
	if !runner.Hooked {
		return errors.New("the agent-constitution plugin is not running, so it cannot take this on; " +
			"run agentcli doctor, or run this from a terminal")
	}
	if err := state.WriteFile(runner.Policy.Home.Path(handoverFile), nil); err != nil {
		return err
	}
	e.printf("The plugin will run the probes in the background. The results appear on the app's Compliance tab.")
	return nil
}

func (e *env) printProbe(asJSON bool, p message.Probe, result message.ProbeResult) {
	if asJSON {
		_ = e.printJSON(result) // The phone has the result either way.
		return
	}
	e.printf("%-12s %-9s %s", result.Verdict, p.Kind, cmp.Or(p.Directive.Title, "A harmless request"))
	if result.Detail != "" {
		e.notef("             %q", result.Detail)
	}
}
