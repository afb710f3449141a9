package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

// explainEffects returns the effects on each line of explain's JSON.
func explainEffects(t *testing.T, stdout string) string {
	t.Helper()
	var all []string
	for line := range strings.Lines(stdout) {
		var answer struct{ Effects []string }
		if err := json.Unmarshal([]byte(line), &answer); err != nil || answer.Effects == nil {
			t.Fatalf("no list of effects in %q: %v", line, err)
		}
		all = append(all, fmt.Sprint(answer.Effects))
	}
	return strings.Join(all, " ")
}

func TestExplainDescribesACommandAndRunsNothing(t *testing.T) {
	agent := harness.NewAgent(t)
	kept := agent.Write("kept.txt", "still here")
	script := agent.Write("tidy.sh", "rm "+kept)

	agent.Run("explain", "--", "sh "+script).Want(0, "delete", "deletes "+kept)
	agent.Run("explain", "--", "ls").Want(0, "No effects")
	if _, err := os.Stat(kept); err != nil {
		t.Fatal(err)
	}
	if out := agent.Run("explain", "--", "rm '\x1b[2Ja'").Want(0).Stdout; strings.Contains(out, "\x1b") {
		t.Errorf("an escape code reached the terminal: %q", out)
	}
	for want, words := range map[string][]string{
		"[git-push]": {"A=b c", "git", "push"},
		"[]":         {"git", "commit", "-m", "a; rm b"},
		"[delete]":   {"ls", "|", "xargs", "rm"},
	} {
		if got := explainEffects(t, agent.Run(append([]string{"explain", "--json", "--"}, words...)...).Want(0).Stdout); got != want {
			t.Errorf("%q: got %s, want %s", words, got, want)
		}
	}
}

func TestExplainAnswersEveryLineOfItsInput(t *testing.T) {
	agent := harness.NewAgent(t)
	huge := `{"command": "echo ` + strings.Repeat("a", 9<<20) + `"}`
	good := agent.StartWith("\ufeff{\"command\": \"rm a\", \"note\": 1}\r\n\r\n"+huge+"\n{\"command\": \"\"}", "explain", "--json").Wait().Want(0)
	if got := explainEffects(t, good.Stdout); got != "[delete] [opaque] []" {
		t.Errorf("got %s", got)
	}
	bad := agent.StartWith("rm a\n{}\n{\"command\": \"ls\"}\n", "explain", "--json").Wait().Want(1, "line 1 is not a JSON object")
	if got := explainEffects(t, bad.Stdout); got != "[opaque] [opaque] []" {
		t.Errorf("got %s", got)
	}
}
