package rig

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/aws/moto"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/shared/function"
)

// DynamoRelay is every function's code in one process, over moto. It is for
// tests that kill a relay often, and needs no emulator.
type DynamoRelay struct {
	*harness.Relay

	t       testing.TB
	program string
	env     []string
}

// StartDynamoRelay runs one on a free port, with a push rate that no test reaches.
func StartDynamoRelay(t testing.TB) *DynamoRelay {
	t.Helper()
	dir, server := t.TempDir(), moto.Start(t)
	r := &DynamoRelay{
		Relay: &harness.Relay{Key: function.NewRelayKey()}, t: t, program: filepath.Join(dir, "dynamorelay"),
	}
	compile := exec.Command("go", "build", "-trimpath", "-buildvcs=false",
		"-o", r.program, "./localstack/cmd/dynamorelay")
	compile.Dir = harness.Root()
	if out, err := compile.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	r.env = append(harness.Env(dir), "AWS_ENDPOINT_URL="+server.URL, "TABLE_NAME="+server.Table(t),
		"RELAY_KEY_HASH="+function.KeyHash(r.Key), "MAX_WAIT_SECONDS=25", "PUSH_RATE=1000000")
	r.listen("127.0.0.1:0")
	return r
}

// Restart kills the relay if it runs, and starts it on the same port and table.
func (r *DynamoRelay) Restart() {
	r.t.Helper()
	r.Kill()
	r.listen(strings.TrimPrefix(r.URL, "http://"))
}

func (r *DynamoRelay) listen(address string) {
	r.t.Helper()
	cmd := exec.Command(r.program, address)
	cmd.Env = r.env
	r.Process = harness.Start(r.t, cmd)
	r.URL = "http://" + r.FirstLine()
}
