//go:build browser

package e2e

import (
	"encoding/csv"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/browser"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

func downloaded(t *testing.T, app *browser.Page, button string) (path, text string) {
	t.Helper()
	path = app.Download(func() { app.Tap(button) })
	data, err := os.ReadFile(path)
	harness.Must(t, err)
	return path, string(data)
}

func TestBrowserHistoryIsSearchedFilteredAndExported(t *testing.T) {
	app, agent := browser.Paired(t)
	for action, button := range map[string]string{"=HYPERLINK(<b>report</b>)": "Approve", "Wire the money": "Deny"} {
		check := agent.Start(askArgs(action)...)
		app.TapIn(action, button)
		check.Wait()
	}
	app.Go("/history")
	app.Wait("Wire the money Denied", "=HYPERLINK(<b>report</b>) Approved")
	app.Inspect("history")
	app.Tap("Wire the money")
	app.Wait("Rule A rule that nobody wrote")
	app.Inspect("history-entry")
	app.Reload()

	app.Fill("Search", "no such thing")
	app.Wait("Nothing matches")
	app.Inspect("history-no-match")
	app.Fill("Search", "REPORT")
	app.Tap("Filter by")
	app.Choose("Rule", "A rule that nobody wrote")
	app.Choose("Outcome", "Approved")
	app.Wait("(<b>report</b>) Approved")
	app.WaitGone("Wire the money")
	app.Inspect("history-filtered")

	app.Tap("Export")
	app.Inspect("history-export")
	_, text := downloaded(t, app, "CSV")
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil || len(rows) != 2 || !slices.Contains(rows[1], "'=HYPERLINK(<b>report</b>)") {
		t.Fatalf("%v in %s", err, text)
	}
	app.Tap("Export")
	_, text = downloaded(t, app, "JSON")
	harness.Contains(t, text, `"title": "=HYPERLINK(<b>report</b>)"`)
}

func TestBrowserBackupRestoresIntoAnEmptyProfile(t *testing.T) {
	const card, passphrase = "9731558046207316", "tidy otter lamp"
	old, agent := browser.Paired(t)
	old.AddAuthenticator(true)
	check := agent.Start(askArgs("=Send the report")...)
	old.TapIn("Send the report", "Approve")
	check.Wait().Want(0)
	old.Go("/rules")
	old.Tap("Write a rule")
	old.Fill("Rule", "Ask before booking travel")
	old.Tap("Save rule")
	old.Wait("Ask before booking travel Advisory")
	old.Go("/vault")
	old.Tap("Add an item")
	old.Tap("Payment card")
	for label, value := range map[string]string{"Item name": "Work card", "Card number": card, "Expiry": "8/2061", "Security code": "826"} {
		old.Fill(label, value)
	}
	old.Tap("Save")
	old.Tap("Create a passkey")
	old.Wait("Locked with")

	old.Go("/backup")
	old.Fill("New backup passphrase", passphrase)
	old.Fill("The same again", passphrase)
	old.Inspect("backup")
	file, text := downloaded(t, old, "Save backup")
	old.Wait("The backup is ready")
	if strings.Contains(text, card) || strings.Contains(text, "report") {
		t.Fatal("the backup can be read")
	}

	// Another phone, and another relay's address.
	relay, app := harness.StartRelay(t), browser.Launch(t)
	app.SetUp(relay)
	app.AddAuthenticator(true)
	app.Go("/backup")
	app.Tap("Restore")
	app.PickFile("Choose a backup file", agent.Write("cut.json", text[:len(text)/2]))
	app.Wait("damaged")
	app.Inspect("restore-damaged")
	app.PickFile("Choose a backup file", file)
	app.Fill("Backup passphrase", "tidy otter lump")
	app.Tap("Open backup")
	app.Wait("not this backup's passphrase")
	app.Fill("Backup passphrase", passphrase)
	app.Tap("Open backup")
	app.Wait("Rules 7", "Vault items 1")
	app.Inspect("restore-review")
	app.Tap("Restore this backup")
	app.Tap("Create a passkey")
	app.Wait("The backup is restored")
	app.Inspect("restore-done")

	app.Go("/history")
	app.Wait("=Send the report Approved")
	app.Pair(relay, agent, "--force")
	rulesAwait(t, agent, "Ask before booking travel")
	agent.Env = append(agent.Env, "CARD="+card)
	run := agent.Start("vault", "run", "payment", "After the restore", "--", "sh", "-c", `test "$VAULT_NUMBER" = "$CARD"`)
	app.TapIn("After the restore", "Release")
	run.Wait().Want(0)
}
