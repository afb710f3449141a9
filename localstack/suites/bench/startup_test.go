//go:build bench

package bench

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

// timesEmpty returns the median time of a whole process as a multiple of an
// empty Go program's. The two take turns, so that both meet the same machine.
func timesEmpty(t *testing.T, name string, command func() *exec.Cmd) float64 {
	dir := t.TempDir()
	source, empty := filepath.Join(dir, "main.go"), filepath.Join(dir, "empty")
	harness.Must(t, os.WriteFile(source, []byte("package main\n\nfunc main() {}\n"), 0o600))
	build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", empty, source)
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	harness.Start(t, build).Wait().Want(0)

	timed := func(cmd *exec.Cmd) time.Duration {
		start := time.Now()
		_, err := cmd.Output()
		harness.Must(t, err)
		return time.Since(start)
	}
	var ours, baseline []time.Duration
	for range 1000 {
		idle := command()
		idle.Path, idle.Args = empty, []string{empty}
		baseline, ours = append(baseline, timed(idle)), append(ours, timed(command()))
	}
	harness.Figure(t, name+", whole process (median)", harness.Median(ours).Seconds()*1000, "ms", harness.Target{})
	return float64(harness.Median(ours)) / float64(harness.Median(baseline))
}
