package rulefile

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

func TestACachedFileFollowsEachEditAtOnce(t *testing.T) {
	dir, cache := t.TempDir(), new(Cache)
	for _, step := range []struct{ text, title string }{
		{"[[rule]]\ntitle = 'One'", "One"},
		{"[[rule]]\ntitle = 'One'", "One"},
		{"[[rule]]\ntitle = 'Two'", "Two"},
		{"[[rule]]\ntilte = 'Two'", ""},
		{"[[rule]]\ntitle = 'One'", "One"},
	} {
		harness.Must(t, os.WriteFile(filepath.Join(dir, ProjectName), []byte(step.text), 0o600))
		finder := Finder{Cache: cache}
		finder.Above(dir)
		title := ""
		if file := finder.Files[0]; file.Err == nil {
			title = file.Rules[0].Title
		}
		if title != step.title {
			t.Errorf("%q gave %+v", step.text, finder.Files[0])
		}
	}
}
