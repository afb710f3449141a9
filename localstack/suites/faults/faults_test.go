package faults

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

func onEmbeddedStore(t *testing.T, approvals int, limit time.Duration) plan {
	relay := harness.StartRelay(t)
	return plan{approvals: approvals, limit: limit, relay: relay, restart: relay.Restart}
}

func (p plan) mustHold(t *testing.T) {
	for _, violation := range p.execute(t) {
		t.Error(violation)
	}
}

func TestTheInvariantsHoldUnderFaults(t *testing.T) {
	onEmbeddedStore(t, 100, 5*time.Minute).mustHold(t)
}

func TestTheRunNoticesWhenSpendOnceIsBroken(t *testing.T) {
	const removal = `state.Remove(t.base + recordSuffix)`
	dir, ledger := t.TempDir(), filepath.Join(harness.Root(), "agentcli/internal/ask/ledger.go")
	source, err := os.ReadFile(ledger)
	harness.Must(t, err)
	harness.Contains(t, string(source), removal)
	overlay, err := json.Marshal(map[string]any{"Replace": map[string]string{ledger: dir + "/ledger.go"}})
	harness.Must(t, err)
	harness.Must(t, os.WriteFile(dir+"/ledger.go", []byte(strings.Replace(string(source), removal, "error(nil)", 1)), 0o600))
	harness.Must(t, os.WriteFile(dir+"/overlay.json", overlay, 0o600))

	p := onEmbeddedStore(t, 40, 5*time.Minute)
	p.agentcli = dir + "/agentcli"
	build := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-overlay", dir+"/overlay.json", "-o", p.agentcli, "../../../agentcli")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	harness.Start(t, build).Wait().Want(0)

	if found := p.execute(t); !slices.ContainsFunc(found, func(v string) bool { return strings.Contains(v, "spent twice") }) {
		t.Fatalf("the run found only %q", found)
	}
}
