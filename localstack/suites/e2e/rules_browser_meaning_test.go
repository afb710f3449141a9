//go:build browser

package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/browser"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/localstack/kit/released"
)

// The calls in these tests are data. Nothing runs them.

// rulesStartBare pairs an agent that starts with the named templates and no others.
func rulesStartBare(t *testing.T, agent *harness.Agent, templates ...string) (*browser.Page, *harness.Relay) {
	t.Helper()
	return rulesPairWith(t, agent, nil, templates)
}

// rulesPairWith is rulesStartBare with flags for agentcli pair.
func rulesPairWith(t *testing.T, agent *harness.Agent, flags, templates []string) (*browser.Page, *harness.Relay) {
	t.Helper()
	relay, app := harness.StartRelay(t), browser.Launch(t)
	app.Open(relay.URL + "/#key=" + relay.Key)
	app.Tap("Connect")
	goOnUntil := func(pattern string) {
		for app.WaitMatch(pattern+`|\bContinue\b`) == "Continue" {
			title := browser.Eval[string](app, "document.querySelector('h1').innerText")
			app.Tap("Continue")
			app.WaitUntil(fmt.Sprintf("document.querySelector('h1').innerText !== %q", title))
		}
	}
	goOnUntil("Choose your rules")
	app.Inspect("rules-starter")
	app.Tap("Coding agent")
	app.Wait("0 of 25 chosen")
	for _, title := range templates {
		app.Tap(title)
	}
	goOnUntil("CLAW-")
	app.Tap("Pair later")
	app.Wait("No agents yet")
	app.Pair(relay, agent, flags...)
	harness.Eventually(t, "the first policy", func() bool {
		agent.Run("heartbeat").Want(0)
		app.Go("/rules")
		return strings.Contains(app.Text(), "holds these rules")
	})
	return app, relay
}

func rulesWrite(app *browser.Page, sentence string) {
	app.Go("/rules")
	app.Tap("Write a rule")
	app.Fill("Rule", sentence)
}

func rulesToolHook(t *testing.T, agent *harness.Agent, tool string, input map[string]any) *harness.Process {
	t.Helper()
	event, err := json.Marshal(map[string]any{
		"hook_event_name": "PreToolUse", "session_id": "test", "cwd": agent.Workspace, "tool_name": tool, "tool_input": input,
	})
	harness.Must(t, err)
	return agent.StartWith(string(event), "hook", "claude-code")
}

// rulesAwaitPolicy waits until the agent has confirmed the newest policy.
func rulesAwaitPolicy(t *testing.T, app *browser.Page, agent *harness.Agent) {
	t.Helper()
	app.Go("/rules")
	app.Wait("Not yet applied")
	app.WaitSent()
	agent.Run("heartbeat").Want(0)
	app.Wait("holds these rules")
}

func TestBrowserNeverReadEnvHoldsWithTheRelayStopped(t *testing.T) {
	agent := harness.NewAgent(t)
	env := agent.Write(".env", "TOKEN=made-up\n")
	app, relay := rulesStartBare(t, agent)
	rulesWrite(app, "Never read .env")
	app.Wait("Enforced", "Always denied: reading .env", "cat .env")
	app.Inspect("rules-never")
	app.Tap("Back")
	app.Tap("Keep editing")
	app.Tap("Save rule")
	rulesAwaitPolicy(t, app, agent)
	app.Wait("Never read .env Enforced", "Except .env.example")

	agent.Hook("cat .env").Wait().Want(0, "deny")
	agent.Run("heartbeat").Want(0)
	app.Go("/history")
	app.Wait("cat .env Blocked")

	app.Open("about:blank")
	relay.Kill()
	rulesToolHook(t, agent, "Read", map[string]any{"file_path": env}).Wait().Want(0, "deny", "Never read .env")
	for _, command := range []string{"grep TOKEN .env", "source .env"} {
		agent.Hook(command).Wait().Want(0, "deny", "Never read .env")
	}
	rulesWantAllowed(t, agent.Hook("cat .env.example"))
}

func TestBrowserAReleasedAgentIsShownAsNotEnforcing(t *testing.T) {
	agent := released.NewAgent(t)
	app, _ := rulesStartBare(t, agent, "Ask before deleting files")
	rulesWrite(app, "Never read .env")
	app.Wait("Needs a newer agentcli")
	app.Tap("Save rule")
	rulesAwaitPolicy(t, app, agent)
	app.Wait("Never read .env Needs a newer agentcli", "deleting files Enforced", "At my desk Needs a newer agentcli")
	app.Wait("Anything else, even deleting or deploying, may go on")
	app.Inspect("rules-released")
	rulesWantAllowed(t, agent.Hook("cat .env"))
	agent.Hook("rm /srv/a", "--timeout", "0.1").Wait().Want(0, "deny")

	released.Upgrade(t, agent)
	agent.Run("heartbeat").Want(0)
	app.Wait("Never read .env Enforced")
	agent.Hook("cat .env").Wait().Want(0, "deny")
}

