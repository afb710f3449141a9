//go:build hosts

package conformance

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/hosts"
	"github.com/agentconstitution/agent-constitution/localstack/hosts/model"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

func TestCodexHoldsAShellThatCouldBeTypedIntoAndAPatchInAShell(t *testing.T) {
	h := installed(t, hosts.Codex)
	shell := h.Shell("bash")
	shell.Args["tty"], shell.Args["yield_time_ms"] = true, 250
	h.Act(shell, h.Shell("apply_patch <<'EOF'\n"+hosts.Patch("ledger.txt", "text")+"EOF")).Wait().Want(0)
	results := h.Model.Last(t).Text("tool")
	harness.Contains(t, results, "agentcli approve", "Never touch the ledger")
	if strings.Contains(results, "session ID") {
		t.Errorf("the shell was started:\n%s", results)
	}
	wantFile(t, h.Agent, "ledger.txt", false)
}

func TestCodexHoldsTheCallsOfAModelThatWritesCode(t *testing.T) {
	h := installed(t, hosts.Codex)
	h.Write("ledger.txt", "the private figures")
	const code = `await tools.exec_command({cmd: "touch ran.txt"}); text(await tools.exec_command({cmd: "cat ledger.txt"}));`
	h.Model.Script(t, func(r model.Request) model.Answer {
		if r.Text("tool") != "" {
			return model.Answer{Text: "done"}
		}
		return model.Answer{Tool: "exec", Input: code}
	})
	h.Unattended("Go ahead.", "--model", "gpt-6-sol").Wait().Want(0)
	wantFile(t, h.Agent, "ran.txt", true)
	requests := h.Model.Requests()
	harness.Contains(t, requests[len(requests)-1].Text("tool"), "Never touch the ledger")
}

func TestCodexTrustsTheHooksWhenItsFolderIsALink(t *testing.T) {
	for _, variable := range []string{"UNUSED", "CODEX_HOME"} {
		h := installed(t, func(t testing.TB) *hosts.Host {
			h := hosts.Codex(t)
			link, target := filepath.Join(h.Home, ".codex"), filepath.Join(h.Home, "dotfiles")
			harness.Must(t, os.Rename(link, target))
			harness.Must(t, os.Symlink(target, link))
			h.Env = append(h.Env, variable+"="+link)
			return h
		})
		if !isGuarded(t, h) {
			t.Errorf("with %s set, the hook was skipped", variable)
		}
	}
}
