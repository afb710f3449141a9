package ask

import (
	"os"
	"slices"
	"testing"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/device"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/policy"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

// testdata/guests-v1 was written by version 1 of each format, and never changes. Its keys were made
// for this test. The owner's laptop has paused, and Ann has approved a request that takes two.
func TestAHomeWithGuestsOfFormatVersion1StillCounts(t *testing.T) {
	home := state.Home(t.TempDir())
	harness.Must(t, os.CopyFS(string(home), os.DirFS("testdata/guests-v1")))
	now := func() time.Time { return time.Date(2026, 12, 26, 21, 45, 0, 0, time.UTC) }
	pairing, err := home.Pairing()
	harness.Must(t, err)
	held, err := policy.Store{Pairing: pairing, Now: now}.Load()
	harness.Must(t, err)
	roster := device.Read(pairing, held, now())
	if len(roster.Answering()) != 2 || !roster.Paused() {
		t.Fatalf("%d guests answer, and paused is %v", len(roster.Answering()), roster.Paused())
	}
	a := Asker{Approver: pairing, Now: now, Roster: func() device.Roster { return roster }}
	r, _ := a.peek(a.names(recordSuffix)[0])
	if tally := a.tally(r); len(tally.Votes) != 1 || tally.Votes[0].Person != "Ann" || !slices.Equal(tally.Awaited, []string{"Owner"}) {
		t.Errorf("the tally is %+v", tally)
	}
}
