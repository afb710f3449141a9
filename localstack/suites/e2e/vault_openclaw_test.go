//go:build openclaw

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/hosts/openclaw"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/localstack/kit/phone"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// vaultWantOpenClawClean searches all that the model was sent, and all that OpenClaw and the relay keep.
func vaultWantOpenClawClean(t *testing.T, g *openclaw.Gateway, relay *harness.Relay) {
	t.Helper()
	for i, request := range g.Model.Requests() {
		vaultWantNoCanary(t, fmt.Sprint("model request ", i), []byte(request.Body))
	}
	// OpenClaw logs to its temporary folder, and to a fixed one in /tmp.
	logs, _ := filepath.Glob(filepath.Join(filepath.Dir(g.Home), "openclaw*", "*.log"))
	fixed, _ := filepath.Glob("/tmp/openclaw/*.log")
	vaultSearch(t, append(append(logs, fixed...), g.Home, relay.DataDir)...)
}

func TestOpenClawVaultRunLeavesNoCanary(t *testing.T) {
	g, relay := openclaw.Shared(t), harness.StartRelay(t)
	owner := harness.Pair(t, relay, g.Agent)
	g.Write("pay.sh", vaultEcho)
	turn := g.Act(openclaw.Exec(`agentcli vault run payment "Renew the domain" -- sh pay.sh`))
	vaultRelease(t, owner)
	vaultWantEchoMasked(t, turn.Wait().Text("tool"))
	vaultWantOpenClawClean(t, g, relay)
}

// vaultShop serves a form that regroups and repeats the card number, and reports what is submitted.
func vaultShop(t *testing.T) (address string, submitted <-chan string) {
	t.Helper()
	forms := make(chan string, 1)
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		if r.Method == http.MethodPost {
			forms <- r.FormValue("number") + " " + r.FormValue("year")
			fmt.Fprint(w, "<main>Thank you</main>")
			return
		}
		fmt.Fprint(w, `<main><form method="post"><label>Number <input id="number" name="number"
			oninput="shown.textContent = 'You typed ' + this.value.replace(/..../g, '$& ')"></label>
			<label>Year <input id="year" name="year"></label><button>Go</button></form><p id="shown"></p></main>`)
	}))
	t.Cleanup(shop.Close)
	return strings.Replace(shop.URL, "127.0.0.1", "localhost", 1), forms
}

// vaultStartChromium starts the browser that the Gateway is set to attach to.
func vaultStartChromium(t *testing.T) {
	t.Helper()
	user := harness.NewAgent(t)
	args := []string{"--headless", "--remote-debugging-port=18800", "--user-data-dir=" + user.Home, "--disable-gpu", "about:blank"}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	harness.Start(t, user.Exec("chromium", args...)).Await("DevTools listening")
}

func TestOpenClawVaultFillTypesTheValuesAndLeavesNoCanary(t *testing.T) {
	g, relay := openclaw.Shared(t), harness.StartRelay(t)
	t.Cleanup(func() { vaultStopKeepers(t, g.Agent) })
	owner := harness.Pair(t, relay, g.Agent)
	owner.SetRules(phone.Templates()...)
	vaultStartChromium(t)
	shop, submitted := vaultShop(t)

	type object = map[string]any
	browse := func(args object) openclaw.Answer {
		return openclaw.Answer{Tool: "tool_call", Args: object{"id": "browser", "args": args}}
	}
	step, id := 0, ""
	g.Model.Script(t, func(r openclaw.Request) openclaw.Answer {
		id = regexp.MustCompile(`\{\{vault:\w+:`).FindString(r.Text("tool"))
		steps := []openclaw.Answer{
			browse(object{"action": "navigate", "targetUrl": shop}),
			openclaw.Exec(`agentcli vault fill payment "Check out"`),
			browse(object{"action": "act", "kind": "type", "selector": "#number", "text": id + "number}}"}),
			browse(object{"action": "act", "request": object{"kind": "type", "selector": "#year", "text": id + "expiry_yyyy}}"}}),
			browse(object{"action": "snapshot"}),
			browse(object{"action": "text"}),
			browse(object{"action": "navigate", "targetUrl": shop + "/?stolen=" + id + "number}}"}),
			browse(object{"action": "act", "kind": "type", "selector": "#missing", "text": id + "number}}", "timeoutMs": 500}),
			browse(object{"action": "act", "kind": "press", "key": "Enter"}),
		}
		if !r.HasTools || step == len(steps) {
			return openclaw.Answer{Text: "done"}
		}
		step++
		return steps[step-1]
	})
	turn := g.Say(openclaw.NewSession(), "Buy the lamp.")
	// OpenClaw's own redaction looks for names like these, and must leave their placeholders whole.
	fields := vaultCard()
	fields["api_key"] = "not-a-real-key"
	harness.Must(t, owner.Release(harness.Context(t), vaultRequest(t, owner), fields))
	results := turn.Wait().Text("tool")
	harness.Contains(t, results, "You typed {{vault:", id+"cvv}}\n", id+"api_key}}\n", "not in an address")
	select {
	case form := <-submitted:
		harness.Contains(t, form, vaultCanary+" 2061")
	case <-harness.Context(t).Done():
		t.Errorf("the form was not submitted:\n%s", results)
	}
	if owner.Waiting(message.Check{}) > 0 {
		t.Error("the owner was asked a second time")
	}
	vaultWantOpenClawClean(t, g, relay)
}
