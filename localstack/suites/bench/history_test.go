//go:build bench

package bench

import (
	"fmt"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/browser"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

func TestHistoryOf100000Entries(t *testing.T) {
	app := browser.Launch(t)
	app.SetUp(harness.StartRelay(t))
	for from := 0; from < 100_000; from += 10_000 {
		app.Run(fmt.Sprintf(`new Promise((done) => (indexedDB.open("agent-constitution").onsuccess = ({ target: { result: db } }) => {
			const tx = db.transaction("log", "readwrite");
			for (let i = %d, end = i + 10000; i < end; i++) tx.objectStore("log").add({
				time: 1.79e12 + i * 6e4, kind: "request", outcome: ["asked", "approved", "denied"][i %% 3], agentId: "a" + (i %% 4), agentName: "laptop",
				directives: ["Rule " + (i %% 15)], title: "deletes reports/" + i + ".txt", detail: "cd /home/dev/shop && rm reports/" + i + ".txt",
			});
			tx.oncomplete = () => done(db.close());
		}))`, from))
	}
	// timeTo runs a script, and returns the milliseconds until a frame that says text has been drawn.
	timeTo := func(text, script string) float64 {
		return browser.Eval[float64](app, fmt.Sprintf(`new Promise((done) => {
			const start = performance.now();
			new MutationObserver(() => {
				if (document.body.textContent.includes(%q)) requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
			}).observe(document.body, { childList: true, subtree: true, characterData: true });
			%s
		})`, text, script))
	}

	var times []float64
	for range 9 {
		app.Go("/")
		app.Reload()
		app.Wait("Requests")
		times = append(times, timeTo("reports/99999.txt", `location.hash = "#/history"`))
	}
	harness.Figure(t, "app: first screen of a history of 100,000 entries (median)", harness.Median(times), "ms", harness.AtMost(200))
	harness.Figure(t, "app: a search that reads all 100,000", timeTo("reports/0.txt", `
		const field = document.querySelector("input[type=search]");
		field.value = "reports/0.txt";
		field.dispatchEvent(new Event("input"));`), "ms", harness.Target{})
}
