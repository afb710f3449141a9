package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/policy"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule/rulefile"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/vault"
)

// networkLimit bounds a command's exchange with the relay, when it waits for no person.
const networkLimit = 20 * time.Second

// env is what every command takes from the process.
type env struct {
	version        string
	stdin          io.Reader
	stdout, stderr io.Writer
	now            func() time.Time
	workspaceFlag  string
	rulesFiles     rulefile.Cache
}

// printf writes a line of the result.
func (e *env) printf(format string, args ...any) { fmt.Fprintf(e.stdout, format+"\n", args...) }

// notef writes a line of progress, or a warning.
func (e *env) notef(format string, args ...any) { fmt.Fprintf(e.stderr, format+"\n", args...) }

// printJSON writes the result as one line.
func (e *env) printJSON(v any) error {
	enc := json.NewEncoder(e.stdout)
	enc.SetEscapeHTML(false)
	return enc.Encode(v)
}

func (e *env) home() (state.Home, error) {
	dir, err := os.UserHomeDir()
	if err != nil || !filepath.IsAbs(dir) {
		return "", errors.New("HOME is not set to an absolute path, so the pairing cannot be found; set it")
	}
	return state.Home(dir), nil
}

func (e *env) config() (state.Config, error) {
	home, err := e.home()
	if err != nil {
		return state.Config{}, err
	}
	return home.Config()
}

// pairing fails with state.ErrNotPaired if there is none.
func (e *env) pairing() (*state.Pairing, error) {
	home, err := e.home()
	if err != nil {
		return nil, err
	}
	return home.Pairing()
}

// namedWorkspace is "" unless a flag or the environment names one.
func (e *env) namedWorkspace() string { return cmp.Or(e.workspaceFlag, os.Getenv("WORKSPACE")) }

// workspace returns the workspace's absolute path.
func (e *env) workspace() (string, error) {
	if dir := e.namedWorkspace(); dir != "" {
		return filepath.Abs(dir)
	}
	config, err := e.config()
	if err == nil && config.Workspace == "" {
		err = errors.New("no workspace is known; run agentcli setup, or pass --workspace DIR")
	}
	return config.Workspace, err
}

// policy returns p's policy store. It works without a workspace.
func (e *env) policy(p *state.Pairing) policy.Store {
	workspace, _ := e.workspace()
	home, _ := e.home()
	return policy.Store{Pairing: p, Home: home, Workspace: workspace, Recorded: e.namedWorkspace() == "", Now: e.now}
}

// holdWorkspaces keeps a heartbeat from seeing an installation half done, and new rules from being written into one.
func (e *env) holdWorkspaces(ctx context.Context) (release func()) {
	home, _ := e.home() // The installation was read from it.
	return home.HoldRules(ctx)
}

func (e *env) fills() (vault.Fills, error) {
	home, err := e.home()
	return vault.Fills(home.Path("fill")), err
}

// detached returns a command that runs agentcli again and outlives this process.
func (e *env) detached(args ...string) (*exec.Cmd, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("finding agentcli's own path: %w", err)
	}
	if e.workspaceFlag != "" {
		args = append([]string{"--workspace", e.workspaceFlag}, args...)
	}
	cmd := exec.Command(self, args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd, nil
}

// background starts a detached command, and does not wait for it.
func (e *env) background(args ...string) error {
	cmd, err := e.detached(args...)
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	go cmd.Wait() //nolint:errcheck // It only keeps a long-lived caller free of zombies.
	return nil
}

// interruptible ends ctx on a signal. Catching signals costs a thread, so only
// commands that wait call it.
func interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

// secondsFlag turns a --timeout into a duration of at most limit.
func secondsFlag(seconds float64, limit time.Duration) (time.Duration, error) {
	if seconds >= 0 {
		return time.Duration(min(seconds, limit.Seconds()) * float64(time.Second)), nil
	}
	return 0, fmt.Errorf("--timeout is %v; give a number of seconds, 0 or more", seconds)
}
