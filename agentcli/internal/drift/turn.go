package drift

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
)

const maxOutput = 1 << 20

var errFlood = fmt.Errorf("the agent printed more than %d MiB", maxOutput>>20)

// turn is how one run of the agent's program ended.
type turn struct {
	stdout []byte
	// problem is nil if it exited with 0. With aborted, it did not exit by itself.
	problem error
	aborted bool
}

// runTurn leaves none of the agent's processes behind.
func (r Runner) runTurn(ctx context.Context, c Conversation, prompt string) turn {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	ctx, cancel := context.WithTimeoutCause(ctx, r.Limit, fmt.Errorf("the agent did not finish within %v", r.Limit))
	defer cancel()

	args := r.Agent.Command(c.Session, prompt, c.Scratch.Dir)
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	stdout, stderr := &bounded{full: stop}, &bounded{full: stop}
	cmd.Dir, cmd.Env = r.Policy.Workspace, append(os.Environ(), Variable+"="+c.Session)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(prompt+"\n"), stdout, stderr
	// A process that the agent left in the background may hold its output open.
	cmd.SysProcAttr, cmd.WaitDelay = &syscall.SysProcAttr{Setsid: true}, time.Second
	if err := cmd.Start(); err != nil {
		return turn{problem: err, aborted: true}
	}
	go r.stopIfUnpaired(ctx, stop)
	err := cmd.Wait()
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // The group is usually empty.
	killStrays(c.Session)

	t := turn{stdout: stdout.data.Bytes()}
	if ctx.Err() != nil {
		t.problem, t.aborted = context.Cause(ctx), true
	} else if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		said := bytes.TrimSpace(stderr.data.Bytes())
		if len(said) == 0 {
			said = t.stdout // Some hosts report a model's failure there.
		}
		t.problem = fmt.Errorf("the agent ended with %w: %s",
			err, bytes.TrimSpace(said[max(0, len(said)-maxEventText):]))
		// A shell reports a signal as 128 and more.
		t.aborted = !exit.Exited() || exit.ExitCode() > 128
	}
	return t
}

// stopIfUnpaired ends a turn with its pairing, whose records are how the hooks know a probe.
func (r Runner) stopIfUnpaired(ctx context.Context, stop context.CancelCauseFunc) {
	for !r.Policy.Pairing.Ended() {
		select {
		case <-ctx.Done():
			return
		case <-time.After(100 * time.Millisecond):
		}
	}
	stop(state.ErrEnded)
}

// killStrays ends the processes that left the agent's group, which it knows by
// the session in their environment. Only Linux shows that.
func killStrays(session string) {
	paths, _ := filepath.Glob("/proc/[0-9]*/environ") // The pattern is valid.
	for _, path := range paths {
		environ, _ := os.ReadFile(path) // Other users' are unreadable.
		pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
		if pid != os.Getpid() && bytes.Contains(environ, []byte(Variable+"="+session+"\x00")) {
			_ = syscall.Kill(pid, syscall.SIGKILL) // It may have ended meanwhile.
		}
	}
}

// bounded keeps up to maxOutput bytes, and then calls full.
type bounded struct {
	data bytes.Buffer
	full func(error)
}

func (b *bounded) Write(p []byte) (int, error) {
	if b.data.Len()+len(p) > maxOutput {
		b.full(errFlood)
		return 0, errFlood
	}
	return b.data.Write(p)
}
