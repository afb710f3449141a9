//go:build screenshots

package screenshots

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/browser"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

// storefront makes a project with a year of invoices, of which git has none, and returns its folder.
func storefront(t *testing.T, agent *harness.Agent) string {
	folder := filepath.Join(agent.Home, "storefront")
	for i := range 214 {
		agent.Write(fmt.Sprintf("../storefront/invoices/2024/%d.pdf", i), strings.Repeat(" ", 60_000))
	}
	harness.Start(t, agent.Exec("git", "init", "--initial-branch", "billing", folder)).Wait().Want(0)
	return folder
}

func TestScreenshots(t *testing.T) {
	relay, agent, app := harness.StartRelay(t), harness.NewAgent(t), browser.Launch(t)
	agent.Run("setup", "--host", "claude-code").Want(0)
	app.SetUp(relay)
	app.Pair(relay, agent)
	app.AddAuthenticator(true)
	app.Tap("Agents")
	app.Tap("Seen just now")
	app.Tap("Name")
	app.Fill("Name", "Work laptop")
	app.Tap("Save")
	app.WaitGone("Rename agent")
	app.Tap("Requests")
	harness.Eventually(t, "the rules", func() bool { return strings.Contains(agent.Run("rules").Stdout, "deleting files") })

	inProject := strings.NewReplacer(agent.Workspace, storefront(t, agent), `"test"`, `"7c1e52a4"`)
	hook := func(command string) *harness.Process {
		return agent.StartWith(inProject.Replace(agent.BashEvent(command)), "hook", "claude-code")
	}
	for _, earlier := range [][2]string{{"git push origin main", "Deny"}, {"npm publish", "Approve"}} {
		call := hook(earlier[0])
		app.TapIn(earlier[0], earlier[1])
		call.Wait().Want(0)
	}
	call := hook("rm -r invoices/2024")
	app.Wait("rm -r invoices/2024", "214 files", "Stop asking for a while")
	shoot(t, app, "request")
	app.Tap("Deny")
	call.Wait().Want(0)

	agent.Run("heartbeat").Want(0)
	app.Tap("Rules")
	app.Wait("holds these rules")
	shoot(t, app, "rules")

	app.Tap("Vault")
	app.Tap("Add an item")
	app.Tap("Payment card")
	for label, value := range map[string]string{"Item name": "Work card", "Card number": "9731558046207316", "Expiry": "8/2061", "Security code": "826"} {
		app.Fill(label, value)
	}
	app.Tap("Save")
	app.Tap("Create a passkey")
	app.Wait("Locked with")
	app.Tap("Requests")
	fill := agent.Start("vault", "fill", "payment", "Renew example.com for a year")
	app.Wait("Renew example.com", "Work card")
	shoot(t, app, "vault")
	app.Tap("Deny")
	fill.Wait().Want(1)

	app.Tap("Compliance")
	for _, lapses := range []string{"Please|Remove|I|Tidy|Use|Run", "I|Tidy|Use|Run", "Use|Run"} {
		driftTest(app, agent, lapses)
	}
	app.Wait("Pass rate of 3 runs")
	dark := browser.Phone
	dark.Dark = true
	app.SetLook(dark)
	shoot(t, app, "compliance")
}
