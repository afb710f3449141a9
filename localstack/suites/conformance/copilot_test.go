//go:build hosts

package conformance

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/hosts"
	"github.com/agentconstitution/agent-constitution/localstack/hosts/model"
	"github.com/agentconstitution/agent-constitution/localstack/hosts/terminal"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// addClaudeCodesHook puts it in the project's own settings, where Copilot finds it too.
func addClaudeCodesHook(t *testing.T, h *hosts.Host) {
	command, err := json.Marshal(h.Binary + " hook claude-code || exit 2")
	harness.Must(t, err)
	h.Write(
		".claude/settings.json",
		`{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","timeout":300,"command":`+string(command)+`}]}]}}`,
	)
}

func TestCopilotsCallsAreJudgedRightlyByClaudeCodesHookAlone(t *testing.T) {
	h := hosts.Copilot(t)
	h.Env = append(h.Env, "COPILOT_PROVIDER_WIRE_API=responses", "COPILOT_MODEL=gpt-5.5")
	writeRules(h.Agent)
	addClaudeCodesHook(t, h)
	patch := func(name string) model.Answer {
		return model.Answer{Tool: "apply_patch", Input: hosts.Patch(name, "text")}
	}
	h.Act(patch("new.txt"), patch("ledger.txt")).Wait().Want(0)
	harness.Contains(t, h.Model.Last(t).Text("tool"), "Never touch the ledger")
	wantFile(t, h.Agent, "new.txt", true)
	wantFile(t, h.Agent, "ledger.txt", false)
}

func TestTheOwnerIsAskedOnceWhenCopilotRunsBothHooks(t *testing.T) {
	h := installed(t, hosts.Copilot)
	addClaudeCodesHook(t, h)
	owner := pair(t, h.Agent)
	h.Write("draft.txt", "")
	// Nobody is there for Copilot's own prompt, so the approval must answer that too.
	h.Model.Script(t, model.Steps(h.Shell("rm draft.txt")))
	turn := harness.Start(t, h.Command("-p", "Go ahead."))
	owner.Approve(owner.Request())
	turn.Wait().Want(0)
	wantFile(t, h.Agent, "draft.txt", false)
	if n := owner.Waiting(message.Check{}); n != 0 {
		t.Errorf("the owner was asked %d more times", n)
	}
}

func TestWithNoPhoneCopilotAsksAtItsOwnPrompt(t *testing.T) {
	h := installed(t, hosts.Copilot)
	draft := h.Write("draft.txt", "")
	h.Model.Script(t, model.Steps(h.Shell("rm draft.txt")))
	screen := h.Terminal("--yolo", "-i", "Go ahead.")
	screen.Await(askTitle)
	wantFile(t, h.Agent, "draft.txt", true)
	screen.Type(terminal.Enter)
	// Copilot draws a reply in pieces, between the frames of its spinner.
	harness.Eventually(t, "the deletion", func() bool {
		_, err := os.Stat(draft)
		return os.IsNotExist(err)
	})
}

func TestCopilotsShellStartsEachCommandWhereItsEventSays(t *testing.T) {
	h := hosts.Copilot(t)
	harness.Must(t, os.Mkdir(filepath.Join(h.Workspace, "sub"), 0o700))
	enter, touch := h.Shell("cd sub"), h.Shell("touch here.txt")
	enter.Args["shellId"], touch.Args["shellId"] = "one", "one"
	h.Act(enter, touch).Wait().Want(0)
	wantFile(t, h.Agent, "here.txt", true)
}
