package prompt

import (
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

func TestTheRulesSayWhoAsks(t *testing.T) {
	policy := message.Policy{Rules: []message.Rule{
		{Title: "Deleting", Description: "one\n- two", Enabled: true, Effects: []string{"delete"}},
		{Title: "Manners", Enabled: true},
		{Title: "Disabled", Effects: []string{"post"}},
	}}
	var set rule.Set
	set.AddPolicy(&policy)
	gated := Whole(set, Agent{Command: "/bin/agentcli", Gated: true})
	for _, want := range []string{"- Deleting [asked for you]\n  one - two\n", "- Manners [check first]", "any other way", "overrides nothing", "/bin/agentcli check --rule"} {
		if !strings.Contains(gated, want) {
			t.Errorf("no %q in:\n%s", want, gated)
		}
	}
	if strings.Contains(gated, "Disabled") || strings.Contains(gated, "PAUSED") {
		t.Errorf("too much in:\n%s", gated)
	}
	if ungated := Whole(set, Agent{}); strings.Contains(ungated, "asked for you") {
		t.Errorf("a host with no gate is told of one:\n%s", ungated)
	}
	if paused := Whole(rule.Set{Paused: true}, Agent{}); !strings.Contains(paused, "PAUSED") {
		t.Errorf("a paused agent is not told:\n%s", paused)
	}
}

func TestRulesOverTheLimitAreNeverCutSilently(t *testing.T) {
	const rule = "- Never do it 😀\n  unless it is Tuesday.\n"
	text := strings.Repeat(rule, 20)
	if got, warning := Fit(text, length(text), "x"); got != text || warning != nil {
		t.Errorf("text at the limit was changed: %s", warning)
	}
	for limit := 200; limit < length(text); limit++ {
		got, warning := Fit(text, limit, "`agentcli guard`")
		if length(got) > limit || warning == nil || !strings.Contains(got, "run `agentcli guard`") {
			t.Fatalf("limit %d: %q, %q", limit, got, warning)
		}
		if strings.Count(got, "Never") != strings.Count(got, "Tuesday") {
			t.Fatalf("limit %d split a rule: %q", limit, got)
		}
	}
}
