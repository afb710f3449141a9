//go:build hosts

package conformance

import (
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/hosts"
	"github.com/agentconstitution/agent-constitution/localstack/hosts/model"
	"github.com/agentconstitution/agent-constitution/localstack/hosts/terminal"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

func TestStoppingOpenCodesTurnWithdrawsTheRequest(t *testing.T) {
	h := installed(t, hosts.OpenCode)
	owner := pair(t, h.Agent)
	h.Write("draft.txt", "")
	h.Model.Script(t, model.Steps(h.Shell("rm draft.txt")))
	screen := h.Terminal("--prompt", "Go ahead.")
	request := owner.Request()
	screen.Type(terminal.Escape)
	screen.Await("again")
	screen.Type(terminal.Escape)
	var status message.RequestStatus
	for status.State != message.StateWithdrawn {
		owner.Receive(&status)
	}
	harness.Contains(t, status.RequestID, request.RequestID)
	wantFile(t, h.Agent, "draft.txt", true)
}
