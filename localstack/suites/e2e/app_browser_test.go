//go:build browser

package e2e

import (
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/joho/godotenv"

	bundle "github.com/agentconstitution/agent-constitution/app"
	"github.com/agentconstitution/agent-constitution/localstack/kit/browser"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

func TestBrowserPushWakesTheWorker(t *testing.T) {
	relay, agent, app := startWatchedRelay(t), harness.NewAgent(t), browser.Launch(t)
	app.SetUp(relay.Relay)
	app.AllowNotifications(relay.subscription(t))
	app.Go("/settings/notifications")
	app.Tap("Turn on notifications")
	app.Wait("Notifications are on")
	app.Pair(relay.Relay, agent)
	app.WaitInstalled()
	harness.Eventually(t, "the new channel to get the subscription", func() bool {
		return !strings.Contains(agent.Run(askArgs("Warm up", "--timeout", "0")...).Stderr, "No device")
	})
	app.TapIn("Warm up", "Deny")
	app.Wait("Nothing is waiting")

	// A file of the app's origin that runs none of its code, so that only the worker can fetch.
	app.Open(relay.URL + "/manifest.json")
	agent.Run(askArgs("Sent while asleep", "--timeout", "0")...).Want(1, "PENDING")
	app.DeliverPush(`{"channelId": "x"}`)
	app.WaitNotification("Sent while asleep")

	app.Open(relay.URL + "/" + browser.Eval[string](app, `navigator.serviceWorker.ready.then(w => w.getNotifications())
		.then(all => "#" + all.find(n => n.body.includes("asleep")).data.path)`))
	app.Tap("Approve")
	agent.Run(askArgs("Sent while asleep")...).Want(0, "APPROVED")
	app.WaitUntil(`navigator.serviceWorker.ready.then(w => w.getNotifications()).then(all => !all.some(n => n.body.includes("asleep")))`)
}

func TestBrowserPollsOnlyOnScreenAndInUse(t *testing.T) {
	relay, agent, app := startWatchedRelay(t), harness.NewAgent(t), browser.Launch(t)
	// Lets the test end the timer for idleness. A waiting request has a longer one.
	app.OnLoad(`{ const real = setTimeout
		setTimeout = (run, ms) => { if (ms === 6 * 60000) globalThis.becomeIdle = run; return real(run, ms) } }`)
	app.SetUp(relay.Relay)
	app.Pair(relay.Relay, agent)
	const setHidden = `Object.defineProperty(document, "hidden", {value: %t, configurable: true})
		document.dispatchEvent(new Event("visibilitychange"))`

	for _, c := range []struct{ name, enter, leave string }{
		{"hidden", fmt.Sprintf(setHidden, true), fmt.Sprintf(setHidden, false)},
		{"idle", "becomeIdle()", "document.body.click()"},
	} {
		name := c.name
		harness.Eventually(t, "a long poll", func() bool { return relay.openPulls.Load() > 0 })
		app.Run(c.enter)
		harness.Eventually(t, "the poll to end", func() bool { return relay.openPulls.Load() == 0 })
		agent.Run(askArgs("Asked while "+name, "--timeout", "3")...).Want(1, "PENDING")
		if relay.openPulls.Load() > 0 || strings.Contains(app.Text(), "Asked while "+name) {
			t.Errorf("the app polled while %s", name)
		}
		app.Run(c.leave)
		app.Wait("Asked while " + name)
	}
}

func TestBrowserUnencryptedRequestNeedsConsent(t *testing.T) {
	app, agent := browser.Paired(t)
	secrets, err := godotenv.Read(agent.Home + "/.secrets/relay4agents.env")
	harness.Must(t, err)
	call := func(method, route, body string) string {
		url := fmt.Sprintf("%s/channel/%s/%s", secrets["RELAY_URL"], secrets["CHANNEL_ID"], route)
		return plainCall(t, method, url, secrets["CHANNEL_TOKEN"], body)
	}
	call("POST", "push?role=gateway", `{"type": "constitution_check", "requestId": "unique-id",
		"ruleTitle": "Ask before sending work emails", "actionDescription": "Send from a script", "reason": "Weekly"}`)

	app.Wait("Unencrypted request from")
	if strings.Contains(app.Text(), "Send from a script") {
		t.Error("the request was shown before the owner allowed such requests")
	}
	app.Inspect("requests-plain-offer")
	app.Tap("Allow these")
	app.Wait("Send from a script", "The relay could have read or written this")
	app.Inspect("card-plain")
	app.Tap("Approve")
	harness.Eventually(t, "the answer", func() bool {
		return strings.Contains(call("GET", "pull?role=gateway&wait=5", ""),
			`{"type":"constitution_response","requestId":"unique-id","decision":"approved"}`)
	})
}

func TestBrowserPairingAndRemoval(t *testing.T) {
	relay, agent, app := harness.AnyRelay(t), harness.NewAgent(t), browser.Launch(t)
	app.SetUp(relay)
	code := app.PairingCode()
	wrong := code[:len(code)-4] + "0000"
	if wrong == code {
		wrong = code[:len(code)-4] + "1111"
	}
	agent.Run("pair", wrong, "--relay", relay.URL).Want(1)
	app.Wait("That code was wrong")
	app.Inspect("pair-wrong")
	agent.Run("pair", code, "--relay", relay.URL).Want(1)

	// The owner leaves the app to run the command.
	app.Tap("Get a new code")
	command := strings.Fields(app.WaitMatch(`agentcli pair CLAW-\S+ --relay \S+`))
	app.Reload()
	app.Wait(command[2])
	app.Open("about:blank")
	pairing := agent.Start(command[1:]...)
	pairing.Await("app")
	app.Open(relay.URL + "/#/agents")
	pairing.Wait().Want(0, "Paired")

	app.WaitUntil(`document.querySelector("a.row")?.click() ?? location.hash.length > "#/agents/".length`)
	app.Tap("Name")
	app.Fill("Name", "Work laptop")
	app.Inspect("agent-rename")
	app.Tap("Save")
	app.WaitGone("Rename agent")
	app.Tap("Remove agent")
	app.Wait("Remove Work laptop?")
	app.Inspect("agent-remove")
	app.Tap("Remove")
	app.Wait("No agents yet")
	wantStatus(t, agent.Run(askArgs("After removal", "--json")...), "error")

	other := harness.NewAgent(t)
	app.Pair(relay, other)
	other.Run("unpair").Want(0)
	app.Wait("Disconnected")
	app.Inspect("requests-disconnected")
}

func TestBrowserApprovesByKeyboard(t *testing.T) {
	app, agent := browser.Paired(t)
	check := agent.Start(askArgs("Without a pointer")...)
	app.WaitUntil(`document.querySelector(".guarded button:enabled")`)
	harness.Eventually(t, "Tab to reach Approve", func() bool {
		app.Press(kb.Tab)
		return browser.Eval[string](app, "document.activeElement.innerText") == "Approve"
	})
	app.Press(kb.Enter)
	check.Wait().Want(0, "APPROVED")
}

// staticHost serves the bundle under /app/ as any file server would, with no
// headers of its own. Raising the returned number publishes a new version.
func staticHost(t *testing.T) (url string, version *atomic.Int64) {
	version = new(atomic.Int64)
	worker, err := fs.ReadFile(bundle.Bundle(), "sw.js")
	harness.Must(t, err)
	mux := http.NewServeMux()
	mux.Handle("/app/", http.StripPrefix("/app", http.FileServerFS(bundle.Bundle())))
	mux.HandleFunc("/app/sw.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		_, _ = fmt.Fprintf(w, "%s\n// %d", worker, version.Load())
	})
	mux.HandleFunc("/framed", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, `<!doctype html><iframe src="/app/"></iframe>`)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return onLocalhost(server), version
}

