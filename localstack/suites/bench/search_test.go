//go:build bench

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

// The look behind a search is the slowest thing that the hook does without asking.
func TestSearchUnderARuleForFiles(t *testing.T) {
	const files, runs = 10_000, 15
	agent := harness.NewAgent(t)
	project := t.TempDir()
	write := func(name, text string) {
		file := filepath.Join(project, name)
		harness.Must(t, os.MkdirAll(filepath.Dir(file), 0o700))
		harness.Must(t, os.WriteFile(file, []byte(text), 0o600))
	}
	write(".agent-constitution.toml", "[[rule]]\ntemplate = \"env-files\"\n")
	write("z/z/z/.env", "KEY=secret\n")
	for i := range files {
		write(fmt.Sprintf("src/%d/%d.go", i/20, i), "")
	}
	explain := func(command string) string {
		cmd := agent.Exec(harness.Bin(t, "agentcli"), "explain", "--json", "--", command)
		cmd.Dir = project
		return harness.Start(t, cmd).Wait().Want(0).Stdout
	}
	if got := explain("grep -r KEY ."); !strings.Contains(got, `"verdict":"ask"`) {
		t.Fatalf("the look did not reach the last file: %s", got)
	}
	var took []time.Duration
	for range runs {
		start := time.Now()
		got := explain("grep -r TODO .")
		took = append(took, time.Since(start))
		if !strings.Contains(got, `"verdict":"allow"`) {
			t.Fatalf("a search that shows no restricted line was held: %s", got)
		}
	}
	slices.Sort(took)
	harness.Figure(t, "A search of 10,000 files under a rule for .env (median)",
		took[runs/2].Seconds()*1000, "ms", harness.AtMost(200))
}
