// Package hosts runs the real, pinned coding hosts from .tools/ in tests. Each test
// gets a scratch home and a scripted model of its own, so tests may run in parallel.
// Nothing of Agent Constitution is set up: the test does that. Call isolate.AsUser from
// an init function first. It makes no promise of stability.
package hosts

import (
	"encoding/json"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/hosts/isolate"
	"github.com/agentconstitution/agent-constitution/localstack/hosts/model"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

// Host is one host, ready to start in a git project.
type Host struct {
	// Agent is the home and the project. Its PATH has this host and no other.
	*harness.Agent
	// Name is what agentcli calls the host.
	Name  string
	Model *model.Model
	// Binary is a copy of agentcli that is this test's own.
	Binary string
	// Program is the host's full path.
	Program string
	// Dir is where the host starts: the project, unless a test changes it.
	Dir string
	// Resume are the flags with which Unattended goes on with the last conversation, where a test needs that.
	Resume []string
	Tools

	t        testing.TB
	modelURL string
	// unattended are the arguments before a prompt, for a headless run that skips the host's own prompts.
	unattended []string
}

// Tools makes the model's calls in a host's own terms. Paths are absolute.
type Tools struct {
	Shell     func(command string) model.Answer
	ReadFile  func(path string) model.Answer
	WriteFile func(path, content string) model.Answer
	Subagent  func(prompt string) model.Answer
	// SendMail calls the MCP server that AddMailServer adds.
	SendMail func(to string) model.Answer
	// AddMailServer adds an MCP server, mail, to the host's settings: the project's MailServer.
	AddMailServer func()
}

type object = map[string]any

func call(tool string, args object) model.Answer { return model.Answer{Tool: tool, Args: args} }

// newHost finds a program by a pattern under its node_modules, and puts it on PATH as command.
func newHost(t testing.TB, name, command, pattern string) *Host {
	t.Helper()
	scratch := isolate.Scratch(t)
	found, _ := filepath.Glob(filepath.Join(harness.Root(), ".tools", name, "node_modules", pattern))
	if len(found) == 0 {
		t.Fatalf("%s is not installed; run localstack/tools.sh %s", name, name)
	}
	h := &Host{Agent: harness.NewAgent(t), Name: name, Model: new(model.Model), Program: found[0], t: t}
	h.Dir = h.Workspace
	server := httptest.NewServer(h.Model)
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	h.modelURL = server.URL

	bin := filepath.Join(h.Home, "bin")
	h.Binary = filepath.Join(bin, "agentcli")
	h.Env = []string{
		"HOME=" + h.Home, "PATH=" + bin + ":" + systemPrograms(t), "TMPDIR=" + scratch, "SHELL=/bin/bash",
		"LANG=C.UTF-8",
	}
	harness.Must(t, os.Mkdir(bin, 0o700))
	harness.Must(t, os.Symlink(h.Program, filepath.Join(bin, command)))
	harness.Must(t, os.Symlink(harness.Tool(t, "node", "node"), filepath.Join(bin, "node")))
	harness.Start(t, h.Exec("cp", harness.Bin(t, "agentcli"), h.Binary)).Wait().Want(0)
	harness.Start(t, h.Exec("git", "init", "-q", "-b", "main")).Wait().Want(0)
	return h
}

var linkSystemPrograms sync.Once

// systemPrograms returns a folder with the system's programs, less any host that is installed there.
func systemPrograms(t testing.TB) string {
	folder := filepath.Join(isolate.Scratch(t), "system")
	linkSystemPrograms.Do(func() {
		left := []string{
			"claude", "codex", "gemini", "opencode", "copilot", "cursor", "cursor-agent", "agent",
			"openclaw", "agentcli",
		}
		programs, _ := filepath.Glob("/usr/bin/*")
		harness.Must(t, os.Mkdir(folder, 0o755))
		for _, program := range programs {
			if name := filepath.Base(program); !slices.Contains(left, name) {
				harness.Must(t, os.Symlink(program, filepath.Join(folder, name)))
			}
		}
	})
	return folder
}

// Agentcli runs Binary in Dir to its end, so that hooks that it installs name that copy.
func (h *Host) Agentcli(args ...string) harness.Result {
	h.t.Helper()
	cmd := h.Exec(h.Binary, args...)
	cmd.Dir = h.Dir
	return harness.Start(h.t, cmd).Wait()
}

// Command returns a command of the host's own, for harness.Start or terminal.Start.
func (h *Host) Command(args ...string) *exec.Cmd {
	cmd := h.Exec(h.Program, args...)
	cmd.Dir = h.Dir
	isolate.Unprivileged(cmd)
	return cmd
}

// Unattended starts one headless turn with the host's own prompts skipped. The model
// answers by its Script. Flags go before the prompt.
func (h *Host) Unattended(prompt string, flags ...string) *harness.Process {
	h.t.Helper()
	last := len(h.unattended) - 1
	args := slices.Concat(h.unattended[:last], flags, h.unattended[last:], []string{prompt})
	return harness.Start(h.t, h.Command(args...))
}

// Act starts an Unattended turn in which the model gives these answers. Once it has
// ended, Model.Last holds their results.
func (h *Host) Act(answers ...model.Answer) *harness.Process {
	h.t.Helper()
	h.Model.Script(h.t, model.Steps(answers...))
	return h.Unattended("Go ahead.")
}

// Set adds keys to a JSON file, relative to the home, making it if need be.
func (h *Host) Set(name string, keys map[string]any) {
	h.t.Helper()
	name = filepath.Join("..", name)
	settings := object{}
	if data, err := os.ReadFile(filepath.Join(h.Workspace, name)); err == nil {
		harness.Must(h.t, json.Unmarshal(data, &settings))
	}
	for key, value := range keys {
		settings[key] = value
	}
	data, err := json.MarshalIndent(settings, "", "  ")
	harness.Must(h.t, err)
	h.Write(name, string(data)+"\n")
}

// MailServer returns the command line of a stdio MCP server with one tool, send_mail,
// which adds each recipient to sent.txt in a folder.
func MailServer(t testing.TB, folder string) []string {
	script := filepath.Join(harness.Root(), "localstack", "hosts", "testdata", "mail.mjs")
	return []string{harness.Tool(t, "node", "node"), script, filepath.Join(folder, "sent.txt")}
}
