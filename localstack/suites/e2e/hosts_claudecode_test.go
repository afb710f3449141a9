package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// claudeAnswer is the output that Claude Code documents for a hook.
type claudeAnswer struct {
	SystemMessage      string
	HookSpecificOutput struct{ HookEventName, AdditionalContext, PermissionDecision, PermissionDecisionReason string }
}

// claudeFire does what Claude Code does with an event: it adds the fields that
// all events have, and gives it to the shell command in the user's settings.
// An event that setup does not hook goes to the gate's command.
func claudeFire(t *testing.T, agent *harness.Agent, event map[string]any) *harness.Process {
	t.Helper()
	return claudeFireFrom(t, agent, "../.claude/settings.json", event)
}

func claudeFireFrom(t *testing.T, agent *harness.Agent, file string, event map[string]any) *harness.Process {
	t.Helper()
	var settings struct {
		Hooks map[string][]struct{ Hooks []struct{ Command string } }
	}
	harness.Must(t, json.Unmarshal([]byte(agent.Read(file)), &settings))
	groups := append(settings.Hooks[event["hook_event_name"].(string)], settings.Hooks["PreToolUse"]...)
	event["session_id"], event["cwd"], event["permission_mode"] = "s1", agent.Workspace, "default"
	event["transcript_path"] = filepath.Join(agent.Home, "transcript.jsonl")
	input, err := json.Marshal(event)
	harness.Must(t, err)
	cmd := agent.Exec("sh", "-c", groups[0].Hooks[0].Command)
	cmd.Env, cmd.Stdin = harness.Env(agent.Home), strings.NewReader(string(input))
	return harness.Start(t, cmd)
}

func claudeRead(t *testing.T, hook *harness.Process) (answer claudeAnswer) {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(hook.Wait().Want(0).Stdout))
	decoder.DisallowUnknownFields()
	harness.Must(t, decoder.Decode(&answer))
	return answer
}

func claudePrompt(t *testing.T, agent *harness.Agent) claudeAnswer {
	t.Helper()
	return claudeRead(t, claudeFire(t, agent, map[string]any{"hook_event_name": "UserPromptSubmit", "prompt": "Hello"}))
}

func hostsSaveRules(agent *harness.Agent, rules string) {
	agent.Write("../.openclaw/rules.md", "A private note.\n<!-- rules:start -->\n"+rules)
}

func TestClaudeCodesDocumentedEvents(t *testing.T) {
	t.Parallel()
	agent, owner := harness.Paired(t)
	agent.Run("setup", "--host", "claude-code").Want(0, "Restart Claude Code")
	owner.SetRules(message.Rule{ID: "1", Title: "Ask before deleting or mailing", Enabled: true, Effects: []string{"delete", "email"}})
	hostsSaveRules(agent, "- Answer in haiku.\n")
	cases, err := os.ReadFile("testdata/claude-code/events.jsonl")
	harness.Must(t, err)
	for line := range strings.Lines(strings.ReplaceAll(string(cases), "$WORKSPACE", agent.Workspace)) {
		var c struct {
			Expect string
			Event  map[string]any
		}
		harness.Must(t, json.Unmarshal([]byte(line), &c))
		t.Log(c.Event)
		hook := claudeFire(t, agent, c.Event)
		switch c.Expect {
		case "rules":
			answer := claudeRead(t, hook)
			harness.Contains(t, answer.HookSpecificOutput.AdditionalContext, "Ask before deleting or mailing [asked for you]", "overrides nothing", "- Answer in haiku.")
			if answer.HookSpecificOutput.HookEventName != c.Event["hook_event_name"] || answer.SystemMessage != "" {
				t.Errorf("got %+v", answer)
			}
			continue
		case "ask":
			owner.Approve(owner.Request())
			hook.Wait()
			again := claudeFire(t, agent, c.Event)
			owner.Deny(owner.Request(), "not today")
			if got := claudeRead(t, again).HookSpecificOutput; got.HookEventName != "PreToolUse" || got.PermissionDecision != "deny" || !strings.Contains(got.PermissionDecisionReason, "not today") {
				t.Errorf("a denial gave %+v", got)
			}
		}
		if out := hook.Wait().Want(0).Stdout; out != "" {
			t.Errorf("printed %s", out)
		}
	}
}

func TestTheNextPromptHasTheNewestRulesAndTheHeldOnesOffline(t *testing.T) {
	t.Parallel()
	relay, agent := harness.StartRelay(t), harness.NewAgent(t)
	agent.Run("setup", "--host", "claude-code").Want(0)
	owner := harness.Pair(t, relay, agent)
	harness.Contains(t, claudePrompt(t, agent).HookSpecificOutput.AdditionalContext, "have not arrived")
	owner.SetRules(message.Rule{ID: "1", Title: "Ask before baking", Enabled: true})
	harness.Contains(t, claudePrompt(t, agent).HookSpecificOutput.AdditionalContext, "Ask before baking [check first]")
	relay.Kill()
	harness.Contains(t, claudePrompt(t, agent).HookSpecificOutput.AdditionalContext, "Ask before baking")
}

func TestRulesOverClaudeCodesLimitWarnBothUserAndModel(t *testing.T) {
	t.Parallel()
	agent := harness.NewAgent(t)
	agent.Run("setup", "--host", "claude-code", "--only", "rule-guard").Want(0)
	var rules strings.Builder
	for i := range 500 {
		fmt.Fprintf(&rules, "- Rule number %d is to be kept.\n", i)
	}
	hostsSaveRules(agent, rules.String())
	answer := claudePrompt(t, agent)
	context := answer.HookSpecificOutput.AdditionalContext
	harness.Contains(t, context, "Rule number 0 ", "agentcli guard`")
	harness.Contains(t, answer.SystemMessage, "limit of 10000")
	if len(context) > 10_000 {
		t.Errorf("injected %d characters", len(context))
	}
	agent.Run("guard").Want(0, rules.String())
}

func TestClaudeCodesHooksRunTheHeartbeat(t *testing.T) {
	t.Parallel()
	agent, owner := harness.Paired(t)
	agent.Run("setup", "--host", "claude-code").Want(0)
	policy := owner.SetRules()
	claudePrompt(t, agent)
	for beat := new(message.Heartbeat); beat.PolicyVersion != policy.Version || len(beat.Hooks) == 0; {
		owner.Receive(beat)
	}
}
