package harness

import (
	"bytes"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"
)

// Process is a running program.
type Process struct {
	Cmd *exec.Cmd

	t              testing.TB
	stdout, stderr buffer
	exited         chan struct{}
}

// Result is what a program left. Code is -1 if a signal ended it.
type Result struct {
	Code           int
	Stdout, Stderr string

	t testing.TB
}

// Start runs cmd, and kills it when the test ends.
func Start(t testing.TB, cmd *exec.Cmd) *Process {
	t.Helper()
	p := &Process{Cmd: cmd, t: t, exited: make(chan struct{})}
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &p.stdout, &p.stderr, 5*time.Second
	Must(t, cmd.Start())
	go func() {
		_ = cmd.Wait() // The exit code is in the Result.
		close(p.exited)
	}()
	t.Cleanup(p.Kill)
	return p
}

// Stdout returns what the program has written so far.
func (p *Process) Stdout() string { return p.stdout.String() }

// Stderr is like Stdout.
func (p *Process) Stderr() string { return p.stderr.String() }

// Done is closed when the program has exited.
func (p *Process) Done() <-chan struct{} { return p.exited }

// Exited reports whether the program has exited.
func (p *Process) Exited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// Await waits until the program has written text to either stream.
func (p *Process) Await(text string) {
	p.t.Helper()
	Eventually(p.t, text, func() bool { return strings.Contains(p.Stdout()+p.Stderr(), text) || p.Exited() })
	Contains(p.t, p.Stdout()+p.Stderr(), text)
}

// FirstLine waits for the first line of stdout.
func (p *Process) FirstLine() string {
	p.t.Helper()
	Eventually(p.t, "a line of output", func() bool { return strings.Contains(p.Stdout(), "\n") || p.Exited() })
	line, _, complete := strings.Cut(p.Stdout(), "\n")
	if !complete {
		p.t.Fatalf("%s exited early: %s", p.Cmd, p.Stderr())
	}
	return line
}

// Wait waits for the program to exit.
func (p *Process) Wait() Result {
	p.t.Helper()
	select {
	case <-p.exited:
	case <-time.After(Patience):
		p.t.Fatalf("%s did not exit\nstdout: %s\nstderr: %s", p.Cmd, p.Stdout(), p.Stderr())
	}
	return Result{p.Cmd.ProcessState.ExitCode(), p.Stdout(), p.Stderr(), p.t}
}

// Signal sends a signal, if the program still runs.
func (p *Process) Signal(sig os.Signal) { _ = p.Cmd.Process.Signal(sig) }

// Kill ends the program without warning, and waits.
func (p *Process) Kill() {
	p.Signal(os.Kill)
	<-p.exited
}

// Want fails the test unless the exit code is this, and the output holds all of parts.
func (r Result) Want(code int, parts ...string) Result {
	r.t.Helper()
	if r.Code != code {
		r.t.Fatalf("exit code %d, want %d\nstdout: %s\nstderr: %s", r.Code, code, r.Stdout, r.Stderr)
	}
	Contains(r.t, r.Stdout+r.Stderr, parts...)
	return r
}

type buffer struct {
	mu   sync.Mutex
	data bytes.Buffer
}

func (b *buffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.data.Write(p)
}

func (b *buffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.data.String()
}
