package browser

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/chromedp/cdproto/input"
)

// Tap taps the button, link, switch or option with that text or label, once it
// is enabled. A whole match is preferred to a prefix, and a prefix to a part.
func (p *Page) Tap(name string) {
	p.t.Helper()
	p.TapIn("", name)
}

// TapIn is Tap within the smallest card, group, banner, row or sheet that says within.
func (p *Page) TapIn(within, name string) {
	p.t.Helper()
	p.tap(within, name)
}

// tap returns when the tap that hit was made.
func (p *Page) tap(within, name string) time.Time {
	p.t.Helper()
	for {
		at := p.aim(within, name)
		when := time.Now()
		p.clickAt(at, when)
		p.tapped, p.tappedAt = at, when
		// This fails if the tap has left the page, and then it did not miss.
		if missed, _ := eval[bool](p, driverCall("missed")); !missed {
			return when
		}
	}
}

// DoubleTap taps twice in one place: the second time as soon as the JavaScript
// expression is true, and dated as a quick finger's however slow the machine is.
func (p *Page) DoubleTap(within, name, between string) {
	p.t.Helper()
	first := p.tap(within, name)
	p.WaitUntil(between)
	p.clickAt(p.tapped, first.Add(doubleTapTime/2))
	p.tappedAt = time.Now()
}

// TapPoint taps whatever is at a place on the screen.
func (p *Page) TapPoint(x, y float64) {
	p.t.Helper()
	p.clickAt(point{x, y}, time.Now())
}

func (p *Page) clickAt(at point, when time.Time) {
	p.t.Helper()
	for _, kind := range []input.DispatchMouseEventType{"mousePressed", "mouseReleased"} {
		Call(p, input.DispatchMouseEvent, input.DispatchMouseEventParams{
			Type: kind, X: at.X, Y: at.Y, Button: "left", ClickCount: 1,
			Timestamp: input.TimeSinceEpoch(float64(when.UnixMicro()) / 1e6),
		})
	}
}

// The app drops a tap that comes this soon after another, and this near it.
const (
	doubleTapTime = 550 * time.Millisecond
	doubleTapSize = 48
)

type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// aim waits until a tap on something would count, and returns where it is.
func (p *Page) aim(within, name string) point {
	p.t.Helper()
	for {
		at := until[point](p, strings.TrimSpace(fmt.Sprintf("to tap %q %s", name, within)),
			driverCall("point", name, within, true))
		early := doubleTapTime - time.Since(p.tappedAt)
		if early <= 0 || math.Hypot(at.X-p.tapped.X, at.Y-p.tapped.Y) > doubleTapSize {
			return at
		}
		time.Sleep(early)
	}
}
