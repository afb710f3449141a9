//go:build mounts

package faults

import (
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/localstack/kit/phone"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// Each script changes how the home looks to one process, in a mount namespace of its own.
var badHomes = map[string]string{
	"a read-only home": `mount --bind "$HOME" "$HOME" && mount -o remount,bind,ro "$HOME"`,
	"a full disk": `mount -t tmpfs -o size=1m tmpfs "$SPARE" && cp -a "$HOME/." "$SPARE" && mount --bind "$SPARE" "$HOME" &&
		! cat /dev/zero >"$HOME/filler" 2>/dev/null`,
}

func TestWithAHomeThatCannotBeWritten(t *testing.T) {
	for name, script := range badHomes {
		t.Run(name, func(t *testing.T) {
			relay, agent := harness.StartRelay(t), harness.NewAgent(t)
			agent.Env = append(agent.Env, "SPARE="+t.TempDir())
			run := func(stdin string, args ...string) harness.Result {
				t.Helper()
				shell := script + ` && cd "$WORKSPACE" && printf %s "$0" | agentcli "$@"`
				return harness.Start(t, agent.Exec("unshare", append([]string{"-rm", "sh", "-c", shell, stdin}, args...)...)).Wait()
			}

			// pair finds out before it spends the code.
			var pairing *harness.Process
			paired, err := phone.Pair(harness.Context(t), t.TempDir(), relay.URL, relay.Key, func(code string) {
				run("", "pair", code, "--relay", relay.URL).Want(1, "disk has room and the folder is writable")
				pairing = agent.Start("pair", code, "--relay", relay.URL)
			})
			harness.Must(t, err)
			pairing.Wait().Want(0)
			owner := harness.Hold(t, paired)

			run("", "check", "--rule", "R", "--action", "new").Want(1, "NOT APPROVED", "disk has room")
			run(agent.BashEvent("rm -r photos"), "hook", "claude-code").Want(0, `"deny"`, "disk has room")
			if out := run(agent.BashEvent("ls"), "hook", "claude-code").Want(0).Stdout; out != "" {
				t.Fatalf("ordinary work was answered %s", out)
			}

			// A policy applies though it cannot be stored, and nothing is lost: it is still on the relay.
			owner.Edit(func(p *message.Policy) { p.Paused = true })
			run(agent.BashEvent("rm -r photos"), "hook", "claude-code").Want(0, `"deny"`, "paused")
			owner.Edit(func(p *message.Policy) { p.Paused = false })
			run("", "refresh").Want(1, "disk has room")
			agent.Run("refresh").Want(0)
			agent.Run("status", "--json").Want(0, `"policyVersion":2`)
			check := agent.Start("check", "--rule", "R", "--action", "new")
			owner.Approve(owner.Request())
			check.Wait().Want(0)
		})
	}
}
