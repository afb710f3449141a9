//go:build claudecode

package hosts

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/hosts/isolate"
	"github.com/agentconstitution/agent-constitution/localstack/hosts/model"
	"github.com/agentconstitution/agent-constitution/localstack/hosts/terminal"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

func init() { isolate.AsUser() }

func TestClaudeCodeRunsAScriptHeadless(t *testing.T) {
	h := ClaudeCode(t)
	h.Act(h.Shell("echo uid=$(id -u)")).Wait().Want(0, "done")
	harness.Contains(t, h.Model.Last(t).Text("tool"), "uid=65534")
}

func TestClaudeCodeAsksAtATerminal(t *testing.T) {
	h := ClaudeCode(t)
	draft := h.Write("draft.txt", "")
	h.Model.Script(t, model.Steps(h.Shell("rm draft.txt"), model.Answer{Text: "It is gone."}))
	screen := h.Terminal("--permission-mode", "default", "Go ahead.")
	screen.Await("Do you want to proceed?")
	screen.Type(terminal.Enter)
	screen.Await("It is gone.")
	if _, err := os.Stat(draft); err == nil {
		t.Errorf("%s is still there", filepath.Base(draft))
	}
}
