//go:build browser

package e2e

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/browser"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

// filmed returns a page's screen as a camera's picture.
func filmed(t *testing.T, page *browser.Page) *image.Gray {
	screen, err := png.Decode(bytes.NewReader(page.Screenshot()))
	harness.Must(t, err)
	picture := image.NewGray(image.Rect(0, 0, 780, 1000))
	draw.Draw(picture, picture.Bounds(), screen, image.Point{}, draw.Src)
	return picture
}

func TestBrowserAnInvitationSurvivesMistakesAndALostNetwork(t *testing.T) {
	owner, _, relay := appOnWatchedRelay(t)
	owner.WaitInstalled()
	openDevices(owner)
	relay.away.Store(true)
	owner.Tap("Add a device")
	owner.Wait("No invitation", "Can’t reach the relay")
	relay.away.Store(false)
	owner.Tap("Get a new invitation")
	link := owner.WaitMatch(invitationPattern)
	laptop := browser.LaunchWithCamera(t, filmed(t, owner))

	// The owner follows the link on the wrong device, which does not spend it.
	owner.Open(link)
	owner.Tap("Join")
	owner.Wait("This device made that invitation")
	owner.Go("/")
	owner.Wait("is open")
	owner.Inspect("devices-open")

	// The other device was given the setup string first, and joins in the middle of its first run.
	laptop.Open(relay.URL + "/#key=" + relay.Key)
	laptop.Tap("Connect")
	waitForScreen(laptop, "Choose your rules")
	laptop.WaitInstalled()
	laptop.Tap("Back")
	laptop.Tap("I have an invitation")
	laptop.Tap("Scan code")
	laptop.WaitUntil(fmt.Sprintf(`document.querySelector("input")?.value === %q`, link))
	laptop.Go("/")
	laptop.Tap("Keep localhost")
	waitForScreen(laptop, "Choose your rules")
	laptop.Open(link)
	laptop.Wait("Join an agent")
	relay.away.Store(true)
	laptop.Tap("Join")
	laptop.Wait("Can’t reach the relay")
	relay.away.Store(false)
	laptop.Tap("Join")
	laptop.Wait("Waiting for the owner’s app")
	owner.TapIn("is open", "Continue")
	code := laptop.WaitMatch(deviceCodePattern)
	owner.Wait(code)

	// Both come back to where they were, and the owner refuses.
	laptop.Reload()
	laptop.Wait(code, "--add")
	owner.Go("/")
	owner.TapIn("waits to be admitted", "Continue")
	owner.Wait(code)
	owner.Tap("Do not admit it")
	laptop.Wait("This device did not join")
	laptop.Inspect("devices-refused")

	// A new invitation ends the one before.
	openDevices(owner)
	owner.Tap("Add a device")
	first := owner.WaitMatch(invitationPattern)
	owner.Tap("Get a new invitation")
	owner.WaitGone(first)
	laptop.Open(owner.WaitMatch(invitationPattern))
	laptop.Tap("Join")
	owner.Wait(laptop.WaitMatch(deviceCodePattern))
	laptop.Open(first)
	laptop.Tap("Join")
	laptop.Wait("was cancelled")
}

func TestBrowserTheOwnersLaptopIsAdmittedWithThePasskeyNotifiedAndRemovedOffline(t *testing.T) {
	owner, agent, relay := appOnWatchedRelay(t)
	laptop, passkey := browser.Launch(t), owner.AddAuthenticator(true)
	addCustomItem(owner, "Token", "key", "secret")
	owner.Tap("Create a passkey")
	owner.Wait("Locked with")
	openDevices(owner)
	owner.Tap("Add a device")
	laptop.Open(owner.WaitMatch(invitationPattern))
	laptop.Tap("Join")
	agent.Run("pair", laptop.WaitMatch(pairingCodePattern), "--add").Want(0)
	owner.Choose("Whose is it?", "Mine")
	owner.Fill("Device name", "Laptop")
	passkey.SkipVerification(true)
	owner.Tap("The codes match: admit it")
	owner.Wait("You were not verified")
	passkey.SkipVerification(false)
	owner.Tap("The codes match: admit it")
	owner.Wait("Not confirmed by the agent yet", "agentcli heartbeat")
	owner.WaitSent()
	agent.Run("heartbeat").Want(0)

	laptop.AllowNotifications(relay.subscription(t))
	laptop.Tap("Turn on notifications")
	waitForScreen(laptop, "Notifications")
	laptop.Tap("Turn on notifications")
	laptop.Wait("Notifications are on")
	laptop.WaitGone("cannot notify you")
	laptop.WaitInstalled()
	laptop.Open(relay.URL + "/manifest.json")
	held := agent.Hook("rm -rf ~/photos")
	harness.Eventually(t, "a push to the laptop", func() bool { return relay.pushes.Load() > 0 })
	laptop.DeliverPush(`{"channelId": "x"}`)
	laptop.WaitNotification("photos")
	laptop.Open(relay.URL + "/")
	laptop.Wait("rm -rf ~/photos")
	owner.Go("/")
	owner.Wait("Stop asking for a while")
	if text := laptop.Text(); strings.Contains(text, "Stop asking") || strings.Contains(text, "Always allow") {
		t.Errorf("a guest is offered a grant: %s", text)
	}
	laptop.Tap("Approve")
	rulesWantAllowed(t, held)
	owner.Wait("Approved by Owner, used")

	// One person's two devices are not two people, under a rule from a file too.
	agent.Write("../.agent-constitution/rules.toml", "[[rule]]\ntitle = \"Two\"\neffects = [\"deploy\"]\npeople = 2\n")
	agent.Hook("terraform apply").Wait().Want(0, "deny", "only one person")
	agent.Run("heartbeat").Want(0)
	owner.Wait("A rule takes two people, and there is one")

	openDevices(owner)
	owner.WaitInstalled()
	relay.away.Store(true)
	owner.Tap("Remove Laptop")
	owner.TapIn("needs a new invitation", "Remove")
	owner.Wait("Removal not confirmed yet")
	owner.Inspect("devices-removing")
	relay.away.Store(false)
	owner.WaitSent()
	agent.Run("heartbeat").Want(0)
	owner.WaitGone("Removal not confirmed yet")
	laptop.Wait("Disconnected")
}
