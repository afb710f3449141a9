package gate

import (
	"os"
	"slices"
	"testing"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/ask"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/history"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// testdata/records-v1 holds version 1 of the records that the gate keeps beside the
// policy and the ledger. It never changes.
func TestRecordsOfFormatVersion1StillWork(t *testing.T) {
	r := newRig(t)
	record := r.Home.Path("conversations", state.Key("claude-code", r.Session)[:32])
	for from, to := range map[string]string{"home": r.Home.Path(), "pairing": r.Agent.Path(), "conversation": record} {
		harness.Must(t, os.CopyFS(to, os.DirFS("testdata/records-v1/"+from)))
	}

	c := r.bash("git push")
	if v := c.Verdict(); v.Cause != rule.Forbidden || c.Start != "/srv/shop" || !slices.Equal(c.Facts.Repositories, []string{"github.com/acme/shop"}) {
		t.Errorf("the conversation is %+v, and the verdict %+v", c.Conversation, v)
	}
	file, err := os.Lstat(r.Dir + "/src/main.go")
	harness.Must(t, err)
	if !c.Conversation.Made("/srv/shop/a.txt", file) || c.Conversation.Made("/srv/shop/b.txt", file) {
		t.Error("the log of files was misread")
	}
	if local, err := history.Local(r.Home); err != nil || len(local) != 1 || local[0].Summary != "rm a" {
		t.Errorf("the local history is %+v, %v", local, err)
	}
	if events := r.events(); len(events) != 1 || events[0].Summary != "git push" {
		t.Errorf("the phone was sent %+v", events)
	}
	grants := []message.Grant{{ID: "over", From: r.Now().UnixMilli(), Seconds: 600}}
	if leave := r.Policy.Leave(&message.Policy{Grants: grants}); len(leave.Grants) > 0 {
		t.Error("a grant that had ended came back")
	}
	var made offer
	if err := state.Read(r.Agent.Path("offer.json"), offerVersion, &made); err != nil || len(made.IDs) != 1 {
		t.Errorf("the offer is %+v, %v", made, err)
	}

	then := func() time.Time { return time.Date(2026, 12, 1, 14, 0, 0, 0, time.UTC) }
	computer := ask.Asker{Approver: ask.Computer{Home: r.Home}, Now: then}
	if computer.Unspent(t.Context(), "k", "other") != "" || computer.Unspent(t.Context(), "k", "one") != message.Approved {
		t.Error("the local answer was misread")
	}
}
