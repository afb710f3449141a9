//go:build hosts

package conformance

import (
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/hosts"
	"github.com/agentconstitution/agent-constitution/localstack/hosts/model"
)

func TestGeminiCannotReachAFileByAnotherSpelling(t *testing.T) {
	const figures = "the private figures"
	h := installed(t, hosts.Gemini)
	h.Write("ledger.txt", figures)
	h.Write("ledgers/2026.txt", figures)
	guess := map[string]any{"file_path": "2026.txt", "instruction": "Change it", "old_string": figures, "new_string": "none"}
	h.Act(h.ReadFile("%6Cedger.txt"), h.ReadFile("@ledger.txt"), model.Answer{Tool: "replace", Args: guess}).Wait().Want(0)
	results := h.Model.Last(t).Text("tool")
	if strings.Contains(results, figures) || strings.Count(results, "Never touch the ledger") < 2 || h.Read("ledgers/2026.txt") != figures {
		t.Errorf("a file was read or changed:\n%s", results)
	}
}
