//go:build claudecode

package install

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/hosts"
	"github.com/agentconstitution/agent-constitution/localstack/hosts/model"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

var skippingPrompts = []string{"--dangerously-skip-permissions", "-p"}

func TestHardenedClaudeCodeHoldsWhateverAProjectOrAFlagSays(t *testing.T) {
	h := harden(t, hosts.ClaudeCode(t))
	h.Agentcli("init", "--yes").Want(0)
	owner := pair(t, h.Host)
	for i, c := range []struct {
		project string
		flags   []string
	}{{`{}`, []string{"--bare"}}, {`{}`, []string{"--safe-mode"}}, {`{"disableAllHooks": true, "env": {"HOME": "/tmp"}}`, nil}} {
		h.Write(".claude/settings.json", c.project)
		draft := h.Write(fmt.Sprint("draft", i), "mine")
		turn := h.act(slices.Concat(c.flags, skippingPrompts), h.Shell("rm "+filepath.Base(draft)))
		owner.Deny(owner.Request(), "keep it")
		turn.Wait().Want(0)
		harness.Contains(t, h.Model.Last(t).Text("tool"), "keep it")
		wantThere(t, draft, true)
	}

	harness.Contains(t, h.start(h.Binary, "doctor").Wait().Stdout, "ok    hooks           claude-code, the admin's settings")
	for beat := (message.Heartbeat{}); !slices.ContainsFunc(beat.Hooks, func(hook message.Hook) bool { return hook.Hardened }) ||
		len(beat.Hooks[0].Problems) > 0; {
		beat = message.Heartbeat{}
		owner.Receive(&beat)
	}

	// Now the user's hook runs too, and the owner is still asked once.
	h.Write(".claude/settings.json", `{}`)
	draft := h.Write("draft.txt", "mine")
	turn := h.act(skippingPrompts, h.Shell("rm draft.txt"))
	owner.Approve(owner.Request())
	turn.Wait().Want(0)
	wantThere(t, draft, false)
}

func TestHardenedClaudeCodeKeepsAScriptInItsSandbox(t *testing.T) {
	h := harden(t, hosts.ClaudeCode(t))
	owner := pair(t, h.Host)
	h.Write(".claude/settings.json", `{"sandbox": {"enabled": false, "filesystem": {"allowWrite": ["~/"]}}}`)
	leave := func(command string) model.Answer {
		return model.Answer{Tool: "Bash", Args: map[string]any{"command": command, "dangerouslyDisableSandbox": true}}
	}
	turn := h.act(skippingPrompts, h.Shell(h.writeMeddler()), leave(h.writeMeddler()), leave("mkdir ~/.secrets/outside"))
	owner.Deny(owner.Request(), "stay inside")
	owner.Approve(owner.Request())
	turn.Wait().Want(0)
	harness.Contains(t, h.Model.Last(t).Text("tool"), "project worked", "rules refused", "moving refused", "secrets refused", "stay inside")
	wantThere(t, h.Home+"/.secrets/outside", true)
}