func TestBrowserRunsAndUpdatesOnAnotherOrigin(t *testing.T) {
	host, version := staticHost(t)
	relay, agent, app := harness.AnyRelay(t), harness.NewAgent(t), browser.Launch(t)
	app.Open(host + "/app/")
	app.Fill("Setup string", relay.URL+"/#key="+relay.Key)
	app.Connect()
	app.Pair(relay, agent)
	app.WaitInstalled()

	check := agent.Start(askArgs("Across an update")...)
	app.Wait("Across an update")
	app.Run("globalThis.samePage = true")
	version.Add(1)
	app.WaitUntil("navigator.serviceWorker.ready.then(worker => worker.update()).then(worker => worker.waiting)")
	if strings.Contains(app.Text(), "new version") {
		t.Error("an update was offered in the middle of a decision")
	}
	app.Tap("Approve")
	check.Wait().Want(0, "APPROVED")
	app.Wait("A new version is ready")
	app.WaitUntil("globalThis.samePage")
	app.Inspect("requests-update")
	app.Tap("Update now")
	app.WaitUntil("!globalThis.samePage")
	app.Wait("Across an update Approved")

	// The page's own policy holds without the relay's headers.
	app.Run(`document.head.append(Object.assign(document.createElement("script"), {text: "globalThis.ran = true"}))`)
	harness.Eventually(t, "the policy to refuse inline code", func() bool {
		return strings.Contains(strings.Join(app.TakeProblems(), ""), "Content Security Policy")
	})
	app.WaitUntil("!globalThis.ran")
	app.Open(host + "/framed")
	app.WaitUntil(`frames[0].document.body?.innerText.includes("does not run inside another page")`)
}

func plainCall(t *testing.T, method, url, token, body string) string {
	t.Helper()
	request, err := http.NewRequestWithContext(harness.Context(t), method, url, strings.NewReader(body))
	harness.Must(t, err)
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	harness.Must(t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	harness.Must(t, err)
	return string(answer)
}
