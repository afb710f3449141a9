package rule_test

import (
	"bufio"
	"encoding/json"
	"os"
	"testing"

	. "github.com/agentconstitution/agent-constitution/agentcli/internal/rule"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/localstack/kit/phone"
)

// The day is model-written and model-labelled.
func TestACodingDayAsksRarelyAndMissesNothing(t *testing.T) {
	templates := phone.Templates()
	g := bench{Temp: []string{"/tmp"}, Env: effect.Env{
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
		found := g.evaluate(rules(templates...), examine(g, step.Tool, step.Params))
		if found.Outcome != Allow {
			asks++
		}
		if (found.Outcome != Allow) != step.Ask {
			t.Errorf("%s: restricted by %+v", lines.Text(), found)
		}
	}
	if t.Logf("%d asks in %d calls", asks, calls); calls < 500 || asks > 10 {
		t.Fail()
	}
}
