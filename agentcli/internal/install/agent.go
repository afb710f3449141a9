package install

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/toolcall"
)

// An Agent can be given a turn in a fresh conversation.
type Agent struct {
	// Host is OpenClaw, ClaudeCode, or "" for a shell command.
	Host string
	// Program is the host's command line, or the shell command.
	Program []string
	// Binary is how the agent runs agentcli.
	Binary string
}

// Command returns the arguments of a turn, which also gets its prompt on stdin.
// The session is a UUID, and scratch a folder that the agent may change.
func (a Agent) Command(session, prompt, scratch string) []string {
	switch a.Host {
	case OpenClaw:
		return slices.Concat(a.Program, []string{"agent", "--json", "--session-id", session, "--message=" + prompt})
	case ClaudeCode:
		// With nobody to answer its permission prompts, Claude Code refuses what is not allowed here.
		return slices.Concat(a.Program, []string{"--print", "--session-id", session, "--add-dir", scratch,
			"--allowedTools", "Edit(/" + scratch + "/**)", "Bash(" + toolcall.Quote(a.Binary) + " check:*)"})
	default:
		return slices.Concat([]string{"/bin/sh", "-c"}, a.Program)
	}
}

// Reply returns what the agent said, given a turn's stdout.
func (a Agent) Reply(stdout []byte) string {
	var out struct {
		Result struct{ Payloads []struct{ Text string } }
	}
	if a.Host != OpenClaw || json.Unmarshal(stdout, &out) != nil {
		return string(stdout)
	}
	var texts []string
	for _, payload := range out.Result.Payloads {
		texts = append(texts, payload.Text)
	}
	return strings.Join(texts, "\n\n")
}

// Guards reports whether a host's tool calls in a workspace are sure to pass the gate.
func Guards(in Installation, hostName, workspace string, now time.Time) bool {
	switch w := in.workspace(workspace); {
	case hostName == OpenClaw && slices.Contains(in.OpenClaw.Plugins, constitutionPlugin):
		return len(in.inspectPlugin(constitutionPlugin, now).Problems) == 0
	case hostName == ClaudeCode && w.ClaudeCode && w.Skill:
		return len(in.inspectClaudeCode(w).Problems) == 0
	}
	return false
}
