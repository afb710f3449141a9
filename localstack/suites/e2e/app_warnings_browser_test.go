//go:build browser

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/browser"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

func TestBrowserShowsWhyAnAgentDeniesEveryCall(t *testing.T) {
	app, agent := browser.Paired(t)
	agent.Run("setup", "--host", "claude-code").Want(0)
	agent.Write("../.agent-constitution/rules.toml", "[[rule]]\ntitle = \"Typo\"\neffects = [\"delet\"]\n")
	agent.Hook("ls").Wait().Want(0, "deny")
	agent.Run("heartbeat").Want(0)
	app.TapIn("is denying every call", "See why")
	app.Wait("It is denying every call", "rules.toml", "To fix it", "Claude Code Not hardened")
	app.Inspect("agent-faulty")
	if strings.Contains(app.Text(), "Protection\nProtected") {
		t.Error("an agent that cannot use its rules was called protected")
	}

	agent.Write("../.agent-constitution/rules.toml", "")
	agent.Run("heartbeat").Want(0)
	app.Wait("Protection Protected")
}

func TestBrowserFloodOffersAPause(t *testing.T) {
	app, agent := browser.Paired(t)
	rulesAwait(t, agent, "Ask before deleting files")
	var held []*harness.Process
	for i := range 21 {
		held = append(held, agent.Hook(fmt.Sprint("rm -r /srv/photos/", i)))
	}
	app.TapIn("is asking too much at once", "Pause agent")
	app.Wait("is paused")
	app.WaitGone("too much at once")
	for _, hook := range held {
		hook.Wait().Want(0, "deny")
	}
	app.Wait("Nothing is waiting")
}
