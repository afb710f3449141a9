//go:build bench

package bench

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"github.com/agentconstitution/agent-constitution/localstack/kit/browser"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

// healthProcessField reads a number from Linux's status of a process, or 0.
func healthProcessField(pid int, name string) int {
	status, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/status")
	_, rest, _ := strings.Cut(string(status), "\n"+name+":")
	n, _ := strconv.Atoi(strings.Fields(rest + " 0")[0])
	return n
}

// healthRendererPeak is the peak resident memory, in MB, of this test's largest
// Chromium renderer: the process that holds the page and its worker. own leaves
// out the files mapped there, chiefly Chromium's code, which all its processes share.
func healthRendererPeak(t *testing.T) (whole, own float64) {
	t.Helper()
	paths, err := filepath.Glob("/proc/[0-9]*/cmdline")
	harness.Must(t, err)
	peak, mapped := 0, 0
	for _, path := range paths {
		pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
		ancestor := pid
		for ancestor > 0 && ancestor != os.Getpid() {
			ancestor = healthProcessField(ancestor, "PPid")
		}
		if ancestor == 0 {
			continue
		}
		command, _ := os.ReadFile(path)
		if kb := healthProcessField(pid, "VmHWM"); kb > peak && strings.Contains(string(command), "--type=renderer") {
			peak, mapped = kb, healthProcessField(pid, "RssFile")
		}
	}
	if peak == 0 {
		t.Fatal("found no renderer in /proc; this benchmark needs Linux")
	}
	return float64(peak) * 1024 / 1e6, float64(peak-mapped) * 1024 / 1e6
}

func TestHealthFilterInTheBrowser(t *testing.T) {
	export := generateHealthExport(t, 1e9)
	for _, period := range []struct {
		name string
		days int
	}{{"Last 30 days", 29}, {"All days", len(export.steps)}} { // the export ends yesterday
		t.Run(period.name, func(t *testing.T) {
			app, agent := browser.Paired(t)
			// DevTools would keep a copy of every request in the renderer.
			browser.Call(app, network.Disable, cdp.Empty{})
			app.Go("/health")
			app.PickFile("Pick an export", export.path)
			app.Choose("Days", period.name)
			app.Run(`window.longestPause = 0;
				let last = performance.now();
				setInterval(() => { longestPause = Math.max(longestPause, performance.now() - last); last = performance.now(); }, 10)`)
			start := time.Now()
			app.Tap("Share with")
			app.Wait("Reading the export")
			// Each phase can outlast a step's patience. Linux's peak can be reset, so it is read throughout.
			var whole, own float64
			sample := func() {
				if nowWhole, nowOwn := healthRendererPeak(t); nowWhole > whole {
					whole, own = nowWhole, nowOwn
				}
			}
			waitWhile := func(text string) {
				for deadline := time.Now().Add(10 * time.Minute); time.Now().Before(deadline); time.Sleep(250 * time.Millisecond) {
					sample()
					if !strings.Contains(strings.ToLower(app.Text()), text) {
						return
					}
				}
			}
			waitWhile("reading the export")
			name := "health, 1 GB in the browser, " + strings.ToLower(period.name) + ": "
			harness.Figure(t, name+"filtering", time.Since(start).Seconds(), "s", harness.Target{})
			harness.Figure(t, name+"filtering, whole renderer", whole, "MB", harness.AtMost(300))
			app.Wait("Stop sending")
			waitWhile("keep the app open")
			app.Wait("Waiting for")
			sample()
			harness.Figure(t, name+"longest pause", browser.Eval[float64](app, "longestPause"), "ms", harness.AtMost(200))

			agent.Run("health", "sync").Want(0)
			app.Wait("days arrived")
			sample()
			harness.Figure(t, name+"until confirmed, whole renderer", whole, "MB", harness.AtMost(300))
			harness.Figure(t, name+"until confirmed, less shared code", own, "MB", harness.Target{})
			export.check(t, agent, period.days)
		})
	}
}
