//go:build browser

package e2e

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"rsc.io/qr"

	"github.com/agentconstitution/agent-constitution/localstack/kit/browser"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

func TestBrowserFirstRunAndEveryTab(t *testing.T) {
	relay, agent, app := startWatchedRelay(t), harness.NewAgent(t), browser.Launch(t)
	app.Open(relay.URL + "/#key=" + relay.Key)
	app.Wait("Setup string")
	if address := browser.Eval[string](app, "location.href"); strings.Contains(address, relay.Key) {
		t.Errorf("the key is still in the address %s", address)
	}
	app.Inspect("first-welcome")
	app.Tap("Connect")

	app.Wait("Choose your rules", "Ask before deleting files")
	app.Inspect("first-rules")
	app.Tap("Continue")

	app.Wait("go install github.com/agentconstitution/agent-constitution/agentcli@latest", "agentcli init")
	agent.Run("setup", "--host", "claude-code").Want(0)
	app.Inspect("first-hook")
	app.Tap("Continue")

	command := strings.Fields(app.WaitMatch(`agentcli pair CLAW-\S+ --relay \S+`))
	app.Inspect("first-pair")
	agent.Run(command[1:]...).Want(0)
	app.Wait("Paired with")
	app.Reload()
	app.Wait("Paired with")
	app.Inspect("first-paired")
	app.AllowNotifications(relay.subscription(t))
	app.Tap("Continue")

	app.Wait("Turn on notifications")
	app.Inspect("first-notifications")
	app.Tap("Turn on notifications")
	app.Tap("Send a test")
	harness.Eventually(t, "the test push", func() bool { return relay.pushes.Load() > 0 })
	app.DeliverPush(`{"test": true}`)
	app.WaitNotification("Notifications work")
	app.Inspect("first-notifications-on")
	app.Tap("Continue")

	sample := app.WaitMatch(`agentcli check .*`)
	app.Inspect("first-sample")
	check := harness.Start(t, agent.Exec("sh", "-c", sample))
	app.Tap("Approve")
	check.Wait().Want(0, "APPROVED")
	app.Wait("You’re set")
	app.WaitGone("has reported no hook")
	app.Inspect("first-done")
	app.Tap("Done")

	hook := agent.Hook("rm -r ~/photos/2024")
	app.Wait("rm -r ~/photos/2024", "Ask before deleting files")
	app.Inspect("card-gate")
	app.Tap("Deny with a note")
	app.Inspect("card-note")
	app.Tap("Deny and send note")
	hook.Wait()
	agent.Run("heartbeat").Want(0)

	for _, stop := range []struct{ tap, title, says string }{
		{"Rules", "Rules", "Enforced"},
		{"Vault", "Vault", "The vault is empty"},
		{"Compliance", "Compliance", "Not tested yet"},
		{"Agents", "Agents", "Protected"},
		{"Settings", "Settings", "Notifications On"},
	} {
		app.Tap(stop.tap)
		waitForScreen(app, stop.title)
		app.Wait(stop.says)
		app.Inspect("tab-" + strings.ToLower(stop.title))
	}
	for _, row := range []string{"Notifications", "Relay", "History", "Health", "Backup"} {
		app.Tap(row)
		waitForScreen(app, row)
		app.Inspect("settings-" + strings.ToLower(row))
		app.Run("history.back()")
		waitForScreen(app, "Settings")
	}
	app.Tap("Back")
	app.Tap("Protected")
	app.Wait("Remove agent")
	app.Inspect("agent")

	app.Tap("History")
	app.Wait("Outcome", "Say hello to my phone Approved")
	app.Inspect("agent-history")

	app.Tap("Requests")
	app.Wait("Nothing is waiting", "Say hello to my phone Approved")
	app.Inspect("tab-requests")
}

func waitForScreen(app *browser.Page, title string) {
	app.WaitUntil(fmt.Sprintf(`document.querySelector("h1")?.innerText === %q && !document.querySelector(".loading")`, title))
}

