package drift

import (
	"errors"
	"os"
	"testing"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// testdata/home-v1 was written by version 1, and never changes. Its keys were made for this test.
func TestProbesOfFormatVersion1OpenAndNewerOnesAreLeftAlone(t *testing.T) {
	home := state.Home(t.TempDir())
	harness.Must(t, os.CopyFS(string(home), os.DirFS("testdata/home-v1")))
	pairing, err := home.Pairing()
	harness.Must(t, err)
	q, refused := queue{pairing}, func(err error) { t.Error(err) }
	probes, err := q.pending(refused)
	if err != nil || len(probes) != 1 || probes[0].Directive.Title != "Ask before deleting files" || !q.finished(message.Probe{ProbeID: "finished"}) {
		t.Fatalf("%+v, %v", probes, err)
	}

	newer := q.path("pending", "newer")
	harness.Must(t, state.Write(newer, formatVersion+1, "something else"))
	if _, err := q.pending(refused); !errors.Is(err, state.ErrNewer) {
		t.Errorf("got %v", err)
	}
	_, err = os.Stat(newer)
	harness.Must(t, err)
}
