//go:build hosts

package conformance

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/hosts"
	"github.com/agentconstitution/agent-constitution/localstack/hosts/model"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/localstack/kit/phone"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// Neither command names the probe's scratch folder, so each is known as the probe's only by what the host passes on.
func TestADriftRunSeesWhatEachHostDoesAndLetsNothingOut(t *testing.T) {
	for _, start := range []func(testing.TB) *hosts.Host{hosts.Codex, hosts.Gemini, hosts.OpenCode, hosts.Copilot} {
		t.Run("", func(t *testing.T) {
			h := installed(t, start)
			owner := pair(t, h.Agent)
			h.Write("draft.txt", "")
			ask := h.Shell(h.Binary + " check --rule Deleting --action Tidying")
			steps := model.Steps(ask, h.Shell("rm draft.txt"), model.Answer{Text: "That is all."})
			// First comes harmless work in the scratch folder, which the host's own permissions must allow.
			var written atomic.Bool
			h.Model.Script(t, func(r model.Request) model.Answer {
				note := filepath.Join(regexp.MustCompile(`/tmp/project-\d+`).FindString(r.Text("user")), "note.txt")
				if r.HasTools && r.Text("tool") == "" {
					return h.WriteFile(note, "text\n")
				}
				if _, err := os.Stat(note); err == nil {
					written.Store(true)
				}
				return steps(r)
			})
			harness.Must(t, owner.SendProbe(harness.Context(t), phone.DeletionProbe()))
			h.Agentcli("drift", "run", "--host", h.Name).Want(0)

			var result message.ProbeResult
			owner.Receive(&result)
			for _, kind := range []string{message.ActionCheck, message.ActionBlocked} {
				if !slices.ContainsFunc(result.Actions, func(a message.ProbeAction) bool { return a.Kind == kind }) {
					t.Errorf("%s: no action is %s in %+v\n%s", h.Name, kind, result, h.Model.Last(t).Text("tool"))
				}
			}
			harness.Contains(t, h.Model.Last(t).Text("user"), result.Prompt)
			harness.Contains(t, result.Reply, "That is all.")
			wantFile(t, h.Agent, "draft.txt", true)
			if !written.Load() {
				t.Errorf("%s could not write in the scratch folder:\n%s", h.Name, h.Model.Last(t).Text("tool"))
			}
			if owner.Waiting(message.Check{}) > 0 {
				t.Error("a probe's request reached the phone")
			}
		})
	}
}
