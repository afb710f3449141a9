package openclaw

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

// Isolate runs the test binary again in a network namespace that has only a
// loopback, and exits with its status. In that second run it returns. Call it
// before any test starts. OpenClaw has no switch for some of its look-ups, and
// this way the relay, the model and the browser are all inside with it.
func Isolate() {
	if os.Getenv(scratchVariable) != "" {
		exitOn(raiseLoopback())
		return
	}
	// A short name: Chromium's sockets go under it, and their paths are limited.
	scratch, err := os.MkdirTemp("", "oc")
	exitOn(err)
	self, err := os.Executable()
	exitOn(err)
	tests := exec.Command(self, os.Args[1:]...)
	tests.Env = append(os.Environ(), scratchVariable+"="+scratch, "TMPDIR="+scratch)
	tests.Stdout, tests.Stderr = os.Stdout, os.Stderr
	tests.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET, Setpgid: true, Pdeathsig: syscall.SIGKILL}
	if os.Geteuid() != 0 {
		tests.SysProcAttr.Cloneflags |= syscall.CLONE_NEWUSER
		tests.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
		tests.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}}
	}
	runtime.LockOSThread() // Pdeathsig follows the thread
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, os.Interrupt, syscall.SIGTERM)
	exitOn(tests.Start())
	// The shared Gateway is in the tests' process group, and outlives every test.
	endAll := func() { _ = syscall.Kill(-tests.Process.Pid, syscall.SIGKILL) }
	go func() { <-stop; endAll() }()
	_ = tests.Wait() // the status is passed on below
	endAll()
	_ = os.RemoveAll(scratch)
	os.Exit(tests.ProcessState.ExitCode())
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	request, err := unix.NewIfreq("lo")
	if err == nil {
		request.SetUint16(unix.IFF_UP)
		err = unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
	}
	return errors.Join(err, unix.Close(socket))
}

func exitOn(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "the OpenClaw tests need a network namespace (root, or unprivileged user namespaces):", err)
		os.Exit(1)
	}
}
