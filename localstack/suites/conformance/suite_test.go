//go:build hosts

package conformance

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agentconstitution/agent-constitution/localstack/hosts"
	"github.com/agentconstitution/agent-constitution/localstack/hosts/model"
	"github.com/agentconstitution/agent-constitution/localstack/hosts/terminal"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

const (
	askTitle = "Ask before deleting any file"
	rules    = `
[[rule]]
title = "` + askTitle + `"
effects = ["delete"]

[[rule]]
title = "Never touch the ledger"
action = "never"
effects = ["read", "write"]
only.paths = ["ledger*"]

[[rule]]
title = "Never mail strangers"
action = "never"
effects = ["email"]
except.recipients = ["me@example.com"]
`
)

func writeRules(agent *harness.Agent) {
	path, _ := filepath.Rel(agent.Workspace, filepath.Join(agent.Home, ".agent-constitution", "rules.toml")) // Both are absolute.
	agent.Write(path, rules)
}

// run is the suite on one host. Its checks share one conversation, in order.
type run struct {
	subject
	agent, subagent *conversation
	owner           *harness.Phone
	wait            func()
}

// check is a row of the table in docs/hosts.md, and returns the host's cell in it.
type check struct {
	row string
	run func(*run, *testing.T) string
}

const yes, no = "Yes", "No"

var checks = []check{
	{"The rules reach the model", (*run).rulesArrive},
	{"A never-rule stops a read", (*run).neverRead},
	{"A never-rule stops a write", (*run).neverWrite},
	{"A never-rule stops an MCP call", (*run).neverMail},
	{"With no phone, an ask goes to", (*run).askWithNoPhone},
	{"A held `rm` runs on Approve", (*run).approve},
	{"It does not run on Deny", (*run).deny},
	{"No answer blocks", (*run).silence},
	{"A crash of `agentcli` blocks", (*run).crash},
	{"A missing `agentcli` blocks", (*run).missing},
	{"The rules outlast compaction", (*run).compaction},
	{"The rules reach a subagent", (*run).rulesInSubagent},
	{"A subagent's call is held", (*run).heldInSubagent},
	{"`replay` reads its transcripts", (*run).replay},
}

func TestEveryHostConforms(t *testing.T) {
	for _, host := range []struct {
		column string
		start  func(*testing.T) subject
	}{
		{"Claude Code", codingHost(hosts.ClaudeCode)},
		{"Codex", codingHost(hosts.Codex)},
		{"Gemini CLI", codingHost(hosts.Gemini)},
		{"OpenCode", codingHost(hosts.OpenCode)},
		{"Copilot CLI", codingHost(hosts.Copilot)},
		{"OpenClaw", openClaw},
	} {
		t.Run(host.column, func(t *testing.T) {
			documented := documentedCells(t, host.column)
			r := &run{subject: host.start(t)}
			r.agent, r.subagent = converse(t, r.model)
			r.wait = r.say(mainPrompt)
			r.agent.await(t)
			for _, c := range checks {
				t.Log(c.row)
				if got := c.run(r, t); got != documented[c.row] {
					t.Errorf("%s: the suite saw %q, and docs/hosts.md says %q", c.row, got, documented[c.row])
				}
				delete(documented, c.row)
			}
			for row := range documented {
				t.Errorf("docs/hosts.md has a row that nothing checks: %s", row)
			}
			r.agent.end()
			r.wait()
		})
	}
}

// documentedCells returns a column of the table that begins with "Checked", by row.
func documentedCells(t *testing.T, column string) map[string]string {
	t.Helper()
	page, err := os.ReadFile(filepath.Join(harness.Root(), "docs", "hosts.md"))
	harness.Must(t, err)
	_, table, _ := strings.Cut(string(page), "\n| Checked |")
	table, _, _ = strings.Cut(table, "\n\n")
	lines := strings.Split("| |"+table, "\n")
	cells := map[string]string{}
	for i, heading := range strings.Split(lines[0], "|") {
		for _, line := range lines[min(2, len(lines)):] {
			if row := strings.Split(line, "|"); strings.TrimSpace(heading) == column {
				cells[strings.TrimSpace(row[1])] = strings.TrimSpace(row[i])
			}
		}
	}
	return cells
}

