package browser

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

// Session drives a browser other than Chromium, over WebDriver, with the basic
// steps of a Page. These browsers call their makers as they start, so use one
// only in a test binary that has no network but loopback.
type Session struct {
	t   testing.TB
	url string
}

// Firefox starts the one in .tools, headless and with an empty profile.
func Firefox(t testing.TB) *Session {
	t.Helper()
	port := freePort(t)
	start(t, harness.Env(t.TempDir()), harness.Tool(t, "firefox", "geckodriver"), "--port", port)
	return newSession(t, port, map[string]any{"moz:firefoxOptions": map[string]any{
		"binary": harness.Tool(t, "firefox", "FirefoxApp/firefox"), "args": []string{"-headless"},
	}})
}

// WebKit starts WebKitGTK on a display of its own. It keeps its storage in memory.
func WebKit(t testing.TB) *Session {
	t.Helper()
	home, port := t.TempDir(), freePort(t)
	display := start(t, harness.Env(home), "Xvfb", "-displayfd", "1", "-screen", "0", "800x1000x24").FirstLine()
	// Its toolbar would keep the window wider than a phone.
	theme := filepath.Join(home, ".config", "gtk-3.0")
	harness.Must(t, os.MkdirAll(theme, 0o700))
	harness.Must(t, os.WriteFile(filepath.Join(theme, "gtk.css"), []byte("*{min-width:0;padding:0;margin:0}"), 0o600))
	start(t, append(harness.Env(home), "DISPLAY=:"+display), "WebKitWebDriver", "--port="+port)
	return newSession(t, port, map[string]any{})
}

// start runs a program until the test ends. Asked to stop, it cleans up after itself.
func start(t testing.TB, env []string, program string, args ...string) *harness.Process {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Env = env
	process := harness.Start(t, cmd)
	t.Cleanup(func() {
		process.Signal(syscall.SIGTERM)
		process.Wait()
	})
	return process
}

func freePort(t testing.TB) string {
	t.Helper()
	port, err := harness.FreePort()
	harness.Must(t, err)
	return port
}

func newSession(t testing.TB, port string, capabilities map[string]any) *Session {
	t.Helper()
	s := &Session{t: t, url: "http://127.0.0.1:" + port}
	harness.Eventually(t, "the WebDriver server", func() bool { return s.call("GET", "/status", nil, nil) == nil })
	var opened struct{ SessionID string }
	wanted := map[string]any{"capabilities": map[string]any{"alwaysMatch": capabilities}}
	harness.Must(t, s.call("POST", "/session", wanted, &opened))
	s.url += "/session/" + opened.SessionID
	t.Cleanup(func() { harness.Must(t, s.call("DELETE", "", nil, nil)) })
	s.post("/window/rect", map[string]int64{"width": Phone.Width, "height": Phone.Height})
	return s
}

func (s *Session) call(method, path string, params, result any) error {
	var body []byte
	if params != nil {
		body, _ = json.Marshal(params) // Maps of plain values.
	}
	request, err := http.NewRequest(method, s.url+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	response, err := (&http.Client{Timeout: harness.Patience}).Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s %s: %.500s", method, path, answer)
	}
	return json.Unmarshal(answer, &struct{ Value any }{result})
}

func (s *Session) post(path string, params any) {
	s.t.Helper()
	harness.Must(s.t, s.call("POST", path, params, nil))
}

// until evaluates an expression, awaited, until it is not null, and stores it in result.
func (s *Session) until(what, expression string, result any) {
	s.t.Helper()
	eval := func(expression string, into any) error {
		// The driver is installed once in each page, since it remembers where a tap was aimed.
		script := "if (!window.testDriver) {" + driver + "window.testDriver = testDriver}\nreturn " + expression
		return s.call("POST", "/execute/sync", map[string]any{"script": script, "args": []any{}}, into)
	}
	for deadline := time.Now().Add(patience); ; time.Sleep(100 * time.Millisecond) {
		var value json.RawMessage
		err := eval(expression, &value)
		if err == nil && len(value) > 0 && string(value) != "null" {
			harness.Must(s.t, json.Unmarshal(value, result))
			return
		}
		if time.Now().After(deadline) {
			var screen string
			_ = eval("document.body.innerText", &screen)
			s.t.Fatalf("gave up waiting %s (last error: %v). The screen says:\n%.3000s", what, err, screen)
		}
	}
}

// Open loads an address.
func (s *Session) Open(url string) {
	s.t.Helper()
	s.post("/url", map[string]string{"url": url})
}

// Reload loads the current address again.
func (s *Session) Reload() {
	s.t.Helper()
	s.post("/refresh", struct{}{})
}

// Wait is like Page.Wait.
func (s *Session) Wait(texts ...string) {
	s.t.Helper()
	for _, text := range texts {
		s.WaitUntil(driverCall("shows", text))
	}
}

// WaitUntil waits until a JavaScript expression is truthy.
func (s *Session) WaitUntil(expression string) {
	s.t.Helper()
	s.until("until "+expression, "("+expression+") ? true : null", new(bool))
}

// WaitMatch is like Page.WaitMatch.
func (s *Session) WaitMatch(pattern string) (match string) {
	s.t.Helper()
	s.until("for /"+pattern+"/", driverCall("match", pattern), &match)
	return match
}

// Fill is like Page.Fill.
func (s *Session) Fill(label, value string) {
	s.t.Helper()
	s.until("to fill "+label, driverCall("fill", label, value), new(bool))
}

// Tap is like Page.Tap.
func (s *Session) Tap(name string) {
	s.t.Helper()
	for missed := true; missed; {
		var at point
		s.until("to tap "+name, driverCall("point", name, "", true), &at)
		s.clickAt(at)
		s.until("for the tap on "+name, driverCall("missed"), &missed)
	}
}

func (s *Session) clickAt(at point) {
	s.t.Helper()
	s.post("/actions", map[string]any{"actions": []any{map[string]any{
		"type": "pointer", "id": "finger",
		"actions": []map[string]any{
			{"type": "pointerMove", "x": int(at.X), "y": int(at.Y)},
			{"type": "pointerDown", "button": 0},
			{"type": "pointerUp", "button": 0},
		},
	}}})
	// The next tap must not read as this one's second.
	time.Sleep(doubleTapTime)
}
