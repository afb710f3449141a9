package isolate

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

const nobody = 65534

// AsUser is Network, after which tests that root started go on as the user nobody:
// a host's user is not root, and Claude Code will not skip its prompts for root.
// The binaries are built first, since that user cannot write to the checkout.
func AsUser() { dropRoot() }

var dropRoot = sync.OnceFunc(func() {
	Network()
	// Only the machine's own root can give a file away. A user namespace has one user.
	scratch := os.Getenv(scratchVariable)
	if os.Chown(scratch, nobody, nobody) != nil {
		return
	}
	harness.Bin(beforeTests{}, "agentcli")
	exitOn(makeReachable(harness.Root()))
	exitOn(os.Setenv("HOME", scratch))
	exitOn(syscall.Setgroups(nil))
	exitOn(syscall.Setgid(nobody))
	exitOn(syscall.Setuid(nobody))
	// A change of user clears this.
	exitOn(unix.Prctl(unix.PR_SET_PDEATHSIG, uintptr(unix.SIGKILL), 0, 0, 0))
})

// Unprivileged undoes, for one command, the root that a user namespace makes of an
// ordinary user. Call AsUser first.
func Unprivileged(cmd *exec.Cmd) {
	if os.Geteuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
		mapUser(cmd.SysProcAttr, nobody)
	}
}

// makeReachable lets any user reach a checkout inside a private folder such as /root.
// In our mount namespace, that folder becomes one that holds the checkout alone.
func makeReachable(checkout string) error {
	private := ""
	for dir := filepath.Dir(checkout); dir != "/"; dir = filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil && info.Mode()&0o001 == 0 {
			private = dir
		}
	}
	if private == "" {
		return nil
	}
	folder, err := os.Open(checkout)
	if err != nil {
		return err
	}
	defer folder.Close()
	if err := unix.Mount("tmpfs", private, "tmpfs", 0, "mode=755"); err != nil {
		return err
	}
	if err := os.MkdirAll(checkout, 0o755); err != nil {
		return err
	}
	return unix.Mount(fmt.Sprint("/proc/self/fd/", folder.Fd()), checkout, "", unix.MS_BIND|unix.MS_REC, "")
}

// beforeTests lets the harness report a failure while there is no test yet.
type beforeTests struct{ testing.TB }

func (beforeTests) Helper() {}

func (beforeTests) Fatal(args ...any) {
	fmt.Fprintln(os.Stderr, args...)
	os.Exit(1)
}
