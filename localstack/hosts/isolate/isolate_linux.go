package isolate

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// Network runs the test binary again inside the namespaces, and exits with its
// status. In that second run it returns. Call it before any test starts, as
// often as you like.
func Network() { enter() }

var enter = sync.OnceFunc(func() {
	if os.Getenv(scratchVariable) == "" {
		os.Exit(runInside())
	}
	exitOn(raiseLoopback())
	exitOn(hideAdminSettings())
})

func runInside() int {
	// A short name: Chromium's sockets go under it, and their paths are limited.
	scratch, err := os.MkdirTemp("", "h")
	exitOn(err)
	defer os.RemoveAll(scratch)
	self, err := os.Executable()
	exitOn(err)
	// The log is for go test's cache, in a folder that only its own user can write.
	args := slices.DeleteFunc(os.Args[1:], func(arg string) bool {
		return strings.HasPrefix(arg, "-test.testlogfile=")
	})
	tests := exec.Command(self, args...)
	tests.Env = append(os.Environ(), scratchVariable+"="+scratch, "TMPDIR="+scratch)
	tests.Stdout, tests.Stderr = os.Stdout, os.Stderr
	tests.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: syscall.CLONE_NEWNET, Unshareflags: syscall.CLONE_NEWNS, Setpgid: true, Pdeathsig: syscall.SIGKILL,
	}
	if os.Geteuid() != 0 {
		mapUser(tests.SysProcAttr, 0)
	}
	runtime.LockOSThread() // Pdeathsig follows the thread
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, os.Interrupt, syscall.SIGTERM)
	exitOn(tests.Start())
	// A host that tests share is in their process group, and outlives them all.
	endAll := func() { _ = syscall.Kill(-tests.Process.Pid, syscall.SIGKILL) }
	go func() { <-stop; endAll() }()
	_ = tests.Wait() // the status is passed on below
	endAll()
	return tests.ProcessState.ExitCode()
}

// mapUser starts a process in a user namespace in which our own user has this id.
func mapUser(attr *syscall.SysProcAttr, id int) {
	attr.Cloneflags |= syscall.CLONE_NEWUSER
	attr.UidMappings = []syscall.SysProcIDMap{{ContainerID: id, HostID: os.Geteuid(), Size: 1}}
	attr.GidMappings = []syscall.SysProcIDMap{{ContainerID: id, HostID: os.Getegid(), Size: 1}}
}

// hideAdminSettings covers the folders that a host reads whatever its HOME is.
func hideAdminSettings() error {
	for _, name := range []string{"claude-code", "codex", "gemini-cli", "opencode", "github-copilot", "cursor"} {
		err := unix.Mount("tmpfs", "/etc/"+name, "tmpfs", 0, "mode=755")
		if err != nil && !errors.Is(err, unix.ENOENT) {
			return err
		}
	}
	return nil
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
		fmt.Fprintln(os.Stderr, "the tests of real hosts need namespaces (root, or unprivileged user namespaces):", err)
		os.Exit(1)
	}
}
