// Package cli is agentcli's command line: flags, output and exit codes. Results
// go to stdout, progress and errors to stderr. The work is done elsewhere.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"
)

// exitCode ends a command that has already said all there is to say.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

// Main runs agentcli with the process's arguments, and returns its exit code.
func Main(version string) int {
	e := &env{version: version, stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, now: time.Now}
	root := &cobra.Command{
		Use:           "agentcli",
		Short:         "Keep an AI agent to its owner's rules, with approvals on the owner's phone",
		Version:       version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().StringVar(&e.workspaceFlag, "workspace", "",
		"the agent's workspace (default $WORKSPACE, or the one that setup recorded)")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.AddCommand(hookCommand(e))
	// The hook runs before every tool call, so it does not pay for building the other commands.
	if len(os.Args) > 1 && os.Args[1] == "hook" {
		root.CompletionOptions.DisableDefaultCmd = true
	} else {
		root.AddCommand(
			checkCommand(e), doctorCommand(e), driftCommand(e), explainCommand(e), errandCommand(e),
			approveCommand(e), historyCommand(e), mcpCommand(e), replayCommand(e),
			guardCommand(e), healthCommand(e), heartbeatCommand(e), pairCommand(e),
			unpairCommand(e), rulesCommand(e), setupCommand(e), statusCommand(e), vaultCommand(e),
		)
		root.AddCommand(installCommands(e)...)
	}
	ran, err := root.ExecuteContextC(context.Background())
	// Unquoted text, as in --action shutdown -h now, asks for help, and its 0 must not pass for an approval.
	flags := ran.Flags()
	if err == nil && ran.Name() == "check" && flags.Changed("help") && flags.NFlag()+flags.NArg() > 1 {
		err = errors.New("NOT APPROVED: nothing was asked, since -h or --help was given; " +
			"put quotes around text that has spaces")
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	if err != nil {
		e.notef("agentcli: %v", err)
		return 1
	}
	return 0
}
