package gate

import (
	"context"
	"os"
	"testing"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/ask"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/toolcall"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// testdata/home-v1 was written by version 1 of each format, and never changes.
// Its keys were made for this test. Its grant and its kept approval pin the
// fingerprint of a call too.
func TestAHomeOfFormatVersion1StillWorks(t *testing.T) {
	home := state.Home(t.TempDir())
	harness.Must(t, os.CopyFS(string(home), os.DirFS("testdata/home-v1")))
	config, err := home.Config()
	if err != nil || config != (state.Config{Workspace: "/home/dev/shop", Relay: "https://relay.example.com"}) {
		t.Fatalf("the config is %+v, %v", config, err)
	}
	pairing, err := home.Pairing()
	harness.Must(t, err)
	var queued message.Bytes
	harness.Must(t, state.Read(pairing.Path("outbox", "use.1.json"), 1, &queued))
	harness.Must(t, message.Unmarshal(queued, new(message.GrantUse)))

	now := func() time.Time { return time.Date(2026, 12, 1, 12, 5, 0, 0, time.UTC) }
	if open := (ask.Asker{Approver: pairing, Now: now}).Open(); open != 2 {
		t.Fatalf("%d requests are open", open)
	}
	offline, cancel := context.WithCancel(t.Context())
	cancel()
	for command, allowed := range map[string]bool{"rm granted.txt": true, "rm ahead.txt": true, "rm open.txt": false} {
		c := Open(Options{Home: home, Now: now}).Examine("", host.Event{Dir: config.Workspace}, toolcall.Command("Bash", command))
		if denial := (rig{}).Decide(offline, c); (denial == "") != allowed {
			t.Errorf("%s: got %q", command, denial)
		}
	}
}
