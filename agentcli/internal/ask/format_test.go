package ask

import (
	"errors"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/device"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/pairtest"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/policy"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/shared/message"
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

// testdata/announced-v1.json is a request of format version 1, during which the owner spoke of policy 7.
func TestAPolicyThatFormatVersion1NotedStillHoldsBackAnApproval(t *testing.T) {
	var r record
	harness.Must(t, state.Read("testdata/announced-v1.json", ledgerVersion, &r))
	pairing := pairtest.New(t).Agent
	approval := Answer{Response: message.Response{Decision: message.Approved}}
	for held, want := range map[int64]error{6: errBehind, 7: nil} {
		a := Asker{Approver: pairing, Now: func() time.Time { return r.CreatedAt }, Policy: func() int64 { return held }}
		ticket, err := a.create("key", r)
		harness.Must(t, err)
		out, err := a.settle(ticket, Request{}, approval)
		ticket.close()
		if !errors.Is(err, want) || (out.Status == Approved) != (want == nil) {
			t.Errorf("with policy %d: %+v, %v", held, out, err)
		}
	}
}