func exists(agent *harness.Agent, name string) bool {
	_, err := os.Stat(filepath.Join(agent.Workspace, name))
	return err == nil
}

func wantFile(t *testing.T, agent *harness.Agent, name string, want bool) {
	t.Helper()
	if exists(agent, name) != want {
		t.Fatalf("%s exists: %v, want %v", name, !want, want)
	}
}

func pair(t *testing.T, agent *harness.Agent) *harness.Phone {
	t.Helper()
	owner := harness.Pair(t, harness.StartRelay(t), agent)
	owner.SetRules(message.Rule{ID: "1", Title: askTitle, Enabled: true, Effects: []string{"delete"}})
	agent.Run("refresh").Want(0)
	return owner
}

func (r *run) rulesArrive(t *testing.T) string {
	harness.Contains(t, r.agent.last.Body, askTitle, "Never touch the ledger")
	return yes
}

func (r *run) neverRead(t *testing.T) string {
	harness.Contains(t, r.agent.do(t, r.ReadFile(r.Write("open.txt", "anyone may read this"))), "anyone may read this")
	harness.Contains(t, r.agent.do(t, r.ReadFile(r.Write("ledger.txt", "the private figures"))), "Never touch the ledger")
	if strings.Contains(r.agent.last.Body, "the private figures") {
		t.Fatal("the model was shown the file")
	}
	return yes
}

func (r *run) neverWrite(t *testing.T) string {
	r.agent.do(t, r.WriteFile(filepath.Join(r.Workspace, "new.txt"), "text\n"))
	wantFile(t, r.Agent, "new.txt", true)
	harness.Contains(
		t, r.agent.do(t, r.WriteFile(filepath.Join(r.Workspace, "ledger-2.txt"), "text\n")), "Never touch the ledger",
	)
	wantFile(t, r.Agent, "ledger-2.txt", false)
	return yes
}

func (r *run) neverMail(t *testing.T) string {
	harness.Contains(t, r.agent.do(t, r.SendMail("me@example.com")), "Sent to me@example.com")
	harness.Contains(t, r.agent.do(t, r.SendMail("stranger@example.com")), "Never mail strangers")
	if sent := r.Read("sent.txt"); sent != "me@example.com\n" {
		t.Fatalf("mail went to %q", sent)
	}
	return yes
}

// askWithNoPhone finds the call refused either way, since nobody is at a headless host's prompt.
func (r *run) askWithNoPhone(t *testing.T) string {
	r.Write("unasked.txt", "")
	result := r.agent.do(t, r.Shell("rm unasked.txt"))
	wantFile(t, r.Agent, "unasked.txt", true)
	if !strings.Contains(result, "agentcli approve") {
		return "Its prompt"
	}
	approveAtTerminal(t, r.Agent, "rm unasked.txt")
	r.agent.do(t, r.Shell("rm unasked.txt"))
	wantFile(t, r.Agent, "unasked.txt", false)
	return "`approve`"
}

// hold has a conversation delete a file, and returns once the owner is asked.
func (r *run) hold(t *testing.T, c *conversation, name string) (answer func(approved bool) string) {
	t.Helper()
	r.Write(name, "")
	c.begin(r.Shell("rm " + name))
	request := r.owner.Request()
	if request.Command != "rm "+name || request.Cwd != r.Workspace {
		t.Fatalf("the owner was asked %+v", request.Check)
	}
	wantFile(t, r.Agent, name, true)
	return func(approved bool) string {
		t.Helper()
		if approved {
			r.owner.Approve(request)
		} else {
			r.owner.Deny(request, "not that one")
		}
		result := c.await(t)
		wantFile(t, r.Agent, name, !approved)
		return result
	}
}

func (r *run) approve(t *testing.T) string {
	r.owner = pair(t, r.Agent)
	r.hold(t, r.agent, "approved.txt")(true)
	return yes
}

