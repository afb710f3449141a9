// Package browser drives the phone app in headless Chromium, as an owner would:
// by what is written on the screen. Each step waits until it can be done, and
// fails the test with the screen's text if it never can. An uncaught exception,
// a console error or a breach of the content security policy fails it too.
//
// The browser resolves no name but localhost, and never subscribes to a real
// push service.
package browser

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

// patience is how long one step may take on a loaded machine.
const patience = harness.Patience

// driver is the half of this package that runs in the page.
//
//go:embed driver.js
var driver string

// Page is one tab.
type Page struct {
	t   testing.TB
	ctx context.Context

	// tapped is where and when the last tap was.
	tapped   point
	tappedAt time.Time

	mu       sync.Mutex
	problems []string
}

// Launch starts a browser with an empty profile, and returns its tab, sized as
// a phone. The browser ends with the test.
func Launch(t testing.TB) *Page {
	t.Helper()
	return launch(t)
}

func launch(t testing.TB, more ...chromedp.ExecAllocatorOption) *Page {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("lang", "en-US"),
		chromedp.StartTimeout(patience),
		chromedp.WSURLReadTimeout(patience),
	)
	ctx, cancel := chromedp.NewExecAllocator(context.Background(), append(options, more...)...)
	t.Cleanup(cancel)
	return newPage(ctx, t)
}

// NewTab opens the current address in another tab of the same profile, in front.
func (p *Page) NewTab() *Page {
	p.t.Helper()
	tab := newPage(p.ctx, p.t)
	tab.Open(Eval[string](p, "location.href"))
	return tab
}

func newPage(parent context.Context, t testing.TB) *Page {
	t.Helper()
	ctx, cancel := chromedp.NewContext(parent)
	p := &Page{t: t, ctx: ctx}
	t.Cleanup(func() {
		cancel()
		p.mu.Lock()
		defer p.mu.Unlock()
		for _, problem := range p.problems {
			t.Errorf("the page reported: %s", problem)
		}
	})
	if err := chromedp.Listen(ctx, p.observe); err != nil {
		t.Fatalf("starting Chromium: %v", err)
	}
	p.OnLoad(driver)
	p.SetLook(Phone)
	return p
}

func (p *Page) observe(event any) {
	var problem string
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		problem = e.ExceptionDetails.Text
		if thrown := e.ExceptionDetails.Exception; thrown != nil {
			problem += " " + thrown.Description
		}
	case *runtime.EventConsoleAPICalled:
		if e.Type == "error" {
			for _, arg := range e.Args {
				problem += string(arg.Value) + arg.Description + " "
			}
		}
	case *log.EventEntryAdded:
		// A failed request is the app's to handle, and tests cause many.
		if e.Entry.Level == "error" && e.Entry.Source != "network" {
			problem = e.Entry.Text
		}
	}
	if problem != "" {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.problems = append(p.problems, problem)
	}
}

// TakeProblems returns the errors that the page has reported, which then no
// longer fail the test.
func (p *Page) TakeProblems() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	problems := p.problems
	p.problems = nil
	return problems
}

// Context returns the tab's chromedp context.
func (p *Page) Context() context.Context { return p.ctx }

// Call sends one DevTools command to the tab.
func Call[P, R any](p *Page, command cdp.Command[P, R], params P) R {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	result, err := chromedp.Call(ctx, command, params)
	if err != nil {
		p.t.Fatalf("DevTools command with %T: %v", params, err)
	}
	return result
}

// Eval returns the value of a JavaScript expression, awaited if it is a promise.
// T may be chromedp.Void.
func Eval[T any](p *Page, expression string) T {
	p.t.Helper()
	result, err := eval[T](p, expression)
	if err != nil {
		p.t.Fatalf("evaluating %.200s: %v", expression, err)
	}
	return result
}

func eval[T any](p *Page, expression string) (T, error) {
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	return chromedp.Run(ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// Run runs JavaScript in the page, and waits for it if it ends in a promise.
func (p *Page) Run(script string) {
	p.t.Helper()
	Eval[chromedp.Void](p, script)
}

// OnLoad runs a script in every page that the tab loads from now on, before the page's own.
func (p *Page) OnLoad(script string) {
	p.t.Helper()
	Call(p, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script})
}

func (p *Page) do(what string, actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, actions...); err != nil {
		p.t.Fatalf("%s: %v", what, err)
	}
}

// until evaluates an expression again and again, through reloads, until it is not null.
func until[T any](p *Page, what, expression string) T {
	p.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(40 * time.Millisecond) {
		result, err := eval[*T](p, expression)
		if err == nil && result != nil {
			return *result
		}
		if time.Now().After(deadline) || p.ctx.Err() != nil {
			screen, _ := eval[string](p, "document.body.innerText")
			p.t.Fatalf("gave up waiting %s (last error: %v). The screen says:\n%.3000s", what, err, screen)
		}
	}
}

// driverCall returns the JavaScript that calls a function of driver.js.
func driverCall(name string, args ...any) string {
	encoded := make([]string, len(args))
	for i, arg := range args {
		data, err := json.Marshal(arg)
		if err != nil {
			panic(err)
		}
		encoded[i] = string(data)
	}
	return fmt.Sprintf("testDriver.%s(%s)", name, strings.Join(encoded, ","))
}
