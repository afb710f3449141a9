package vault

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/vault/mask"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// linger is how long a silent stream is read after the command has ended. Only
// something that the command left running can keep one open.
const linger = time.Second

// Variables returns the names that fields have in a command's environment.
func Variables(fields message.VaultFields) []string {
	names := slices.Sorted(maps.Keys(fields))
	for i, name := range names {
		names[i] = variable(name)
	}
	return names
}

func variable(field string) string { return "VAULT_" + strings.ToUpper(field) }

// label stands for a field in a command's output.
func label(field string) string { return "[" + variable(field) + "]" }

// ForbidCoreDumps keeps a crash of this process, or of any that it starts, from
// writing released values to the disk.
func ForbidCoreDumps() error { return unix.Setrlimit(unix.RLIMIT_CORE, &unix.Rlimit{}) }

// Run runs cmd with fields in its environment and masked in its output, and
// passes this process's signals on to it. It returns the exit code as a shell
// reports it, which for a death by signal is 128 and the signal's number.
func Run(cmd *exec.Cmd, fields message.VaultFields, stdout, stderr io.Writer) (int, error) {
	cmd.Env = cmd.Environ()
	for name, value := range fields {
		cmd.Env = append(cmd.Env, variable(name)+"="+value)
	}
	out := output{values: mask.New(fields, label)}
	signals := make(chan os.Signal, 8)
	for _, sig := range []os.Signal{
		unix.SIGHUP, unix.SIGINT, unix.SIGQUIT, unix.SIGTERM, unix.SIGUSR1, unix.SIGUSR2, unix.SIGALRM, unix.SIGWINCH,
	} {
		if !signal.Ignored(sig) { // Under nohup, the command must inherit that too.
			signal.Notify(signals, sig)
		}
	}
	if err := out.start(cmd, stdout, stderr); err != nil {
		signal.Stop(signals)
		return 0, err
	}
	go forward(signals, cmd.Process)
	err := cmd.Wait()
	signal.Stop(signals)
	close(signals)
	lost := out.finish()
	out.warn(stderr)
	if cmd.ProcessState == nil {
		return 0, err
	}
	if status, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal()), lost
	}
	return cmd.ProcessState.ExitCode(), lost
}

func forward(signals <-chan os.Signal, to *os.Process) {
	for sig := range signals {
		// A terminal signals its whole foreground group, and many programs take a second Ctrl-C as "abort now".
		group, err := unix.IoctlGetInt(unix.Stdin, unix.TIOCGPGRP)
		if typed := err == nil && group == syscall.Getpgrp() && (sig == unix.SIGINT || sig == unix.SIGQUIT); !typed {
			_ = to.Signal(sig) // It may just have ended.
		}
	}
}

// output carries a command's streams through the mask.
type output struct {
	values  *mask.Set
	streams []*stream
	copying sync.WaitGroup
}

func (o *output) start(cmd *exec.Cmd, stdout, stderr io.Writer) error {
	targets := []io.Writer{stdout, stderr}
	if sameFile(stdout, stderr) { // One pipe keeps the order of the two.
		targets = targets[:1]
	}
	for _, target := range targets {
		r, w, err := os.Pipe()
		if err != nil {
			return err
		}
		defer w.Close()
		if cmd.Stderr = w; len(o.streams) == 0 {
			cmd.Stdout = w
		}
		s := &stream{pipe: r, target: target, ended: make(chan struct{})}
		o.streams = append(o.streams, s)
		o.copying.Go(func() {
			defer r.Close()
			masked := o.values.Writer(target)
			_, err := io.Copy(masked, s)
			s.err = errors.Join(err, masked.Close())
			s.report = masked.Report()
		})
	}
	return cmd.Start()
}

// finish waits for the rest of the output, once the command has ended.
func (o *output) finish() (err error) {
	for _, s := range o.streams {
		close(s.ended)
	}
	o.copying.Wait()
	for _, s := range o.streams {
		err = errors.Join(err, s.err)
	}
	return err
}

// warn tells of a change that nobody would see: one in binary output, or in a file.
func (o *output) warn(stderr io.Writer) {
	for _, s := range o.streams {
		labels := strings.Join(s.report.Labels, ", ")
		info := stat(s.target)
		switch {
		case labels == "":
		case s.report.Binary:
			fmt.Fprintf(stderr,
				"agentcli: the output is binary, and is now DAMAGED: %s replaced bytes that matched a value. %s\n",
				labels, writeItYourself)
		case info != nil && info.Mode().IsRegular() && !sameFile(s.target, stderr):
			fmt.Fprintf(stderr, "agentcli: the output went to a file, with %s in place of a value. %s\n",
				labels, writeItYourself)
		}
	}
}

const writeItYourself = "For the exact bytes, have the command write the file itself, as in: -- sh -c './export > file'"

// stream reads a pipe to its end, or until it falls silent after the command's.
type stream struct {
	pipe   *os.File
	target io.Writer
	report mask.Report
	ended  chan struct{}
	err    error
}

func (s *stream) Read(p []byte) (int, error) {
	for {
		last := false
		select {
		case <-s.ended:
			last = true
		default:
		}
		if err := s.pipe.SetReadDeadline(time.Now().Add(linger)); err != nil {
			return 0, err
		}
		if n, err := s.pipe.Read(p); !errors.Is(err, os.ErrDeadlineExceeded) {
			return n, err
		}
		if last {
			return 0, io.EOF
		}
	}
}

func sameFile(a, b io.Writer) bool { return os.SameFile(stat(a), stat(b)) }

// stat returns nil for what is no file, or cannot be examined.
func stat(w io.Writer) (info os.FileInfo) {
	if file, ok := w.(*os.File); ok {
		info, _ = file.Stat()
	}
	return info
}
