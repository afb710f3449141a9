//go:build bench

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

func TestHookAfterAThousandWorkspacesAreDeleted(t *testing.T) {
	agent := harness.NewAgent(t)
	gone := filepath.Join(agent.Home, "gone")
	for i := range 1000 {
		agent.Run("setup", "--host", "claude-code", "--workspace", filepath.Join(gone, fmt.Sprint(i))).Want(0)
	}
	agent.Run("setup", "--host", "claude-code").Want(0)
	harness.Pair(t, harness.StartRelay(t), agent).Testphone("rules", "--templates").Wait().Want(0)
	harness.Must(t, os.RemoveAll(gone))
	agent.Run("heartbeat").Want(0)

	const name = "hook on a write, after 1,000 workspaces were deleted"
	event := agent.BashEvent("echo done > notes.txt")
	harness.Figure(t, name+", against an empty Go program", timesEmpty(t, name, func() *exec.Cmd {
		cmd := agent.Exec(agent.CLI, "hook", "claude-code", "--in-workspaces")
		cmd.Stdin = strings.NewReader(event)
		return cmd
	}), "times", harness.AtMost(2.5))
}
