package state_test

import (
	"os"
	"testing"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/pairtest"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

func TestNewsThatAPowerCutEmptiedHoldsUpNothing(t *testing.T) {
	pair := pairtest.New(t)
	for _, id := range []string{"lost", "whole"} {
		harness.Must(t, pair.Agent.QueueNews(id, message.RequestStatus{RequestID: id}))
	}
	harness.Must(t, os.Truncate(pair.Agent.Path("outbox", "lost.json"), 0))
	harness.Must(t, pair.Agent.Flush(harness.Context(t)))

	var status message.RequestStatus
	pair.Phone.Receive(&status)
	left, err := os.ReadDir(pair.Agent.Path("outbox"))
	if status.RequestID != "whole" || len(left) > 0 || err != nil {
		t.Errorf("sent %+v, and left %v (%v)", status, left, err)
	}
}
