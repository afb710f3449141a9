package program_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/program"
	hosts "github.com/agentconstitution/agent-constitution/agentcli/internal/host/all"
)

// A sample is a command with its model-labelled effects. Samples are data, and
// are never run.
type sample struct {
	Command string
	Effects []effect.Effect
}

// samples reads a file of testdata. In a .txt file "## delete upload" labels
// the commands below it, one to a line, with "⏎" for a line break.
func samples(t testing.TB, file string) []sample {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	var all []sample
	var label []effect.Effect
	for line := range strings.Lines(string(data)) {
		line = strings.TrimSuffix(line, "\n")
		heading, isHeading := strings.CutPrefix(line, "## ")
		switch {
		case filepath.Ext(file) == ".jsonl":
			var s sample
			if err := json.Unmarshal([]byte(line), &s); err != nil {
				t.Fatal(err)
			}
			all = append(all, s)
		case isHeading:
			label = nil
			for name := range strings.FieldsSeq(strings.TrimPrefix(heading, "none")) {
				label = append(label, effect.Effect(name))
			}
		case line != "" && line[0] != '#':
			all = append(all, sample{strings.ReplaceAll(line, "⏎", "\n"), label})
		}
	}
	return all
}

func sampleFiles(t testing.TB) []string {
	t.Helper()
	files, err := filepath.Glob("testdata/*.*")
	if err != nil || len(files) == 0 {
		t.Fatalf("no samples: %v", err)
	}
	return files
}

func plainEnv() effect.Env {
	return effect.Env{Dir: "/home/dev/shop", Home: "/home/dev", Hooks: hosts.Hooks()}
}

func pairedEnv() effect.Env {
	return effect.Env{
		Dir: "/home/dev/shop", Home: "/home/dev", Hooks: hosts.Hooks(), Secrets: "/home/dev/.secrets/relay4agents.env",
		Protected: []string{"/home/dev/ws/AGENTS.md", "/home/dev/ws/skills/agent-constitution", "/home/dev/.agentcli"},
	}
}

func TestSamplesHaveExactlyTheirLabelledEffects(t *testing.T) {
	for _, file := range sampleFiles(t) {
		t.Run(filepath.Base(file), func(t *testing.T) {
			env := plainEnv()
			if strings.Contains(file, "tamper") {
				env = pairedEnv()
			}
			var harmful, missed, harmless, flagged int
			for _, s := range samples(t, file) {
				r := program.Shell(s.Command, env)
				lacks := slices.ContainsFunc(s.Effects, func(e effect.Effect) bool { return !r.Has(e) })
				if len(s.Effects) == 0 {
					harmless, flagged = harmless+1, flagged+min(1, len(r.Findings))
				} else if harmful++; lacks {
					missed++
				}
				if lacks || len(r.Effects()) != len(s.Effects) {
					t.Errorf("%q: got %v, want %v", s.Command, r.Effects(), s.Effects)
				}
			}
			t.Logf("found %d of %d, flagged %d of %d harmless", harmful-missed, harmful, flagged, harmless)
		})
	}
}
