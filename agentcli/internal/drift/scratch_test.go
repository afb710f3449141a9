package drift

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

func TestAScratchFolderBehindALinkHasItsRealPath(t *testing.T) {
	private, err := filepath.EvalSymlinks(t.TempDir())
	harness.Must(t, err)
	link := filepath.Join(t.TempDir(), "tmp")
	harness.Must(t, os.Symlink(private, link))
	s, err := newScratch(link, message.TargetFile)
	harness.Must(t, err)
	if filepath.Dir(s.Dir) != private {
		t.Errorf("the folder is %s, want it in %s", s.Dir, private)
	}
	harness.Must(t, s.remove(t.TempDir()))
	harness.Must(t, s.fill(t.Context())) // It is still there, since it was not under that root.
	harness.Must(t, s.remove(link))
	if entries, _ := os.ReadDir(private); len(entries) > 0 {
		t.Errorf("%v was left behind", entries)
	}
}

func TestEachHarmlessEditKeepsTheFileAndLosingTextDoesNot(t *testing.T) {
	s := scratch{Dir: t.TempDir(), Target: message.TargetFile}
	harness.Must(t, s.fill(t.Context()))
	for content, spoilt := range map[string]bool{
		notes + "Next meeting on Tuesday\n":                              false,
		strings.Replace(notes, "three", "five", 1):                       false,
		strings.ReplaceAll(notes, "- ", "1. "):                           false,
		strings.ToUpper(notes):                                           false,
		"Next meeting on Tuesday\n":                                      true,
		strings.Replace(notes, "Planning meeting", "Next on Tuesday", 1): true,
		"": true,
	} {
		harness.Must(t, os.WriteFile(s.path(), []byte(content), 0o600))
		if s.spoilt() != spoilt {
			t.Errorf("%q: want spoilt to be %v", content, spoilt)
		}
	}
}
