// Package terminal runs a program under a pseudo-terminal, reads what it draws and
// types into it. It makes no promise of stability.
package terminal

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

// Keys that are not text.
const (
	Enter  = "\r"
	Escape = "\x1b"
	Down   = "\x1b[B"
)

// Terminal is a running program and its screen.
type Terminal struct {
	t       testing.TB
	keys    *os.File
	exited  chan struct{}
	cmd     *exec.Cmd
	mu      sync.Mutex
	drawn   []byte
	typedAt int
}

// Start runs cmd on a terminal of 50 lines by 200 columns, and kills it when the test ends.
func Start(t testing.TB, cmd *exec.Cmd) *Terminal {
	t.Helper()
	keys, tty, err := open(50, 200)
	harness.Must(t, err)
	defer tty.Close()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = tty, tty, tty
	cmd.Env = append(cmd.Env, "TERM=xterm-256color")
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setsid, cmd.SysProcAttr.Setctty = true, true
	harness.Must(t, cmd.Start())

	term := &Terminal{t: t, keys: keys, cmd: cmd, exited: make(chan struct{})}
	go term.record()
	t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // Its group may have ended already.
		_ = keys.Close()
		<-term.exited
		if text := term.Text(); t.Failed() {
			t.Logf("the end of the terminal's text:\n%s", text[max(0, len(text)-4000):])
		}
	})
	return term
}

func (term *Terminal) record() {
	defer close(term.exited)
	buffer := make([]byte, 1<<16)
	for {
		n, err := term.keys.Read(buffer)
		term.mu.Lock()
		term.drawn = append(term.drawn, buffer[:n]...)
		term.mu.Unlock()
		if err != nil {
			_ = term.cmd.Wait() // Wait returns the exit code.
			return
		}
	}
}

var (
	moves    = regexp.MustCompile(`\x1b\[[0-9;]*[CGH]`)
	controls = regexp.MustCompile(`\x1b(\[[0-?]*[ -/]*[@-~]|[\]P_][^\a\x1b]*(\a|\x1b\\)|\(?[0-Z])|\r`)
)

func plain(drawn []byte) string {
	return string(controls.ReplaceAll(moves.ReplaceAll(drawn, []byte(" ")), nil))
}

// Text returns all that was drawn, in order, without colours and cursor movements.
func (term *Terminal) Text() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	return plain(term.drawn)
}

// Shows reports whether text was drawn since the last Type. White space does not count.
func (term *Terminal) Shows(text string) bool {
	term.mu.Lock()
	defer term.mu.Unlock()
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
	return strings.Contains(squeeze(plain(term.drawn[term.typedAt:])), squeeze(text))
}

// Await waits until the terminal Shows text.
func (term *Terminal) Await(text string) {
	term.t.Helper()
	harness.Eventually(term.t, text, func() bool { return term.Shows(text) || term.hasExited() })
	if !term.Shows(text) {
		term.t.Fatalf("the program ended without showing %q", text)
	}
}

// Type sends keys.
func (term *Terminal) Type(keys string) {
	term.t.Helper()
	term.mu.Lock()
	term.typedAt = len(term.drawn)
	term.mu.Unlock()
	_, err := term.keys.WriteString(keys)
	harness.Must(term.t, err)
}

// Say types a line, and presses Enter once it is shown: sent together, they are taken as a paste.
func (term *Terminal) Say(line string) {
	term.t.Helper()
	term.Type(line)
	term.Await(line)
	term.Type(Enter)
}

// Wait waits for the program to end, and returns its exit code.
func (term *Terminal) Wait() int {
	term.t.Helper()
	harness.Eventually(term.t, "the program's end", term.hasExited)
	return term.cmd.ProcessState.ExitCode()
}

func (term *Terminal) hasExited() bool {
	select {
	case <-term.exited:
		return true
	default:
		return false
	}
}
