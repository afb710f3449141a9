//go:build server

package server

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

func TestSystemdAcceptsTheUnitAndTheRelayItsCommand(t *testing.T) {
	shipped, err := os.ReadFile(filepath.Join(harness.Root(), "infra/relay/relay.service"))
	harness.Must(t, err)
	unit := strings.Replace(string(shipped), "/usr/local/bin/relay", harness.Bin(t, "relay"), 1)
	// A misspelt setting is only a warning, so silence is the test.
	objections := func(unit string) string {
		path := filepath.Join(t.TempDir(), "relay.service")
		harness.Must(t, os.WriteFile(path, []byte(unit), 0o644))
		result := harness.Start(t, exec.Command("systemd-analyze", "verify", "--man=no", path)).Wait().Want(0)
		return strings.Join(regexp.MustCompile(`.*relay\.service.*`).FindAllString(result.Stdout+result.Stderr, -1), "\n")
	}
	if said := objections(unit); said != "" {
		t.Error(said)
	}
	harness.Contains(t, objections(strings.Replace(unit, "DynamicUser", "DynamicUsr", 1)), "DynamicUsr")

	command := strings.Fields(regexp.MustCompile(`ExecStart=\S*relay (.*)`).FindStringSubmatch(unit)[1])
	relay := harness.StartRelay(t, append(command, "--listen", "127.0.0.1:0", "--data", t.TempDir())...)
	harness.Curl(t, "GET", relay.URL+"/health", "").Want(200)
}
