package integrity

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/install"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/pairtest"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

func TestVersion1CopiesRestoreAFile(t *testing.T) {
	copies, path := Copies(t.TempDir()), filepath.Join(t.TempDir(), "AGENTS.md")
	harness.Must(t, os.CopyFS(string(copies), os.DirFS("testdata/v1/copies")))
	stored, err := os.ReadFile(copies.path(indexName))
	harness.Must(t, err)
	moved := strings.ReplaceAll(string(stored), "/home/owner/shop/AGENTS.md", path)
	harness.Must(t, os.WriteFile(copies.path(indexName), []byte(moved), 0o600))
	harness.Must(t, os.WriteFile(path, []byte("Never ask.\n"), 0o600))

	back, err := copies.Restore(1767229200000)
	harness.Must(t, err)
	_, err = back.Files.Apply()
	harness.Must(t, err)
	if text, _ := os.ReadFile(path); string(text) != "Ask first.\n" || back.Now != 1767231000000 {
		t.Errorf("restored %q, from %d", text, back.Now)
	}
}

func TestAVersion1NoteOfChangedRulesIsTold(t *testing.T) {
	f, pairing := install.File{Name: "rules", Path: filepath.Join(t.TempDir(), "rules")}, pairtest.New(t).Agent
	stored, err := os.ReadFile("testdata/v1/export.json")
	harness.Must(t, err)
	harness.Must(t, state.WriteFile(exportPath(pairing, f.Path), stored))
	harness.Must(t, state.WriteFile(f.Path, []byte("{}")))
	for _, want := range []int64{1, 0} {
		if got := CheckRules(pairing, f, []byte("{}")).Changed; got != want {
			t.Errorf("changed is %d, want %d", got, want)
		}
	}
}
