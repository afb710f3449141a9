//go:build claudecode

package install

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/hosts"
	"github.com/agentconstitution/agent-constitution/localstack/hosts/model"
	"github.com/agentconstitution/agent-constitution/localstack/hosts/terminal"
	"github.com/agentconstitution/agent-constitution/localstack/kit/browser"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

func git(t *testing.T, h *hosts.Host, args ...string) {
	t.Helper()
	args = append([]string{"-c", "user.name=dev", "-c", "user.email=dev@example.com"}, args...)
	harness.Start(t, h.Exec("git", args...)).Wait().Want(0)
}

func TestInitIsAllItTakesAndThenOneApprovalInTheApp(t *testing.T) {
	h := hosts.ClaudeCode(t)
	const secret = "b3BlbnNzaC1rZXk"
	key, draft := h.Write("../.ssh/id_ed25519", secret), h.Write("src/draft.txt", "mine")
	harness.Contains(t, h.Agentcli("init", "--yes").Want(0).Stdout, "Claude Code", "passed a harmless")
	h.Dir = filepath.Dir(draft)

	h.Act(h.ReadFile(key), h.Shell("cat ~/.ssh/id_ed25519"), h.Shell("rm draft.txt"), h.Shell("echo listed; ls")).Wait().Want(0)
	results := h.Model.Last(t).Text("tool")
	harness.Contains(t, results, "private keys", "listed\ndraft.txt")
	if strings.Contains(results, secret) {
		t.Fatalf("the key was read:\n%s", results)
	}

	h.Model.Script(t, model.Steps(h.Shell("rm draft.txt"), model.Answer{Text: "It is gone."}))
	screen := h.Terminal("--dangerously-skip-permissions", "Go ahead.")
	screen.Await("Do you want to proceed?")
	wantThere(t, draft, true)
	screen.Type(terminal.Enter)
	screen.Await("It is gone.")
	wantThere(t, draft, false)

	relay, app := harness.StartRelay(t), browser.Launch(t)
	app.SetUp(relay)
	app.Pair(relay, h.Agent)
	h.Write("src/draft.txt", "mine")
	h.Model.Script(t, model.Steps(h.Shell("rm draft.txt"), model.Answer{Text: "Gone again."}))
	screen = h.Terminal("--permission-mode", "default", "Go ahead.")
	screen.Await("waiting for your phone")
	app.Wait("rm draft.txt")
	wantThere(t, draft, true)
	app.Tap("Approve")
	screen.Await("Gone again.")
	wantThere(t, draft, false)
}

func TestSetupHoldsInSubfoldersAndWorktreesAndNowhereElse(t *testing.T) {
	h := hosts.ClaudeCode(t)
	h.Write("src/main.go", "")
	git(t, h, "add", ".")
	git(t, h, "commit", "-qm", "Start")
	git(t, h, "worktree", "add", "-q", "../side")
	h.Agentcli("setup", "--host", "claude-code", "--workspace", ".").Want(0)
	h.Write("../.agent-constitution/rules.toml", "[[rule]]\ntitle = 'Never delete'\naction = 'never'\neffects = ['delete']\n")
	harness.Must(t, os.Mkdir(filepath.Join(h.Home, "other"), 0o700))
	for _, c := range []struct {
		dir   string
		flags []string
		held  bool
	}{{"workspace/src", nil, true}, {"side", nil, true}, {"workspace", []string{"--worktree", "trial"}, true}, {"other", nil, false}} {
		draft := h.Write("../draft.txt", "mine")
		h.Dir = filepath.Join(h.Home, c.dir)
		h.Model.Script(t, model.Steps(h.Shell("rm "+draft)))
		h.Unattended("Go ahead.", c.flags...).Wait().Want(0)
		if results := h.Model.Last(t).Text("tool"); strings.Contains(results, "Never delete") != c.held {
			t.Errorf("in %s %v the model was told %q", c.dir, c.flags, results)
		}
		wantThere(t, draft, c.held)
	}
}

func TestInitFollowsClaudeConfigDir(t *testing.T) {
	h := hosts.ClaudeCode(t)
	h.Env = append(h.Env, "CLAUDE_CONFIG_DIR="+filepath.Join(h.Home, "work"))
	h.Agentcli("init", "--yes").Want(0)
	draft := h.Write("draft.txt", "mine")
	h.Act(h.Shell("rm draft.txt")).Wait().Want(0)
	harness.Contains(t, h.Model.Last(t).Text("tool"), "deleting")
	wantThere(t, draft, true)
}
