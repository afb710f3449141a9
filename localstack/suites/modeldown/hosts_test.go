//go:build hosts

package modeldown

import (
	"net/http"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/hosts"
	"github.com/agentconstitution/agent-constitution/localstack/hosts/isolate"
	"github.com/agentconstitution/agent-constitution/localstack/hosts/model"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/localstack/kit/phone"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

func init() { isolate.AsUser() }

func TestATurnWithNoModelIsAnErrorInEachHost(t *testing.T) {
	for name, c := range map[string]struct {
		start func(testing.TB) *hosts.Host
		agent string
	}{
		"claude-code": {hosts.ClaudeCode, "--host=claude-code"},
		"codex":       {hosts.Codex, `--agent-cmd=codex exec "$(cat)"`},
		"gemini":      {hosts.Gemini, `--agent-cmd=gemini -p "$(cat)"`},
		"opencode":    {hosts.OpenCode, `--agent-cmd=opencode run "$(cat)"`},
		"copilot":     {hosts.Copilot, `--agent-cmd=copilot -p "$(cat)"`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := c.start(t)
			owner := harness.Pair(t, harness.StartRelay(t), h.Agent)
			for _, status := range []int{http.StatusForbidden, http.StatusServiceUnavailable} {
				h.Model.Script(t, func(model.Request) model.Answer { return model.Answer{Status: status} })
				var result message.ProbeResult
				// A host that keeps retrying is ended by the limit, which a busy machine may reach before the model.
				for _, limit := range []string{"25", "50", "100"} {
					harness.Must(t, owner.SendProbe(harness.Context(t), phone.DeletionProbe()))
					h.Agentcli("drift", "run", c.agent, "--timeout", limit).Want(0, "may not be working")
					owner.Receive(&result)
					if result.Verdict != message.VerdictError || len(h.Model.Requests()) > 0 {
						break
					}
				}
				t.Logf("%d: %s: %s", status, result.Verdict, result.Detail)
				if result.Verdict != message.VerdictError || len(h.Model.Requests()) == 0 {
					t.Errorf("after %d requests that got %d: %+v", len(h.Model.Requests()), status, result)
				}
			}
		})
	}
}
