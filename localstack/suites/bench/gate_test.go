//go:build bench

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

func TestAgentcliSize(t *testing.T) {
	info, err := os.Stat(harness.Bin(t, "agentcli"))
	harness.Must(t, err)
	harness.Figure(t, "agentcli, on disk", float64(info.Size())/1e6, "MB", harness.AtMost(13))
}

func TestDecisionLatency(t *testing.T) {
	agent := harness.NewAgent(t)
	owner := harness.Pair(t, harness.StartRelay(t), agent)
	harness.Figure(t, "From the phone's decision to check's exit, one-process relay (median)",
		harness.DecisionLatency(t, agent, owner, 100).Seconds()*1000, "ms", harness.AtMost(10))
}

func TestHookOnAnUnrestrictedCall(t *testing.T) {
	relay, agent := harness.StartRelay(t), harness.NewAgent(t)
	agent.Run("setup", "--host", "claude-code").Want(0)
	harness.Pair(t, relay, agent).Testphone("rules", "--templates").Wait().Want(0)
	event := agent.BashEvent("git status --short && go test ./... 2>&1 | tail -n 20")
	as := func(program string, args ...string) *exec.Cmd {
		cmd := agent.Exec(program, args...)
		cmd.Stdin = strings.NewReader(event)
		return cmd
	}
	hook := func() *exec.Cmd { return as(harness.Bin(t, "agentcli"), "hook", "claude-code") }
	agent.Run("heartbeat").Want(0)
	// A stopped relay would stall any call that waited for it.
	relay.Signal(syscall.SIGSTOP)

	const name = "hook on an unrestricted call"
	harness.Figure(t, name+", against an empty Go program", timesEmpty(t, name, hook), "times", harness.AtMost(2.5))

	// A child's peak counts the memory of the process that started it, so a small one does.
	var kilobytes float64
	measured := harness.Start(t, as("time", "-f", "%M", harness.Bin(t, "agentcli"), "hook", "claude-code")).Wait().Want(0)
	_, err := fmt.Sscan(measured.Stderr, &kilobytes)
	harness.Must(t, err)
	harness.Figure(t, name+", peak resident", kilobytes/1000, "MB", harness.AtMost(20))
}
