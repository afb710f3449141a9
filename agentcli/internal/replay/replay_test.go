package replay

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/gate"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

// The transcripts in testdata are written for these tests, and their commands are data.

func newReplay(t testing.TB) *Replay {
	home := state.Home(t.TempDir())
	harness.Must(t, state.WriteFile(home.RulesPath(), []byte(rule.Starter)))
	return &Replay{Gate: gate.Open(gate.Options{Home: home, Now: time.Now}), Dir: "/srv/shop"}
}

func TestEachHostsTranscriptIsJudgedByRule(t *testing.T) {
	r := newReplay(t)
	for _, path := range Below("testdata") {
		data, err := os.ReadFile(path)
		harness.Must(t, errors.Join(err, r.Add(path, bytes.NewReader(data))))
	}
	got := r.Report()
	if got.Files != 4 || got.Calls != 11 || got.Asked != 6 || got.Denied != 1 || got.Skipped != 1 || len(got.Rules) != 2 {
		t.Fatalf("got %+v", got)
	}
	if first := got.Rules[0]; first.Asked != 6 || first.Exception != `except.paths = ["/srv/shop/logs"]` || first.Quiets != 5 {
		t.Fatalf("got %+v", first)
	}
	if entries, _ := os.ReadDir(r.Gate.Home.Path()); len(entries) != 1 {
		t.Fatalf("it left %v", entries)
	}
}

func TestACallIsJudgedOnItsBranchAndByTheScriptThatWasWritten(t *testing.T) {
	line := func(branch, tool, input string) string {
		return `{"cwd":"/srv/shop","gitBranch":"` + branch + `","message":{"content":[{"type":"tool_use","name":"` +
			tool + `","input":` + input + "}]}}\n"
	}
	const push, run = `{"command":"git push"}`, `{"command":"sh a.sh"}`
	write := line("fix", "Write", `{"file_path":"/srv/shop/a.sh","content":"rm -r photos"}`)
	for transcript, want := range map[string]int{
		line("fix", "Bash", push):        0,
		line("main", "Bash", push):       1,
		line("HEAD", "Bash", push):       1,
		line("fix", "Bash", run):         0,
		write + line("fix", "Bash", run): 1,
	} {
		r := newReplay(t)
		harness.Must(t, r.Add("f", strings.NewReader(transcript)))
		if got := r.Report().Asked; got != want {
			t.Errorf("%s: asked %d times", transcript, got)
		}
	}
}

func TestGeminisEarlierFormatIsReadUpToAnyDamage(t *testing.T) {
	message, err := os.ReadFile("testdata/gemini.jsonl")
	harness.Must(t, err)
	start := "{\n  \"sessionId\": \"s\",\n  \"messages\": [\n" + string(message)
	for end, skipped := range map[string]int{"]}": 0, "": 1, `, {"a": `: 1} {
		r := newReplay(t)
		harness.Must(t, r.Add("chats/session-1.json", strings.NewReader(start+end)))
		if got := r.Report(); got.Calls != 2 || got.Asked != 1 || got.Skipped != skipped {
			t.Errorf("with %q at the end, got %+v", end, got)
		}
	}
}

func TestALineOverTheLimitIsCountedAndTheRestRead(t *testing.T) {
	r := newReplay(t)
	rest, err := os.ReadFile("testdata/copilot.jsonl")
	harness.Must(t, errors.Join(err, r.Add("f", strings.NewReader(`{"a":"`+strings.Repeat("x", maxLine)+"\"}\r\n\r\n"+string(rest)))))
	if got := r.Report(); got.Skipped != 1 || got.Calls != 2 {
		t.Fatalf("got %+v", got)
	}
}

func TestTranscriptsAreFoundWhereEachHostKeepsThem(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{"moved/projects/p/a.jsonl", ".codex/sessions/2026/b.jsonl", ".gemini/tmp/p/chats/c.jsonl", ".copilot/session-state/s/events.jsonl", ".codex/history.jsonl"} {
		harness.Must(t, state.WriteFile(filepath.Join(home, name), nil))
	}
	if found := Find(home, func(name string) string { return map[string]string{"CLAUDE_CONFIG_DIR": home + "/moved"}[name] }); len(found) != 4 {
		t.Fatalf("found %v", found)
	}
}

func FuzzTranscript(f *testing.F) {
	for _, path := range Below("testdata") {
		data, err := os.ReadFile(path)
		harness.Must(f, err)
		f.Add(data)
	}
	g := newReplay(f).Gate
	f.Fuzz(func(t *testing.T, data []byte) {
		r := Replay{Gate: g, Dir: "/srv/shop"}
		harness.Must(t, r.Add("f", bytes.NewReader(data)))
		if got := r.Report(); got.Asked+got.Denied > got.Calls {
			t.Fatalf("got %+v", got)
		}
	})
}
