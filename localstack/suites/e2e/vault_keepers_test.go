package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

// vaultStopKeepers ends the detached processes that hold this agent's releases,
// known by their arguments and its scratch home. Without /proc they are left to
// end by themselves.
func vaultStopKeepers(t *testing.T, agent *harness.Agent) {
	t.Helper()
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range processes {
		words := func(name string) []string {
			data, _ := os.ReadFile(filepath.Join(process, name))
			return strings.Split(strings.TrimSuffix(string(data), "\x00"), "\x00")
		}
		if slices.Equal(words("cmdline")[1:], []string{"vault", "keep"}) && slices.Contains(words("environ"), "HOME="+agent.Home) {
			pid, _ := strconv.Atoi(filepath.Base(process))
			_ = syscall.Kill(pid, syscall.SIGTERM)
		}
	}
	harness.Must(t, os.RemoveAll(filepath.Join(agent.Home, ".agent-constitution", "fill")))
}
