package integrity

import (
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/install"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/pairtest"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

func TestScanNeitherHangsNorSkipsWhatItCannotRead(t *testing.T) {
	dir := t.TempDir()
	harness.Must(t, os.WriteFile(filepath.Join(dir, "abc"), []byte("abc"), 0o600))
	harness.Must(t, syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600))
	harness.Must(t, os.Symlink(dir, filepath.Join(dir, "loop")))
	harness.Must(t, os.WriteFile(filepath.Join(dir, "huge"), nil, 0o600))
	harness.Must(t, os.Truncate(filepath.Join(dir, "huge"), maxFileSize+1))

	got := Scan([]install.File{{Name: "d", Path: dir, Folder: true}, {Name: "missing", Path: filepath.Join(dir, "missing")}})
	want := []message.ManifestFile{
		{Name: "d/abc", Hash: "ungWv48Bz-pBQUDeXa4iI7ADYaOWF3qctBD_YfIAFa0"}, // FIPS 180's SHA-256 of "abc"
		{Name: "d/huge", Hash: message.HashUnreadable},
		{Name: "d/loop", Hash: message.HashUnreadable},
		{Name: "d/pipe", Hash: message.HashUnreadable},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestRulesThatCannotBePutRightChangeOnlyOnce(t *testing.T) {
	f, pairing := install.File{Name: "rules", Path: t.TempDir()}, pairtest.New(t).Agent
	manifest := message.Manifest{Since: 1, Files: []message.ManifestFile{CheckRules(pairing, f, nil)}}
	for i, want := range []bool{true, false} {
		var changed bool
		if manifest, changed = Advance(manifest, []message.ManifestFile{CheckRules(pairing, f, []byte("{}"))}, int64(i+2)); changed != want {
			t.Errorf("heartbeat %d: changed is %v", i, changed)
		}
	}
}

// Whichever earlier manifest the phone holds, the newest names exactly the
// files that have been seen to change since.
func TestTheNewestManifestTellsOfEveryChange(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	names := []string{"a", "b", "c", "d"}
	for range 200 {
		var manifest message.Manifest
		var history []map[string]string
		disk := map[string]string{}
		for sequence := range int64(8) {
			disk[names[random.IntN(len(names))]] = []string{"", "x", "y"}[random.IntN(3)]
			history = append(history, maps.Clone(disk))
			var found []message.ManifestFile
			for _, name := range names {
				if disk[name] != "" {
					found = append(found, message.ManifestFile{Name: name, Hash: disk[name]})
				}
			}
			manifest, _ = Advance(manifest, found, sequence+1)
		}
		for held := range history {
			for _, name := range names {
				moved := slices.ContainsFunc(history[held:], func(d map[string]string) bool { return d[name] != history[held][name] })
				told := slices.ContainsFunc(manifest.Files, func(f message.ManifestFile) bool { return f.Name == name && f.Changed > int64(held+1) })
				if moved != told {
					t.Fatalf("%s since %d in %v: %+v", name, held+1, history, manifest)
				}
			}
		}
	}
}
