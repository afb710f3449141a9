//go:build bench

package bench

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/localstack/kit/phone"
)

// ruledAgent is paired, with every template on and a project file of 20 rules.
func ruledAgent(t *testing.T) *harness.Agent {
	relay, agent := harness.StartRelay(t), harness.NewAgent(t)
	agent.Run("setup", "--host", "claude-code").Want(0)
	harness.Pair(t, relay, agent).SetRules(phone.AllTemplates()...)
	var file strings.Builder
	for i := range 20 {
		fmt.Fprintf(&file, "[[rule]]\ntitle = \"Keep part %d\"\neffects = [%q]\nonly.paths = [\"part-%d/\", \"*.key%d\"]\n\n", i, []string{"read", "write", "delete"}[i%3], i, i)
	}
	agent.Write(".agent-constitution.toml", file.String())
	agent.Run("heartbeat").Want(0)
	gate := agent.Hook("ls").Wait().Want(0)
	if gate.Stdout != "" {
		t.Fatal(gate.Stdout)
	}
	agent.Run("heartbeat").Want(0)
	relay.Signal(syscall.SIGSTOP) // It would stall any call that waited for it.
	return agent
}

func TestHookWithEveryTemplateAndAProjectFile(t *testing.T) {
	agent := ruledAgent(t)
	event := agent.BashEvent("git status --short && go test ./... 2>&1 | tail -n 20")
	const name = "hook, with every template and a project file of 20 rules"
	harness.Figure(t, name+", against an empty Go program", timesEmpty(t, name, func() *exec.Cmd {
		cmd := agent.Exec(agent.CLI, "hook", "claude-code")
		cmd.Stdin = strings.NewReader(event)
		return cmd
	}), "times", harness.AtMost(2.5))
}

// The server is cat, so a call comes back as its own answer.
func TestMCPProxyOnAnUnrestrictedCall(t *testing.T) {
	agent := ruledAgent(t)
	line := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"read_text_file","arguments":{"path":%q}}}`+"\n", agent.Write("notes.txt", ""))
	roundTrip := func(cmd *exec.Cmd) time.Duration {
		in, inErr := cmd.StdinPipe()
		out, outErr := cmd.StdoutPipe()
		harness.Must(t, errors.Join(inErr, outErr, cmd.Start()))
		defer func() { harness.Must(t, errors.Join(in.Close(), cmd.Wait())) }()
		answers, times := bufio.NewReader(out), make([]time.Duration, 1000)
		for i := range times {
			start := time.Now()
			_, _ = io.WriteString(in, line)
			if answer, err := answers.ReadString('\n'); answer != line {
				t.Fatalf("got %q, %v", answer, err)
			}
			times[i] = time.Since(start)
		}
		return harness.Median(times)
	}
	added := roundTrip(agent.Exec(agent.CLI, "mcp", "--name", "filesystem", "--", "cat")) - roundTrip(agent.Exec("cat"))
	harness.Figure(t, "What agentcli mcp adds to an unrestricted call (median)", added.Seconds()*1000, "ms", harness.AtMost(1))
}

// The transcript repeats the scripted coding day, each call followed by a result of 4 KB.
func TestReplayOfAGigabyte(t *testing.T) {
	agent := ruledAgent(t)
	day, err := os.ReadFile(filepath.Join(harness.Root(), "agentcli/internal/rule/testdata/coding-day.jsonl"))
	harness.Must(t, err)
	file, err := os.Create(filepath.Join(agent.Home, "transcript.jsonl"))
	harness.Must(t, err)
	out, result, calls := bufio.NewWriter(file), strings.Repeat(`a line of the tool's output, with \"quotes\"\n`, 87), 0
	for size := 0; size < 1e9; {
		for line := range bytes.Lines(day) {
			var step struct {
				Tool   string
				Params json.RawMessage
			}
			harness.Must(t, json.Unmarshal(line, &step))
			n, _ := fmt.Fprintf(out, `{"type":"assistant","cwd":%q,"message":{"content":[{"type":"tool_use","id":"t%d","name":%q,"input":%s}]}}`+"\n"+
				`{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"t%[2]d","content":"%[5]s"}]}}`+"\n", agent.Workspace, calls, step.Tool, step.Params, result)
			size, calls = size+n, calls+1
		}
	}
	harness.Must(t, errors.Join(out.Flush(), file.Close()))

	start := time.Now()
	run := harness.Start(t, agent.Exec("time", "-f", "%M", agent.CLI, "replay", "--json", file.Name())).Wait().Want(0, fmt.Sprintf(`"calls":%d,`, calls))
	harness.Figure(t, fmt.Sprintf("replay of 1 GB with %d calls", calls), time.Since(start).Seconds(), "s", harness.AtMost(60))
	var kilobytes float64
	_, err = fmt.Sscan(run.Stderr, &kilobytes)
	harness.Must(t, err)
	harness.Figure(t, "replay of 1 GB, peak resident", kilobytes/1000, "MB", harness.AtMost(100))
}
