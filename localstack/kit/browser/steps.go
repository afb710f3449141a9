package browser

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// Open loads an address afresh.
func (p *Page) Open(url string) {
	p.t.Helper()
	p.do("opening "+url, chromedp.Navigate("about:blank"), chromedp.Navigate(url))
}

// Reload loads the current address again.
func (p *Page) Reload() {
	p.t.Helper()
	p.do("reloading", chromedp.Reload())
}

// Go moves to a path in the app, such as "/settings".
func (p *Page) Go(path string) {
	p.t.Helper()
	// A button that is still at work may go back when it is done. One that opened a sheet waits for that.
	p.WaitUntil(`!(document.querySelector("dialog[open]") ?? document).querySelector("[aria-busy=true]")`)
	p.Run(fmt.Sprintf("location.hash = %q", path))
}

// Front brings the tab on screen, which hides the others.
func (p *Page) Front() {
	p.t.Helper()
	Call(p, page.BringToFront, cdp.Empty{})
}

// Text returns what the page says.
func (p *Page) Text() string {
	p.t.Helper()
	return Eval[string](p, "document.body.innerText")
}

// Wait waits until the page says each of the texts. Runs of white space count as one space.
func (p *Page) Wait(texts ...string) {
	p.t.Helper()
	for _, text := range texts {
		until[bool](p, fmt.Sprintf("for %q", text), driverCall("shows", text)+" || null")
	}
}

// WaitGone waits until the page does not say text.
func (p *Page) WaitGone(text string) {
	p.t.Helper()
	until[bool](p, fmt.Sprintf("for %q to go", text), "!"+driverCall("shows", text)+" || null")
}

// WaitMatch waits for text that matches a JavaScript regular expression, and returns it.
func (p *Page) WaitMatch(pattern string) string {
	p.t.Helper()
	return until[string](p, "for /"+pattern+"/", driverCall("match", pattern))
}

// WaitUntil waits until a JavaScript expression, awaited, is truthy.
func (p *Page) WaitUntil(expression string) {
	p.t.Helper()
	until[bool](p, "until "+expression, "(async () => (await ("+expression+")) ? true : null)()")
}

// Pull drags the element that a selector finds down by so many pixels, and lets go.
func (p *Page) Pull(selector string, down float64) {
	p.t.Helper()
	at := until[[2]float64](p, "to pull "+selector, fmt.Sprintf(
		"(box => box ? [box.x + box.width / 2, box.y + box.height / 2] : null)"+
			"(document.querySelector(%q)?.getBoundingClientRect())", selector))
	for _, event := range []input.DispatchTouchEventParams{
		{Type: "touchStart", TouchPoints: []*input.TouchPoint{{X: at[0], Y: at[1]}}},
		{Type: "touchMove", TouchPoints: []*input.TouchPoint{{X: at[0], Y: at[1] + down}}},
		{Type: "touchEnd", TouchPoints: []*input.TouchPoint{}},
	} {
		Call(p, input.DispatchTouchEvent, event)
	}
}

// Press sends keys, such as kb.Tab, to whatever has the focus.
func (p *Page) Press(keys string) {
	p.t.Helper()
	p.do("pressing keys", chromedp.KeyEvent(keys))
}

// Fill replaces the text of the field with that label.
func (p *Page) Fill(label, value string) {
	p.t.Helper()
	until[bool](p, fmt.Sprintf("to fill %q", label), driverCall("fill", label, value))
}

// Choose picks an option of the select with that label.
func (p *Page) Choose(label, option string) {
	p.t.Helper()
	until[bool](p, fmt.Sprintf("to choose %q for %q", option, label), driverCall("choose", label, option))
}

// PickFile gives a file to the file picker with that label.
func (p *Page) PickFile(label, path string) {
	p.t.Helper()
	input := driverCall("fileInput", label)
	p.WaitUntil(input)
	p.do("picking "+path, chromedp.SetUploadFiles(chromedp.JSPath(input), []string{path}, chromedp.NodeReady))
}

// Download runs start, and returns the path of the file that the page then saves.
func (p *Page) Download(start func()) string {
	p.t.Helper()
	dir := p.t.TempDir()
	Call(p, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: dir})
	start()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(40 * time.Millisecond) {
		files, _ := os.ReadDir(dir)
		if len(files) == 1 && !strings.HasPrefix(files[0].Name(), ".") &&
			filepath.Ext(files[0].Name()) != ".crdownload" {
			return filepath.Join(dir, files[0].Name())
		}
	}
	p.t.Fatalf("nothing was downloaded. The screen says:\n%s", p.Text())
	return ""
}
