// Package released gives tests the release that users have, built from this
// repository's history. The first use builds it into .tools/released.
package released

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/gofrs/flock"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

var build = sync.OnceValues(func() (string, error) {
	dir := filepath.Join(harness.Root(), ".tools", "released")
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return "", err
	}
	lock := flock.New(dir + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	out, err := exec.Command(filepath.Join(harness.Root(), "localstack", "tools.sh"), "released").CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("building the release: %w\n%s", err, out)
	}
	return dir, nil
})

func path(t testing.TB, names ...string) string {
	t.Helper()
	dir, err := build()
	harness.Must(t, err)
	return filepath.Join(dir, filepath.Join(names...))
}

// Bin returns the path of the released agentcli, relay or testphone.
func Bin(t testing.TB, name string) string {
	t.Helper()
	return path(t, "bin", name)
}

// Source returns the folder of the release's files, which a test must not change.
func Source(t testing.TB) string {
	t.Helper()
	return path(t, "source")
}

// StartRelay runs the released relay, which serves the released app.
func StartRelay(t testing.TB, args ...string) *harness.Relay {
	t.Helper()
	return harness.StartRelayFrom(t, Bin(t, "relay"), args...)
}

// NewAgent returns an agent that has the released agentcli, in its own home and on its PATH.
func NewAgent(t testing.TB) *harness.Agent {
	t.Helper()
	agent := harness.NewAgent(t)
	agent.CLI = filepath.Join(agent.Home, "bin", "agentcli")
	agent.Env = append(agent.Env, "PATH="+filepath.Dir(agent.CLI)+":/usr/bin:/bin")
	harness.Must(t, os.Mkdir(filepath.Dir(agent.CLI), 0o700))
	install(t, Bin(t, "agentcli"), agent.CLI)
	return agent
}

// Upgrade puts today's agentcli in the place of the one that NewAgent installed.
func Upgrade(t testing.TB, agent *harness.Agent) {
	t.Helper()
	install(t, harness.Bin(t, "agentcli"), agent.CLI)
}

// install copies in another process: a file that this one held open for writing
// while it forked could not be run.
func install(t testing.TB, from, to string) {
	t.Helper()
	harness.Start(t, exec.Command("install", from, to)).Wait().Want(0)
}
