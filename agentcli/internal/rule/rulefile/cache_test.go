package rulefile

import (
	"os"
	"path/filepath"
	"slices"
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

func TestAStillCacheGivesEachFinderWhatTheFirstFound(t *testing.T) {
	outer, cache := t.TempDir(), &Cache{Still: true}
	inner := filepath.Join(outer, "inner")
	harness.Must(t, os.Mkdir(inner, 0o700))
	titles := func(dir string) (found []string) {
		finder := Finder{Cache: cache}
		finder.Above(dir)
		for _, file := range finder.Files {
			found = append(found, file.Rules[0].Title)
		}
		slices.Sort(found)
		return found
	}
	for dir, title := range map[string]string{inner: "Inner", outer: "Outer"} {
		harness.Must(t, os.WriteFile(filepath.Join(dir, ProjectName), []byte("[[rule]]\ntitle = '"+title+"'"), 0o600))
	}
	first := titles(inner)
	harness.Must(t, os.RemoveAll(outer))
	if want := []string{"Inner", "Outer"}; !slices.Equal(first, want) || !slices.Equal(titles(inner), want) {
		t.Errorf("first %q, then %q", first, titles(inner))
	}
	if got := titles(outer); !slices.Equal(got, []string{"Outer"}) {
		t.Errorf("the outer folder has %q", got)
	}
}
