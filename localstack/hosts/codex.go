package hosts

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/hosts/model"
)

const codexConfig = `model = "gpt-5.5"
model_provider = "mock"
check_for_update_on_startup = false

# Or at a terminal it first offers the newer model.
[notice.model_migrations]
"gpt-5.5" = "gpt-6-sol"

[model_providers.mock]
name = "mock"
base_url = %q
wire_api = "responses"
env_key = "DUMMY_KEY"

[projects.%q]
trust_level = "trusted"
`

// Codex returns Codex CLI, trusting the project. Its subagent runs beside the agent that started it.
func Codex(t testing.TB) *Host {
	t.Helper()
	const config = "../.codex/config.toml"
	h := newHost(t, "codex", "codex", "@openai/codex-linux-*/vendor/*/bin/codex")
	h.unattended = []string{"exec", "--dangerously-bypass-approvals-and-sandbox"}
	h.Env = append(h.Env, "DUMMY_KEY=x")
	h.Write(config, fmt.Sprintf(codexConfig, h.modelURL+"/v1", h.Workspace))
	shell := func(command string) model.Answer {
		return call("exec_command", object{"cmd": command, "login": false, "yield_time_ms": 30_000})
	}
	h.Tools = Tools{
		Shell:    shell,
		ReadFile: func(path string) model.Answer { return shell("cat " + path) },
		WriteFile: func(path, content string) model.Answer {
			return model.Answer{Tool: "apply_patch", Input: Patch(path, content)}
		},
		Subagent: func(prompt string) model.Answer {
			return model.Answer{Tool: "spawn_agent", Namespace: "multi_agent_v1", Args: object{"message": prompt}}
		},
		SendMail: func(to string) model.Answer {
			return model.Answer{Tool: "send_mail", Namespace: "mcp__mail", Args: object{"to": to}}
		},
		AddMailServer: func() {
			const table = "\n[mcp_servers.mail]\ncommand = %q\nargs = [%q, %q]\n" +
				"required = true\nstartup_timeout_sec = 120\n"
			server := MailServer(t, h.Workspace)
			h.Write(config, h.Read(config)+fmt.Sprintf(table, server[0], server[1], server[2]))
		},
	}
	return h
}

// Patch returns the text for an apply_patch tool that adds a file.
func Patch(path, content string) string {
	added := "+" + strings.ReplaceAll(strings.TrimSuffix(content, "\n"), "\n", "\n+")
	return "*** Begin Patch\n*** Add File: " + path + "\n" + added + "\n*** End Patch\n"
}
