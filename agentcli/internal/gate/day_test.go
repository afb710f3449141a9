package gate

import (
	"bufio"
	"encoding/json"
	"os"
	"testing"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/localstack/kit/phone"
)

// The day is model-written and model-labelled.
func TestACodingDayAsksRarelyAndMissesNothing(t *testing.T) {
	templates := phone.Templates()
	g := Gate{Temp: []string{"/tmp"}, Env: effect.Env{
		Dir: "/home/dev/shop", Home: "/home/dev", Vars: map[string]string{"HOME": "/home/dev"},
		Git: func(string) effect.Repo { return effect.Repo{Branch: "feature/checkout", Heads: []string{"main"}} },
	}}
	file, err := os.Open("testdata/coding-day.jsonl")
	harness.Must(t, err)
	defer file.Close()

	calls, asks := 0, 0
	for lines := bufio.NewScanner(file); lines.Scan(); calls++ {
		var step struct {
			Tool   string
			Params json.RawMessage
			Ask    bool
		}
		harness.Must(t, json.Unmarshal(lines.Bytes(), &step))
		found := g.restrictions(rules(templates...), examine(g, step.Tool, step.Params))
		if len(found) > 0 {
			asks++
		}
		if len(found) > 0 != step.Ask {
			t.Errorf("%s: restricted by %+v", lines.Text(), found)
		}
	}
	if t.Logf("%d asks in %d calls", asks, calls); calls < 500 || asks > 10 {
		t.Fail()
	}
}
