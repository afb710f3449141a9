// Command testphone plays the owner's phone in tests, benchmarks and the demo.
// It is not released.
package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"
)

func main() {
	root := &cobra.Command{
		Use: "testphone", Short: "A scriptable phone, for tests", SilenceErrors: true, SilenceUsage: true,
	}
	dir := root.PersistentFlags().String("dir", "", "the folder that holds this phone's keys and state")
	_ = root.MarkPersistentFlagRequired("dir") // The flag exists.
	root.AddCommand(answerCommand(dir), pairCommand(dir), probeCommand(dir), releaseCommand(dir), rulesCommand(dir))
	root.AddCommand(inviteCommand(dir), joinCommand(dir), admitCommand(dir), removeCommand(dir), pauseCommand(dir),
		resumeCommand(dir))
	if err := root.Execute(); err != nil {
		fmt.Fprintln(os.Stderr, "testphone:", err)
		os.Exit(1)
	}
}
