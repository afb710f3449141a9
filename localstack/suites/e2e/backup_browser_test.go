//go:build browser

package e2e

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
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
	old.Wait("Locked with", "Not backed up since it changed")

	old.Go("/backup")
	old.Fill("New backup passphrase", passphrase)
	old.Fill("The same again", passphrase)
	old.Inspect("backup")
	file, text := downloaded(t, old, "Save backup")
	old.Wait("The backup is ready")
	old.Go("/vault")
	old.Wait("Work card")
	old.WaitGone("Not backed up")
	if strings.Contains(text, card) || strings.Contains(text, "report") {
		t.Fatal("the backup can be read")
	}

	// Another phone, and another relay's address.
	relay, app := harness.StartRelay(t), browser.Launch(t)
	app.Open(relay.URL + "/#key=" + relay.Key)
	app.AddAuthenticator(true)
	app.Tap("Restore a backup")
	app.PickFile("Choose a backup file", agent.Write("empty.json", ""))
	app.Wait("This file is empty")
	app.PickFile("Choose a backup file", filepath.Join(harness.Root(), "app/src/backup/testdata/backup-v1.json"))
	app.Tap("Choose another file")
	app.PickFile("Choose a backup file", agent.Write("cut.json", text[:len(text)/2]))
	app.Wait("damaged")
	app.Inspect("restore-damaged")
	app.PickFile("Choose a backup file", file)
	app.Fill("Backup passphrase", "tidy otter lump")
	app.Tap("Open backup")
	app.Wait("not this backup's passphrase")
	app.Fill("Backup passphrase", passphrase)
	app.Tap("Open backup")
	app.Wait("Kept for later", "Vault items 1", "Work card Added")
	app.Inspect("restore-review")
	app.Tap("Restore this backup")
	app.Tap("Create a passkey")
	app.Wait("The backup is restored")
	app.Inspect("restore-done")

	app.Tap("Continue")
	app.Connect()
	app.Go("/history")
	app.Wait("=Send the report Approved")
	app.Pair(relay, agent, "--force")
	carryOn(app)
	rulesAwait(t, agent, "Ask before booking travel")
	agent.Env = append(agent.Env, "CARD="+card)
	run := agent.Start("vault", "run", "payment", "After the restore", "--", "sh", "-c", `test "$VAULT_NUMBER" = "$CARD"`)
	app.TapIn("After the restore", "Release")
	run.Wait().Want(0)
}

const backupPassphrase = "tidy otter lamp"

func startBackup(app *browser.Page) {
	app.Go("/backup")
	app.Fill("New backup passphrase", backupPassphrase)
	app.Fill("The same again", backupPassphrase)
}

func openBackup(app *browser.Page, file string) {
	app.Go("/backup")
	app.Tap("Restore")
	app.PickFile("Choose a backup file", file)
	app.Fill("Backup passphrase", backupPassphrase)
	app.Tap("Open backup")
}

func TestBrowserRestoreAfterPairingGivesTheRulesAsTheyWere(t *testing.T) {
	old, agent := browser.Paired(t)
	renameAgent(old, "Work laptop")
	old.Tap("Pause agent")
	old.Go("/rules")
	old.Tap("Ask before deleting files")
	old.Tap("Delete rule")
	old.TapIn("no longer", "Delete")
	waitForScreen(old, "Rules")
	startBackup(old)
	file, _ := downloaded(t, old, "Save backup")

	relay, app := harness.StartRelay(t), browser.Launch(t)
	app.SetUp(relay)
	app.Pair(relay, agent, "--force")
	openBackup(app, file)
	app.Wait("Ask before deleting files Removed", "Paused Turned on", "gets the name and history of Work laptop")
	app.Inspect("restore-differs")
	app.Choose("Rules to keep", "Both")
	app.WaitGone("Ask before deleting files Removed")
	app.Choose("Rules to keep", "The backup")
	app.Tap("Restore this backup")
	app.Wait("The backup is restored")
	app.Go("/")
	app.Wait("Work laptop is paused")
	app.WaitSent()
	agent.Run("heartbeat").Want(0)
	if rules := agent.Run("rules").Stdout; strings.Contains(rules, "Ask before deleting files") {
		t.Errorf("the deleted rule is back:\n%s", rules)
	}
	agent.Run(askArgs("While paused")...).Want(1, "paused")
}

func TestBrowserRestoreKeepsANewerSecret(t *testing.T) {
	app, _ := browser.Paired(t)
	app.AddAuthenticator(true)
	addCustomItem(app, "Mail", "Contraseña", "the older")
	app.Tap("Create a passkey")
	app.Wait("Mail Contraseña")
	startBackup(app)
	file, _ := downloaded(t, app, "Save backup")
	app.Go("/vault")
	app.Tap("Mail")
	app.Fill("Value 1", "the newer")
	app.Tap("Save")
	app.Wait("Not backed up since it changed")
	app.Inspect("vault-reminder")

	openBackup(app, file)
	app.Wait("Mail (from backup) Added beside yours")
	app.Tap("Restore this backup")
	app.Wait("The backup is restored")
	app.Go("/vault")
	for name, value := range map[string]string{"Mail Contraseña": "the newer", "Mail (from backup)": "the older"} {
		app.Tap(name)
		app.WaitUntil(fmt.Sprintf(`document.querySelector("textarea")?.value === %q`, value))
		app.Tap("Close")
	}
}

func TestBrowserHomeScreenAppSharesABackupWithoutItsVault(t *testing.T) {
	app, agent := browser.Paired(t)
	app.AddAuthenticator(true)
	addCustomItem(app, "Mail", "password", "secret")
	app.Tap("Create a passkey")
	app.Wait("Not backed up")
	app.Run(`navigator.standalone = true
		navigator.share = async ({files}) => {
			if (!navigator.userActivation.isActive) throw new DOMException("", "NotAllowedError")
			if (!globalThis.willing) throw new DOMException("", "AbortError")
			globalThis.shared = await files[0].text()
		}`)
	startBackup(app)
	app.Tap("Include the vault")
	app.Tap("Save backup")
	app.Tap("Share")
	app.Wait("Nothing was saved", "It is not saved yet")
	app.Inspect("backup-share")
	if strings.Contains(app.Text(), "The backup") {
		t.Error("the app claimed a backup that never left it")
	}
	app.Run("globalThis.willing = true")
	app.Tap("Share")
	app.Wait("The backup was shared")
	file := agent.Write("shared.json", browser.Eval[string](app, "shared"))
	app.Go("/settings")
	app.Wait("Vault not backed up")
	openBackup(app, file)
	app.Wait("Vault items 0", "stay as they are")
}
