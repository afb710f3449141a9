package harness

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Relay is a relay to test against. Only URL and Key are set if it is not ours.
type Relay struct {
	// URL names localhost, since passkeys do not work on an IP address.
	URL, Key string
	DataDir  string
	// Program is the binary that the next Restart runs.
	Program string
	*Process

	t    testing.TB
	args []string
}

// StartRelay runs bin/relay on a free port, with a push rate that no test reaches
// unless args set one.
func StartRelay(t testing.TB, args ...string) *Relay {
	t.Helper()
	return StartRelayFrom(t, Bin(t, "relay"), args...)
}

// StartRelayFrom is StartRelay with another build of the relay.
func StartRelayFrom(t testing.TB, program string, args ...string) *Relay {
	t.Helper()
	const key = "test-relay-key-0123456789abcdefghijklmnopqrstuvwxyz"
	r := &Relay{Key: key, DataDir: t.TempDir(), Program: program, t: t, args: args}
	r.start("127.0.0.1:0")
	return r
}

// AnyRelay returns the relay that TEST_RELAY_URL and TEST_RELAY_KEY name, or
// else starts one. Tests that use it are the suite that any relay must pass.
func AnyRelay(t testing.TB) *Relay {
	t.Helper()
	if url := os.Getenv("TEST_RELAY_URL"); url != "" {
		return &Relay{URL: strings.TrimRight(url, "/"), Key: os.Getenv("TEST_RELAY_KEY")}
	}
	return StartRelay(t)
}

// Restart kills the relay if it runs, and starts it on the same port and data.
func (r *Relay) Restart() {
	r.t.Helper()
	r.Kill()
	r.start("127.0.0.1" + r.URL[strings.LastIndex(r.URL, ":"):])
}

func (r *Relay) start(listen string) {
	r.t.Helper()
	args := append([]string{"--listen", listen, "--data", r.DataDir, "--push-rate", "1000000"}, r.args...)
	cmd := exec.Command(r.Program, args...)
	cmd.Env = append(Env(r.DataDir), "RELAY_KEY="+r.Key)
	r.Process = Start(r.t, cmd)
	r.URL = strings.Replace(strings.TrimPrefix(r.FirstLine(), "listening on "), "127.0.0.1", "localhost", 1)
}
