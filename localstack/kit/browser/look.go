package browser

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
)

// Look is how the screen is set.
type Look struct {
	Width, Height int64
	Dark          bool
	// LargeText doubles the browser's text size.
	LargeText bool
}

// Phone is the look of a new tab.
var Phone = Look{Width: 390, Height: 844}

// SmallPhone is the smallest screen that the app is made for.
var SmallPhone = Look{Width: 320, Height: 568}

// SetLook changes the screen. Motion is always reduced, so that nothing is caught half-way.
func (p *Page) SetLook(look Look) {
	p.t.Helper()
	scheme, fontSize := "light", int64(16)
	if look.Dark {
		scheme = "dark"
	}
	if look.LargeText {
		fontSize *= 2
	}
	Call(p, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{
		Width: look.Width, Height: look.Height, DeviceScaleFactor: 1, Mobile: true,
	})
	Call(p, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{
		{Name: "prefers-color-scheme", Value: scheme},
		{Name: "prefers-reduced-motion", Value: "reduce"},
	}})
	Call(p, page.SetFontSizes, page.SetFontSizesParams{FontSizes: &page.FontSizes{Standard: fontSize}})
}

// Screenshot returns the screen as a PNG, at two pixels to the point.
func (p *Page) Screenshot() []byte {
	p.t.Helper()
	return p.capture(2)
}

func (p *Page) capture(scale int) []byte {
	p.t.Helper()
	// A guarded button is dimmed until it has been still for a moment.
	p.Run("new Promise(done => setTimeout(done, document.querySelector('.guarded') ? 1000 : 100))")
	clip := Eval[page.Viewport](p,
		fmt.Sprintf("({x: scrollX, y: scrollY, width: innerWidth, height: innerHeight, scale: %d})", scale))
	return Call(p, page.CaptureScreenshot, page.CaptureScreenshotParams{Clip: &clip}).Data
}

func (p *Page) save(path string, data []byte) {
	p.t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		p.t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o600); err != nil {
		p.t.Fatal(err)
	}
}

// Inspect fails the test if axe-core finds a violation on the current screen,
// a target is under 44 px, a button breaks a word, or the page scrolls sideways.
//
// When $SCREENS names a folder, it does so in light and dark, on a small phone
// and with large text, and saves a picture of each there as NAME.LOOK.png.
func (p *Page) Inspect(name string) {
	p.t.Helper()
	dir := os.Getenv("SCREENS")
	if dir == "" {
		p.checkAccess(name)
		return
	}
	for i, look := range []Look{
		Phone,
		{Width: 390, Height: 844, Dark: true},
		SmallPhone,
		{Width: 320, Height: 568, Dark: true, LargeText: true},
	} {
		p.SetLook(look)
		p.checkAccess(fmt.Sprintf("%s %+v", name, look))
		// The whole page or sheet, by growing the screen to fit it.
		look.Height = Eval[int64](p, `Math.min(2400, Math.max(innerHeight,
			document.querySelector("dialog[open]")?.scrollHeight + 24 || document.documentElement.scrollHeight))`)
		p.SetLook(look)
		p.save(filepath.Join(dir, fmt.Sprintf("%s.%d.png", name, i)), p.capture(1))
	}
	p.SetLook(Phone)
}

func (p *Page) checkAccess(name string) {
	p.t.Helper()
	if !Eval[bool](p, "'axe' in globalThis") {
		source, err := axeSource()
		if err != nil {
			p.t.Fatalf("%v; install it with localstack/tools.sh app", err)
		}
		p.Run(string(source))
	}
	for _, problem := range Eval[[]string](p, driverCall("accessProblems")) {
		p.t.Errorf("screen %s: %s", name, problem)
	}
}

// axeSource reads axe-core from the checkout that holds the working directory.
var axeSource = sync.OnceValues(func() ([]byte, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	for {
		source, err := os.ReadFile(filepath.Join(dir, "app/node_modules/axe-core/axe.min.js"))
		if err == nil || dir == filepath.Dir(dir) {
			return source, err
		}
		dir = filepath.Dir(dir)
	}
})
