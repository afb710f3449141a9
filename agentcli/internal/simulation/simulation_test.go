package simulation

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

// simulate runs a world on each core, until they have spent that many approvals between them.
func simulate(t *testing.T, approvals int) {
	const worlds = 2
	seed, _ := strconv.ParseUint(cmp.Or(os.Getenv("FAULT_SEED"), "1"), 10, 64)
	network, real := relays{}, http.DefaultTransport
	http.DefaultTransport = network
	t.Cleanup(func() { http.DefaultTransport = real })
	for i := range uint64(worlds) {
		address := fmt.Sprint("localhost:", i+1)
		network[address] = new(relay)
		t.Run(fmt.Sprint("seed ", seed+i), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			synctest.Test(t, func(t *testing.T) {
				w := newWorld(t, seed+i, address, network[address], dir)
				for w.spent < approvals/worlds {
					if w.step(); w.calls > 100+10*w.spent {
						t.Fatalf("only %d approvals were used in %d calls", w.spent, w.calls)
					}
				}
				t.Logf("%d approvals in %d calls, with %d faults and %d policies", w.spent, w.calls, w.relay.faults, w.latest.Version)
			})
		})
	}
}

func TestEveryCallThatRunsHadItsOwnApproval(t *testing.T) { simulate(t, 3000) }

func TestTheSimulationNoticesAPlantedBug(t *testing.T) {
	for want, bug := range map[string][3]string{
		"without an unspent approval": {"ask/ledger.go", `state.Remove(t.base + recordSuffix)`, "error(nil)"},
		"ran under":                   {"gate/decide.go", "return whyNeedless(latest)", `return ""`},
	} {
		dir, file := t.TempDir(), filepath.Join(harness.Root(), "agentcli/internal", bug[0])
		source, err := os.ReadFile(file)
		harness.Must(t, err)
		harness.Contains(t, string(source), bug[1])
		overlay, err := json.Marshal(map[string]any{"Replace": map[string]string{file: dir + "/bug.go"}})
		harness.Must(t, errors.Join(err, os.WriteFile(dir+"/overlay.json", overlay, 0o600),
			os.WriteFile(dir+"/bug.go", []byte(strings.Replace(string(source), bug[1], bug[2], 1)), 0o600)))
		cmd := exec.Command("go", "test", "-trimpath", "-count=1", "-vet=off", "-overlay", dir+"/overlay.json", "-run", "ItsOwnApproval")
		harness.Start(t, cmd).Wait().Want(1, want)
	}
}