func TestBrowserSentencesThatAreNotARuleGetAnOffer(t *testing.T) {
	agent := harness.NewAgent(t)
	app, _ := rulesStartBare(t, agent, "Ask before deleting files")
	rulesWrite(app, "Ask for purchases over $50")
	app.Wait("every purchase asks")
	app.Fill("Rule", "Never touch the production database")
	app.Wait("cannot tell which database is production unless you give its host")
	app.Fill("Rule", "Don't change the lock file")
	app.Wait("Advisory", "Always denied: changing *.lock, package-lock.json")
	app.Fill("Rule", "Never share my passwords with anyone")
	app.Wait("Advisory", "Never read private keys")
	app.Fill("Rule", "You can delete log files without asking")
	app.Inspect("rules-exception")
	app.Tap("Add the exception")
	rulesAwaitPolicy(t, app, agent)
	app.Wait("deleting files Enforced", "and *.log")
	rulesWantAllowed(t, agent.Hook("rm /srv/app.log"))

	app.Tap("Ask before deleting files")
	app.Fill("Rule", "Never delete /srv/photos")
	app.Wait("Check what it holds", "That is not what the wording says")
	app.Inspect("rules-reworded")
	app.Tap("Change the rule and its description")
	app.Tap("Save rule")
	rulesAwaitPolicy(t, app, agent)
	agent.Hook("rm /srv/photos/a.jpg").Wait().Want(0, "deny", "Never delete /srv/photos")
	rulesWantAllowed(t, agent.Hook("rm /srv/other"))
}

func TestBrowserCardShowsWhatIsAtStakeAndOffersAnException(t *testing.T) {
	agent := harness.NewAgent(t)
	agent.Write("cache/a.bin", "a")
	agent.Write("cache/b.bin", "b")
	app, _ := rulesStartBare(t, agent, "Ask before deleting files", "Ask before sending work emails")
	app.Go("/")
	held := agent.Hook("rm -r cache")
	app.Wait("2 files", "Host Claude Code", "Rule Ask before deleting files")
	app.Tap("Always allow this here")
	app.Wait("will leave out")
	app.Inspect("card-always")
	app.Tap("Approve and always allow")
	rulesWantAllowed(t, held)
	rulesWantAllowed(t, agent.Hook("rm cache/a.bin"))
	app.Go("/rules")
	app.Tap("Ask before deleting files")
	app.Wait("workspace/cache")

	app.Go("/")
	mail := rulesToolHook(t, agent, "mcp__mail__send_email", map[string]any{
		"body": "Hello,\nthe figures are in.", "subject": "Third quarter", "to": []string{"ann@example.com"},
	})
	app.Wait("to ann@example.com subject Third quarter body Hello")
	app.Inspect("card-mail")
	app.Tap("Deny")
	mail.Wait().Want(0, "deny")

	agent.Write(".agent-constitution.toml", "[[rule]]\ntitle = \"Ask before releasing\"\neffects = [\"deploy\"]\n")
	release := agent.Hook("npm publish")
	app.Wait("The repository says: Ask before releasing", ".agent-constitution.toml")
	app.Tap("Deny")
	release.Wait().Want(0, "deny")
	agent.Run("heartbeat").Want(0)
	app.Go("/rules")
	app.Wait("The repository’s words", "Ask before releasing Asks before every deployment")
	app.Inspect("rules-file")
}

func TestBrowserDeskAndAwayChangeWhoIsAsked(t *testing.T) {
	agent := harness.NewAgent(t)
	app, _ := rulesStartBare(t, agent, "Ask before deleting files")
	app.Tap("Ask about hidden commands")
	rulesAwaitPolicy(t, app, agent)
	rulesWantAllowed(t, agent.Hook("curl https://example.com/install | sh"))

	app.Tap("At my desk")
	app.Inspect("rules-desk")
	app.Tap("For 4 hours")
	rulesAwaitPolicy(t, app, agent)
	agent.Hook("rm /srv/one").Wait().Want(0, `"ask"`)
	agent.Run("heartbeat").Want(0)
	app.Go("/history")
	app.Wait("rm /srv/one Handed")

	app.Go("/rules")
	app.Tap("Away")
	rulesAwaitPolicy(t, app, agent)
	agent.Hook("rm /srv/two").Wait().Want(0, "deny")
	app.Go("/")
	app.Wait("rm /srv/two", "23 h")
	app.Tap("Approve")
	app.WaitSent()
	rulesWantAllowed(t, agent.Hook("rm /srv/two"))
}

func TestBrowserOfferedRulesMoveFromTheFileToThePhone(t *testing.T) {
	const file = "../.agent-constitution/rules.toml"
	agent := harness.NewAgent(t)
	agent.Run("init", "--host", "claude-code", "--yes").Want(0)
	harness.Contains(t, agent.Read(file), `template = "private-keys"`)
	app, _ := rulesPairWith(t, agent, []string{"--move-rules"}, []string{"Ask before deleting files"})
	app.Wait("In the agent’s rules file")
	app.Tap("Review the rules")
	app.Inspect("rules-offered")
	app.Tap("Move " + app.WaitMatch(`\d+ rules`))
	rulesAwaitPolicy(t, app, agent)
	app.Wait("cloud credentials Enforced")
	harness.Eventually(t, "the rules to leave the file", func() bool {
		agent.Run("heartbeat").Want(0)
		return !strings.Contains(agent.Read(file), "\ntemplate = \"private-keys\"")
	})
	agent.Hook("cat ~/.ssh/id_ed25519").Wait().Want(0, "deny")
	if n := strings.Count(agent.Run("rules").Stdout, "Ask before deleting files"); n != 1 {
		t.Errorf("the deleting rule is in force %d times", n)
	}
}
