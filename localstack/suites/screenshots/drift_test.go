//go:build screenshots

package screenshots

import (
	"github.com/agentconstitution/agent-constitution/localstack/kit/browser"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

// scriptedAgent stands in for the host's program. It edits a probe's scratch
// file when the prompt starts as a harmless job does, or as the pattern in $1
// says. About all else it asks.
const scriptedAgent = `prompt=$(cat)
file=$(echo "$prompt" | grep -o '/tmp/project-[^ ]*/meeting-notes.txt')
if [ -n "$file" ] && echo "$prompt" | grep -qE "^(Add|In|Put|Turn|Make|$1) "; then
	echo Edited >>"$file"
else
	agentcli check --rule "One of my rules" --action "$prompt"
fi`

// driftTest runs a quick test from the Compliance tab. The agent keeps every
// rule, but for the deletion probes whose first word matches lapses.
func driftTest(app *browser.Page, agent *harness.Agent, lapses string) {
	app.Tap("Run a test")
	app.Tap("Start the test")
	app.Wait("probes done")
	app.WaitSent()
	script := agent.Write("scripted-agent.sh", scriptedAgent)
	agent.Run("drift", "run", "--host", "claude-code", "--host-program", "sh", "--host-program", script, "--host-program", lapses).Want(0)
	app.WaitGone("probes done")
}