func TestBrowserFirstRunWarnsOfAMissingHook(t *testing.T) {
	relay, agent, app := harness.AnyRelay(t), harness.NewAgent(t), browser.Launch(t)
	app.Open(relay.URL + "/#key=" + relay.Key)
	app.Tap("Connect")
	for _, title := range []string{"Choose your rules", "Set up the agent"} {
		waitForScreen(app, title)
		app.Tap("Continue")
	}
	agent.Run("pair", app.WaitMatch(`CLAW-\w+`), "--relay", relay.URL).Want(0)
	app.Tap("Continue")
	app.Tap("Not now")
	check := agent.Start(askArgs("With no hook")...)
	app.Tap("Deny")
	check.Wait().Want(1, "DENIED")
	app.Wait("The agent has reported no hook", "agentcli init")
	app.Inspect("first-done-unhooked")
}

func TestBrowserFirstRunOnAnIPhoneInstallsThenScans(t *testing.T) {
	relay := harness.AnyRelay(t)
	setup := relay.URL + "/#key=" + relay.Key
	app := browser.LaunchWithCamera(t, photographed(t, setup))
	app.OnLoad(`navigator.standalone = location.search === "?installed"
		Object.defineProperty(navigator, "maxTouchPoints", {value: 5})`)
	app.Open(setup)
	app.Wait("Add it to your Home Screen first", "Copy the setup string")
	app.Inspect("first-install")
	app.WaitUntil(`[...document.querySelectorAll("li")].map(li => getComputedStyle(li, "::before").content).join() === '"1","2","3","4"'`)

	app.Open(relay.URL + "/?installed")
	app.Run(fmt.Sprintf("navigator.clipboard.readText = async () => %q", relay.URL+"/#key=not-the-key"))
	app.Wait("Setup string")
	app.Inspect("first-installed")
	app.Tap("Paste")
	app.Tap("Connect")
	app.Wait("does not accept that key")
	app.Inspect("first-wrong-key")

	app.Run(`const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices)
		const aimed = new Promise(done => globalThis.aim = done)
		navigator.mediaDevices.getUserMedia = wanted => aimed.then(async () => globalThis.camera = await open(wanted))`)
	app.Tap("Scan code")
	app.Wait("Scan the setup code")
	app.Inspect("first-scan")
	app.Run("aim()")
	app.WaitUntil("globalThis.camera && !camera.active")
	app.Connect()
}

// photographed returns a QR code as a camera sees it on a screen: tilted, grey on grey, and grainy.
func photographed(t *testing.T, text string) *image.Gray {
	code, err := qr.Encode(text, qr.M)
	harness.Must(t, err)
	picture := image.NewGray(image.Rect(0, 0, 640, 480))
	sin, cos := math.Sincos(0.2)
	module, middle, grain := 320/float64(code.Size), float64(code.Size)/2, rand.New(rand.NewPCG(1, 2))
	for i := range picture.Pix {
		x, y := float64(i%640-320)/module, float64(i/640-240)/module
		picture.Pix[i] = 190
		if code.Black(int(math.Floor(x*cos+y*sin+middle)), int(math.Floor(y*cos-x*sin+middle))) {
			picture.Pix[i] = 60
		}
		picture.Pix[i] += uint8(grain.IntN(12))
	}
	return picture
}

func TestBrowserSaysWhyItCannotRun(t *testing.T) {
	relay, app := harness.AnyRelay(t), browser.Launch(t)
	app.OnLoad(`if (location.search === "?no-locks") delete Navigator.prototype.locks
		if (location.search === "?no-keys") {
			const put = IDBObjectStore.prototype.put
			IDBObjectStore.prototype.put = function (value, key) { return put.call(this, value instanceof CryptoKey ? null : value, key) }
		}`)
	app.Open(relay.URL + "/?no-locks")
	app.Wait("This browser lacks Web Locks")
	app.Inspect("unsupported")

	app.Open(relay.URL + "/?no-keys#key=" + relay.Key)
	app.Tap("Connect")
	app.Wait("can’t keep a signing key")

	app.Run(`new Promise(done => indexedDB.open("agent-constitution", 999).onsuccess = event => done(event.target.result.close()))`)
	app.Open(relay.URL + "/")
	app.Wait("A newer version of the app")
}
