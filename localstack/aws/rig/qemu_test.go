//go:build qemu

package rig

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// emulated builds a program for arm64, and returns a script that runs it. What the program starts is emulated too.
func emulated(t *testing.T, pkg string) string {
	binary := filepath.Join(t.TempDir(), filepath.Base(pkg))
	build := exec.CommandContext(t.Context(), "go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", binary, pkg)
	build.Dir, build.Env = harness.Root(), append(os.Environ(), "CGO_ENABLED=0", "GOOS=linux", "GOARCH=arm64")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	script := fmt.Appendf(nil, "#!/bin/sh\nQEMU_EXECVE=%[1]q exec %[1]q %[2]q \"$@\"\n", armEmulator(t), binary)
	harness.Must(t, os.WriteFile(binary+".sh", script, 0o700))
	return binary + ".sh"
}

func TestArm64BuildsDoTheMainJob(t *testing.T) {
	agentcli, lambdas := emulated(t, "./agentcli"), Start(t, Options{Arm64: true})
	for name, relay := range map[string]*harness.Relay{
		"Lambdas": lambdas.Relay, "one process": harness.StartRelayFrom(t, emulated(t, "./infra/relay")),
	} {
		t.Run(name, func(t *testing.T) {
			agent := harness.NewAgent(t)
			agent.CLI = agentcli
			owner := harness.Pair(t, relay, agent)
			owner.SetRules(message.Rule{ID: "files", Title: "Ask before deleting files", Enabled: true, Effects: []string{"delete"}})
			agent.Run("heartbeat").Want(0)

			check := agent.Start("check", "--rule", "Deploy", "--action", "Ship it", "--timeout", "120")
			owner.Approve(owner.Request())
			check.Wait().Want(0, "APPROVED")
			hook := agent.Hook("rm -r /srv/photos")
			held := owner.Request()
			owner.Deny(held, "Keep them")
			hook.Wait().Want(0, "deny", "Keep them")
			// This comes from a process that the hook starts as it ends.
			for status := new(message.RequestStatus); status.RequestID != held.RequestID; {
				owner.Receive(status)
			}

			channel := harness.OpenChannel(t, relay)
			channel.Do("GET /device", "").Want(200, "none")
			channel.Do("DELETE", "").Want(200)
			harness.Curl(t, "GET", relay.URL+"/", "").Want(200, "<title>")
		})
	}
	idle := lambdas.Stack.Functions
	for _, invocation := range lambdas.Lambda.Invocations() {
		delete(idle, invocation.Function)
	}
	for name := range idle {
		t.Errorf("%s never ran", name)
	}
}
