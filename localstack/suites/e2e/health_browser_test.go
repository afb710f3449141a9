//go:build browser

package e2e

import (
	"archive/zip"
	"bytes"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/agentconstitution/agent-constitution/localstack/kit/browser"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

func healthRead(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(healthSample(name))
	harness.Must(t, err)
	return string(data)
}

func healthZip(t *testing.T, xml string) string {
	t.Helper()
	var buf bytes.Buffer
	archive := zip.NewWriter(&buf)
	for name, content := range map[string]string{"apple_health_export/eksport.xml": xml, "apple_health_export/export_cda.xml": "<ClinicalDocument/>"} {
		entry, err := archive.Create(name)
		harness.Must(t, err)
		_, err = io.WriteString(entry, content)
		harness.Must(t, err)
	}
	harness.Must(t, archive.Close())
	return buf.String()
}

// healthShare shares what is ticked, and has the agent collect it.
func healthShare(app *browser.Page, agent *harness.Agent) {
	app.Tap("Share with")
	app.Wait("Waiting for")
	agent.Run("health", "sync").Want(0, "from the phone")
	app.WaitGone("Waiting for")
}

func TestBrowserHealth(t *testing.T) {
	app, agent := browser.Paired(t)
	// The sample's second day becomes the first of the last 7, and its first day falls outside them.
	ago := func(days int) string { return time.Now().AddDate(0, 0, -days).Format(time.DateOnly) }
	export := healthZip(t, strings.NewReplacer("2024-03-01", ago(7), "2024-03-02", ago(6), "2024-03-03", ago(5), "2024-03-04", ago(4)).
		Replace(healthRead(t, "export.xml")))

	app.Go("/settings")
	app.Tap("Health")
	app.Wait("cannot read Apple Health")
	app.Inspect("health-start")
	app.PickFile("Pick an export", agent.Write("half.zip", export[:len(export)/2]))
	app.Tap("Share with")
	app.Wait("cut short")
	app.Inspect("health-bad-file")

	app.Tap("Change")
	app.PickFile("Pick an export", agent.Write("export.zip", export))
	app.Choose("Days", "Last 7 days")
	app.Tap("Weight")
	app.Inspect("health-choice")
	app.Tap("Share with")
	app.Wait("Waiting for")
	app.Inspect("health-waiting")

	app.Reload()
	app.Wait("Waiting for")
	agent.Run("health", "sync").Want(0, "2 days")
	app.Wait("2 days arrived", ago(6)+" to "+ago(5), "Steps "+ago(6)+" to "+ago(5)+" 2 days", "Body fat "+ago(6)+" 1 day")
	app.Inspect("health-arrived")

	// The sample's comments work out each of these by arithmetic.
	page := agent.Read("personal/health.md")
	harness.Contains(t, page,
		"| "+ago(6)+" | 5321 | 3.72 | 7 | 350 | 38 | 8.25 | 1.5 | 2 | 3.75 | 57 | 98.5 | 45.5 | 44.2 | 19.4 |",
		"| Steps | 8642 | "+ago(5)+" |", "| Running | 38 | 245 |", "| Traditional Strength Training | 45 | 200 |", "5 days old")
	if strings.Contains(page, "Weight") || strings.Contains(page, ago(7)) || strings.Count(page, "| Running") != 1 {
		t.Errorf("the dashboard shows what was not shared:\n%s", page)
	}

	app.Tap("Paste JSON")
	app.Fill("Health Auto Export's JSON", strings.Replace(healthRead(t, "auto.json"), `"st"`, `"<b>rocks</b>"`, 1))
	app.Tap("Continue")
	app.Tap("Share with")
	app.Wait("none of the chosen metrics in those days")
	app.Choose("Days", "All days")
	app.Tap("Tick all")
	healthShare(app, agent)
	app.Wait("1 day arrived", `Weight: unknown unit "<b>rocks</b>"`)
	app.Inspect("health-warning")
	harness.Contains(t, agent.Read("personal/health-history/2024-03-02.json"), `"steps": 5321`, `"sleep_hours": 7.25`, `"active_kcal": 245`)
}

func TestBrowserHealthIsStoppedAndWithdrawn(t *testing.T) {
	app, agent := browser.Paired(t)
	agent.Run("heartbeat").Want(0)
	app.Go("/health")
	export := agent.Write("export.xml", healthRead(t, "export.xml"))
	pick := func() {
		app.PickFile("Pick an export", export)
		app.Choose("Days", "All days")
	}

	pick()
	app.Tap("Share with")
	app.Wait("Waiting for")
	app.Tap("Stop sending")
	app.Wait("Recalled from the relay")
	app.Inspect("health-stopped")
	agent.Run("health", "sync").Want(0, "No new health data")
	agent.Run("health", "history", "--json").Want(0, "[]")
	app.Wait("stored none of it", "No health data")

	pick()
	app.Tap("Active energy")
	healthShare(app, agent)
	harness.Contains(t, agent.Read("personal/health.md"), "| Running | 38 |  |", "74.84")
	app.Wait("Weight 2024-03-02 1 day")
	app.Tap("Weight")
	app.Inspect("health-withdraw")
	app.Tap("Remove from the agent")
	app.Wait("Not removed yet: Weight")
	app.WaitGone("has not left the phone")
	agent.Run("health", "sync").Want(0, "withdrew", "1 day")
	app.Wait("confirms that it removed Weight")
	app.WaitGone("Weight 2024-03-02")
	app.Inspect("health-withdrawn")
	if files := agent.Read("personal/health.md") + agent.Read("personal/health-history/2024-03-02.json"); strings.Contains(files, "74.84") {
		t.Errorf("the weight is still there:\n%s", files)
	}

	agent.Run("health", "forget").Want(0, "all health data from 3 days")
	app.Wait("No health data")
	agent.Run("health", "latest").Want(1, "no health data yet")
}
