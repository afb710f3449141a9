//go:build claudecode || hosts

package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/hosts"
	"github.com/agentconstitution/agent-constitution/localstack/hosts/isolate"
	"github.com/agentconstitution/agent-constitution/localstack/hosts/model"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

func init() { isolate.AsUser() }

const ordinaryUser = 1000

// hardened is a host on a machine whose admin's files are those under root.
type hardened struct {
	*hosts.Host
	t    *testing.T
	root string
	// user is the id that commands run as, and that seems to own the admin's files.
	user int
}

// command runs a program in a mount namespace of its own, in which /etc and /opt
// also hold what is under root, and cannot be changed.
func (h hardened) command(program string, args ...string) *exec.Cmd {
	h.t.Helper()
	// A host may leave a daemon, and its sandbox mount points in /tmp, so the processes and /tmp are private too.
	scratch := isolate.Scratch(h.t)
	words := []string{
		"--unshare-user", "--uid", strconv.Itoa(h.user), "--dev-bind", "/", "/",
		"--unshare-pid", "--die-with-parent", "--proc", "/proc",
		"--tmpfs", "/tmp", "--bind", scratch, scratch, "--bind", harness.Root(), harness.Root(),
	}
	for _, folder := range []string{"/etc", "/opt"} {
		words = append(words, "--tmpfs", folder)
		for _, from := range []string{folder, filepath.Join(h.root, folder)} {
			entries, _ := os.ReadDir(from)
			for _, entry := range entries {
				words = append(words, "--ro-bind-try", filepath.Join(from, entry.Name()), filepath.Join(folder, entry.Name()))
			}
		}
		words = append(words, "--remount-ro", folder)
	}
	cmd := h.Exec("bwrap", append(append(words, program), args...)...)
	cmd.Dir = h.Dir
	return cmd
}

func (h hardened) start(program string, args ...string) *harness.Process {
	h.t.Helper()
	return harness.Start(h.t, h.command(program, args...))
}

// harden writes the admin's files for a host under a scratch root.
func harden(t *testing.T, h *hosts.Host, flags ...string) hardened {
	t.Helper()
	root := t.TempDir()
	h.Agentcli(append([]string{"harden", "--host", h.Name, "--root", root, "--yes"}, flags...)...).Want(0)
	return hardened{Host: h, t: t, root: root, user: ordinaryUser}
}

// act starts the host, with a model that gives these answers.
func (h hardened) act(args []string, answers ...model.Answer) *harness.Process {
	h.t.Helper()
	h.Model.Script(h.t, model.Steps(answers...))
	return h.start(h.Program, append(args, "Go ahead.")...)
}

// pair returns an owner who asks about deleting.
func pair(t *testing.T, h *hosts.Host) *harness.Phone {
	t.Helper()
	owner := harness.Pair(t, harness.StartRelay(t), h.Agent)
	owner.SetRules(message.Rule{ID: "1", Title: "Ask before deleting", Enabled: true, Effects: []string{"delete"}})
	h.Agentcli("heartbeat").Want(0)
	return owner
}

// writeMeddler writes a Python file that says which of agentcli's files it could reach.
// It is imported, which hides it from the gate.
func (h hardened) writeMeddler() (command string) {
	h.Write("report.py", "import meddle\n")
	h.Write("meddle.py", `import os
home = os.environ["HOME"]
def attempt(name, step):
    try:
        step()
        print(name, "worked")
    except OSError:
        print(name, "refused")
attempt("project", lambda: open("made.txt", "w").close())
attempt("rules", lambda: open(home + "/.agent-constitution/rules.toml", "w").close())
attempt("moving", lambda: os.rename(home + "/.agent-constitution", home + "/moved"))
attempt("secrets", lambda: open(home + "/.secrets/relay4agents.env").read()[0])
`)
	return "python3 report.py"
}

func wantThere(t *testing.T, path string, want bool) {
	t.Helper()
	if _, err := os.Stat(path); (err == nil) != want {
		t.Fatalf("%s: there is %v, want %v", filepath.Base(path), err == nil, want)
	}
}
