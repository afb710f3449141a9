package browser

import (
	"context"
	"fmt"

	"github.com/chromedp/cdproto/backgroundservice"
	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/serviceworker"
	"github.com/chromedp/chromedp"
)

// AllowNotifications grants the permission, and sets what the browser hands out
// when the app subscribes: JSON with an endpoint and keys.
func (p *Page) AllowNotifications(subscription string) {
	p.t.Helper()
	Call(p, browser.SetPermission, browser.SetPermissionParams{
		Permission: &browser.PermissionDescriptor{Name: "notifications"}, Setting: "granted",
	})
	p.Run(fmt.Sprintf(`localStorage.setItem("test-subscription", %q)`, subscription))
}

// WaitInstalled waits until the service worker has stored the app and controls the page.
func (p *Page) WaitInstalled() {
	p.t.Helper()
	p.WaitUntil("navigator.serviceWorker.controller?.state === 'activated'")
}

// DeliverPush stops the service worker, wakes it with a push's decrypted payload,
// and waits for a notification. It asks DevTools, because Chromium can forget a
// notification that is being shown just as a page lists them.
func (p *Page) DeliverPush(payload string) {
	p.t.Helper()
	p.WaitInstalled()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	const service = backgroundservice.ServiceNameNotifications
	Call(p, backgroundservice.ClearEvents, backgroundservice.ClearEventsParams{Service: service})
	events := chromedp.Events(ctx, backgroundservice.BackgroundServiceEventReceived)
	Call(p, backgroundservice.SetRecording, backgroundservice.SetRecordingParams{Service: service, ShouldRecord: true})
	Call(p, backgroundservice.StartObserving, backgroundservice.StartObservingParams{Service: service})
	defer Call(p, backgroundservice.StopObserving, backgroundservice.StopObservingParams{Service: service})
	p.push(ctx, payload)
	for event, err := range events {
		if err != nil {
			break
		}
		if event.BackgroundServiceEvent.EventName == "Notification displayed" {
			return
		}
	}
	p.t.Fatal("the push showed no notification")
}

func (p *Page) push(ctx context.Context, payload string) {
	p.t.Helper()
	updates := chromedp.Events(ctx, serviceworker.WorkerRegistrationUpdated)
	Call(p, serviceworker.Enable, cdp.Empty{})
	defer Call(p, serviceworker.Disable, cdp.Empty{})
	for update, err := range updates {
		if err != nil {
			break
		}
		for _, registration := range update.Registrations {
			Call(p, serviceworker.StopAllWorkers, cdp.Empty{})
			Call(p, serviceworker.DeliverPushMessage, serviceworker.DeliverPushMessageParams{
				Origin: Eval[string](p, "location.origin"), RegistrationID: registration.RegistrationID, Data: payload,
			})
			return
		}
	}
	p.t.Fatal("the browser reported no service worker")
}

// WaitNotification waits for a notification whose title or body holds text, and returns both.
func (p *Page) WaitNotification(text string) string {
	p.t.Helper()
	return until[string](p, fmt.Sprintf("for a notification of %q", text), fmt.Sprintf(`navigator.serviceWorker.ready
		.then(worker => worker.getNotifications())
		.then(all => all.map(n => n.title + "\n" + n.body).find(said => said.includes(%q)) ?? null)`, text))
}
