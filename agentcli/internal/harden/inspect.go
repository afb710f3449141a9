package harden

import (
	"errors"
	"os"
	"os/exec"
	"syscall"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/plan"
)

const again = "run `sudo agentcli harden`"

// Hook is one host's hook in the admin's settings.
type Hook struct {
	Host, Path string
	Sandbox    bool
	// Locked says that this user can change neither those settings nor the program.
	Locked   bool
	Problems []host.Problem
}

// Inspect returns the hardened hosts, and what stops each one's hook from running.
func (r Root) Inspect() (hooks []Hook, err error) {
	rec, err := r.load()
	for _, t := range targets() {
		sandbox, hardened := rec.Sandbox[t.name]
		if !hardened {
			continue
		}
		hook := Hook{Host: t.name, Path: r.path(t.path), Sandbox: sandbox}
		hook.Locked = locked(hook.Path) && locked(r.path(binaryPath))
		if _, err := exec.LookPath(r.path(binaryPath)); err != nil {
			hook.Problems = append(hook.Problems, host.Problem{
				What: "it runs " + binaryPath + ", which is missing or not executable", Fix: again,
			})
		}
		p := plan.New(new(plan.Footprint))
		t.set(p, hook.Path, t.site(), sandbox)
		if err := p.Err(); err != nil {
			hook.Problems = append(hook.Problems, host.Unusable(err))
		} else if len(p.Changes()) > 0 {
			hook.Problems = append(hook.Problems, host.Stale(hook.Path, again))
		}
		hooks = append(hooks, hook)
	}
	return hooks, err
}

// locked reports whether this user can neither change a file, nor move it or a folder above it.
func locked(path string) bool {
	const writable = 2
	for _, path := range holders(path) {
		info, err := os.Stat(path)
		if err != nil {
			return false
		}
		refusal := syscall.Access(path, writable)
		if !errors.Is(refusal, syscall.EROFS) && (refusal == nil || owner(info) == os.Geteuid()) {
			return false
		}
	}
	return true
}

// Outdated reports whether the admin's copy of agentcli is another than that one.
func (r Root) Outdated(binary string) bool {
	text, err := os.ReadFile(binary)
	p := plan.New(new(plan.Footprint))
	p.Write(plan.File{Path: r.path(binaryPath), Text: text, Mode: 0o755})
	return err == nil && len(p.Changes()) > 0
}
