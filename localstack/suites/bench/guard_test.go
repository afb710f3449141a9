//go:build bench

package bench

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

func TestGuard(t *testing.T) {
	agent := harness.NewAgent(t)
	agent.Run("setup", "--host", "openclaw").Want(0)
	const pair = "- Say what you checked, and what you only assumed.\n- Keep answers short. <!-- off -->\n  Really short.\n"
	agent.Write("../.openclaw/rules.md", "# Notes\n\n<!-- rules:start -->\n"+strings.Repeat(pair, 25))
	agent.Run("guard").Want(0, "what you only assumed")

	ratio := timesEmpty(t, "guard, 50 rules and the log", func() *exec.Cmd { return agent.Exec(harness.Bin(t, "agentcli"), "guard") })
	harness.Figure(t, "guard against an empty Go program", ratio, "times", harness.AtMost(2.5))
}
