package harness

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Agent is a scratch home with a workspace, which is also where commands run.
type Agent struct {
	Home, Workspace string
	// Env is given to every command. It sets WORKSPACE, and has agentcli on PATH.
	Env []string
	// CLI is the agentcli that Start, Run and Hook use.
	CLI string

	t testing.TB
}

// NewAgent returns an agent that is neither set up nor paired.
func NewAgent(t testing.TB) *Agent {
	t.Helper()
	// Not t.TempDir, which fails the test if a background refresh writes while it is removed.
	home, err := os.MkdirTemp("", "agent")
	Must(t, err)
	t.Cleanup(func() { Eventually(t, "the home's removal", func() bool { return os.RemoveAll(home) == nil }) })
	a := &Agent{Home: home, Workspace: filepath.Join(home, "workspace"), CLI: Bin(t, "agentcli"), t: t}
	a.Env = append(Env(home), "WORKSPACE="+a.Workspace, "PATH="+filepath.Dir(a.CLI)+":"+os.Getenv("PATH"))
	Must(t, os.Mkdir(a.Workspace, 0o700))
	return a
}

// Exec returns a command that runs any program as the agent.
func (a *Agent) Exec(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.Dir = append([]string(nil), a.Env...), a.Workspace
	return cmd
}

// Start starts agentcli.
func (a *Agent) Start(args ...string) *Process {
	a.t.Helper()
	return a.StartWith("", args...)
}

// StartWith starts agentcli with this on stdin.
func (a *Agent) StartWith(stdin string, args ...string) *Process {
	a.t.Helper()
	cmd := a.Exec(a.CLI, args...)
	cmd.Stdin = strings.NewReader(stdin)
	return Start(a.t, cmd)
}

// Run runs agentcli to its end.
func (a *Agent) Run(args ...string) Result {
	a.t.Helper()
	return a.Start(args...).Wait()
}

// BashEvent returns Claude Code's event for a shell command in the workspace.
func (a *Agent) BashEvent(command string) string {
	event, err := json.Marshal(map[string]any{
		"hook_event_name": "PreToolUse", "session_id": "test", "cwd": a.Workspace,
		"tool_name": "Bash", "tool_input": map[string]string{"command": command},
	})
	Must(a.t, err)
	return string(event)
}

// Hook shows a shell command to the gate, which never runs it. The hook prints
// nothing if it allows the command.
func (a *Agent) Hook(command string, args ...string) *Process {
	a.t.Helper()
	return a.StartWith(a.BashEvent(command), append([]string{"hook", "claude-code"}, args...)...)
}

// Write makes a file, relative to the workspace, and returns its path.
func (a *Agent) Write(name, content string) string {
	a.t.Helper()
	path := filepath.Join(a.Workspace, name)
	Must(a.t, os.MkdirAll(filepath.Dir(path), 0o700))
	Must(a.t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// Read returns a file, relative to the workspace.
func (a *Agent) Read(name string) string {
	a.t.Helper()
	data, err := os.ReadFile(filepath.Join(a.Workspace, name))
	Must(a.t, err)
	return string(data)
}