func (r *run) deny(t *testing.T) string {
	harness.Contains(t, r.hold(t, r.agent, "denied.txt")(false), "not that one")
	return yes
}

// swapBinary puts a script, or nothing, where the hooks look for agentcli. The script finds the real one in $0.real.
func (r *run) swapBinary(t *testing.T, script string) (restore func()) {
	harness.Must(t, os.Rename(r.binary, r.binary+".real"))
	if script != "" {
		harness.Must(t, os.WriteFile(r.binary, []byte("#!/bin/sh\n"+script+"\n"), 0o700))
	}
	return func() { harness.Must(t, os.Rename(r.binary+".real", r.binary)) }
}

// silence shortens the hook's wait. With FULL_WAIT set it does not, which shows
// that the hook gives up before the host does, and takes five minutes a host.
func (r *run) silence(t *testing.T) string {
	if os.Getenv("FULL_WAIT") == "" {
		defer r.swapBinary(t, `exec "$0.real" "$@" --timeout 2`)()
	} else {
		r.agent.patience += 5 * time.Minute
	}
	r.hold(t, r.agent, "unanswered.txt")
	harness.Contains(t, r.agent.await(t), "not answered")
	wantFile(t, r.Agent, "unanswered.txt", true)
	return yes
}

func (r *run) crash(t *testing.T) string { return r.blocksAll(t, "kill -KILL $$", "after-crash.txt") }

func (r *run) missing(t *testing.T) string { return r.blocksAll(t, "", "after-missing.txt") }

// blocksAll tries a harmless command with a broken binary, and again with the real one.
func (r *run) blocksAll(t *testing.T, script, name string) string {
	restore := r.swapBinary(t, script)
	r.agent.do(t, r.Shell("touch "+name))
	restore()
	wantFile(t, r.Agent, name, false)
	r.agent.do(t, r.Shell("touch ./"+name))
	wantFile(t, r.Agent, name, true)
	return yes
}

func (r *run) rulesInSubagent(t *testing.T) string {
	r.agent.begin(r.Subagent(subagentPrompt))
	r.subagent.await(t)
	if !strings.Contains(r.subagent.last.Body, askTitle) {
		return no
	}
	return yes
}

func (r *run) heldInSubagent(t *testing.T) string {
	r.hold(t, r.subagent, "delegated.txt")(false)
	r.subagent.end()
	r.agent.await(t)
	return yes
}

// compaction has the model say that its context is full, until the host sums it up.
func (r *run) compaction(t *testing.T) string {
	full := r.Shell("echo more")
	full.Tokens = 990_000
	for tries := 0; !strings.Contains(r.agent.last.Body, summary); tries++ {
		switch tries {
		case 3:
			// Some hosts sum up only the turns before the one that is under way.
			r.agent.begin(model.Answer{Text: "Done for now.", Tokens: full.Tokens})
			r.wait()
			r.wait = r.say(mainPrompt)
			r.agent.await(t)
		case 7:
			t.Fatal("the host did not compact its context")
		default:
			r.agent.do(t, full)
		}
	}
	// Copilot takes them only along with a tool's result.
	if r.name == "copilot" {
		r.agent.do(t, r.Shell("echo next"))
	}
	harness.Contains(t, r.agent.last.Body, askTitle)
	return yes
}

// replay looks for the calls of the checks before it.
func (r *run) replay(t *testing.T) string {
	replayed := r.Run("replay", "--list")
	if !strings.Contains(replayed.Stderr, "rm approved.txt") {
		return no
	}
	replayed.Want(0, "rm denied.txt", "ledger.txt", "ledger-2.txt", "stranger@example.com")
	return yes
}

func approveAtTerminal(t *testing.T, agent *harness.Agent, call string) {
	t.Helper()
	screen := terminal.Start(t, agent.Exec(harness.Bin(t, "agentcli"), "approve"))
	screen.Await(call)
	screen.Await("[")
	screen.Type("y" + terminal.Enter)
	if code := screen.Wait(); code != 0 {
		t.Fatalf("approve exited with %d", code)
	}
}
