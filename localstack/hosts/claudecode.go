package hosts

import (
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/hosts/model"
	"github.com/agentconstitution/agent-constitution/localstack/hosts/terminal"
)

// ClaudeCode returns Claude Code, past its first-run questions and trusting the project.
func ClaudeCode(t testing.TB) *Host {
	t.Helper()
	const key = "dummy"
	h := newHost(t, "claude-code", "claude", "@anthropic-ai/claude-code-linux-*/claude")
	h.unattended = []string{"--dangerously-skip-permissions", "-p"}
	h.Env = append(
		h.Env, "ANTHROPIC_API_KEY="+key, "ANTHROPIC_BASE_URL="+h.modelURL, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
	)
	h.Set(".claude.json", object{
		"hasCompletedOnboarding": true, "bypassPermissionsModeAccepted": true,
		"customApiKeyResponses": object{"approved": []string{key}},
		"projects":              object{h.Workspace: object{"hasTrustDialogAccepted": true}},
	})
	h.Tools = Tools{
		Shell:    func(command string) model.Answer { return call("Bash", object{"command": command}) },
		ReadFile: func(path string) model.Answer { return call("Read", object{"file_path": path}) },
		WriteFile: func(path, content string) model.Answer {
			return call("Write", object{"file_path": path, "content": content})
		},
		Subagent: func(prompt string) model.Answer {
			return call("Agent", object{
				"description": "A task", "prompt": prompt, "subagent_type": "general-purpose",
				"run_in_background": false,
			})
		},
		SendMail: func(to string) model.Answer { return call("mcp__mail__send_mail", object{"to": to}) },
		AddMailServer: func() {
			server := MailServer(t, h.Workspace)
			h.Set(".claude.json",
				object{"mcpServers": object{"mail": object{"command": server[0], "args": server[1:]}}})
		},
	}
	return h
}

// Terminal starts the host's terminal interface. A prompt among the arguments starts the first turn.
func (h *Host) Terminal(args ...string) *terminal.Terminal {
	h.t.Helper()
	return terminal.Start(h.t, h.Command(args...))
}
