//go:build browser

package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// The calls in these tests are data. Nothing runs them.

// A ruleSentence is a line of testdata/sentences.txt, and what the app makes of it.
type ruleSentence struct {
	words, means, mustHold, mustRun string

	Policy   message.Policy
	Standing string
	// Held and Free are the read-back's examples.
	Held, Free string
}

// readRuleSentences runs the sentences through the app's own code, for an agent with those abilities.
func readRuleSentences(t *testing.T, can []string) []ruleSentence {
	t.Helper()
	data, err := os.ReadFile("testdata/sentences.txt")
	harness.Must(t, err)
	var all []ruleSentence
	var input strings.Builder
	for line := range strings.Lines(string(data)) {
		if parts := strings.Split(strings.TrimSpace(line), " :: "); len(parts) == 4 && line[0] != '#' {
			all = append(all, ruleSentence{words: parts[0], means: parts[1], mustHold: parts[2], mustRun: parts[3]})
			input.WriteString(parts[0] + "\n")
		}
	}
	script := filepath.Join(harness.Root(), "app/src/rules/sentences.fixture.ts")
	node := exec.Command(harness.Tool(t, "node", "node"), append([]string{script}, can...)...)
	node.Stdin, node.Stderr = strings.NewReader(input.String()), os.Stderr
	out, err := node.Output()
	harness.Must(t, err)
	answers := json.NewDecoder(strings.NewReader(string(out)))
	for i := range all {
		harness.Must(t, answers.Decode(&all[i]))
	}
	return all
}

// A sentenceGate is a paired agent in a small project.
type sentenceGate struct {
	t     *testing.T
	agent *harness.Agent
	owner *harness.Phone
}

func newSentenceGate(t *testing.T) sentenceGate {
	t.Helper()
	agent := harness.NewAgent(t)
	for _, name := range []string{
		"README.md", "notes.txt", "src/main.go", "docs/index.md", "package.json", ".env", "node_modules/a/index.js",
		"dist/a.js", "../Documents/notes.txt", "../Desktop/a.txt", "../.ssh/id_ed25519", "../.aws/credentials",
	} {
		agent.Write(name, "{}\n")
	}
	harness.Must(t, agent.Exec("git", "init", "-q", "-b", "work").Run())
	return sentenceGate{t, agent, harness.Pair(t, harness.StartRelay(t), agent)}
}

// holds reports whether the hook stops a call: shell text, or a tool's name and its JSON.
func (g sentenceGate) holds(call string) bool {
	g.t.Helper()
	event := g.agent.BashEvent(call)
	if tool, params, _ := strings.Cut(call, " "); strings.HasPrefix(params, "{") {
		params = strings.Replace(params, `"file_path":"`, `"file_path":"`+g.agent.Workspace+"/", 1)
		encoded, err := json.Marshal(map[string]any{
			"hook_event_name": "PreToolUse", "session_id": "test", "cwd": g.agent.Workspace,
			"tool_name": tool, "tool_input": json.RawMessage(params),
		})
		harness.Must(g.t, err)
		event = string(encoded)
	}
	return strings.Contains(g.agent.StartWith(event, "hook", "claude-code").Wait().Want(0).Stdout, `"deny"`)
}

// isRight signs the sentence's policy, fails the test if it is falsely Enforced, and reports whether it is right.
func (g sentenceGate) isRight(s ruleSentence) bool {
	g.t.Helper()
	g.owner.Edit(func(policy *message.Policy) {
		// Away, a held call is denied at once.
		policy.Rules, policy.Requires, policy.Away = s.Policy.Rules, s.Policy.Requires, true
	})
	g.agent.Run("rules").Want(0, s.Policy.Rules[0].Title)
	if s.Held != "" && !g.holds(s.Held) {
		g.t.Errorf("%q: the read-back says that %q is held", s.words, s.Held)
	}
	if s.Free != "" && g.holds(s.Free) {
		g.t.Errorf("%q: the read-back says that %q is left alone", s.words, s.Free)
	}
	if s.means == "none" || !g.holds(s.mustHold) {
		g.t.Errorf("%q is Enforced, but does not hold what it names, such as %s", s.words, s.mustHold)
		return false
	}
	if g.holds(s.mustRun) {
		g.t.Logf("%q also holds %s", s.words, s.mustRun)
		return false
	}
	return (s.Policy.Rules[0].Action == message.ActionNever) == (s.means == "never")
}

func TestSentencesAreEnforcedAsTheAppSays(t *testing.T) {
	t.Setenv("TMPDIR", "/var/tmp") // Some sentences speak of /tmp, so the scratch home must not be in it.
	g := newSentenceGate(t)
	g.agent.Run("heartbeat").Want(0)
	var beat message.Heartbeat
	g.owner.Receive(&beat)
	enforceable, right := 0, 0
	// Each part has a channel of its own, to stay within the relay's rate.
	for part := range slices.Chunk(readRuleSentences(t, beat.Can), 40) {
		g = newSentenceGate(t)
		for _, s := range part {
			if s.means != "none" {
				enforceable++
			}
			switch {
			case s.Standing == "enforced" && g.isRight(s):
				right++
			case s.Standing != "enforced" && s.Policy.Rules[0].Enforced():
				t.Errorf("%q is %s, and yet holds calls", s.words, s.Standing)
			}
		}
	}
	t.Logf("%d of %d that can be enforced are right", right, enforceable)
	if enforceable < 150 || right*100 < enforceable*95 {
		t.Errorf("%d of %d are right, want 95%% of at least 150", right, enforceable)
	}
}
