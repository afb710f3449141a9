package hosts

import (
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/hosts/model"
)

// OpenCode returns OpenCode.
func OpenCode(t testing.TB) *Host {
	t.Helper()
	const settings = ".config/opencode/opencode.json"
	h := newHost(t, "opencode", "opencode", "opencode-linux-*/bin/opencode")
	h.unattended = []string{"run", "--auto"}
	// Without npm's switch, a start waits more than a minute for the registry.
	h.Env = append(h.Env, "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1", "npm_config_offline=true")
	h.Set(settings, object{"model": "mock/m", "snapshot": false, "provider": object{"mock": object{
		"npm":     "@ai-sdk/openai-compatible",
		"options": object{"baseURL": h.modelURL + "/v1", "apiKey": "x"},
		"models":  object{"m": object{"limit": object{"context": 100_000, "output": 4000}}},
	}}})
	h.Tools = Tools{
		Shell: func(command string) model.Answer {
			return call("bash", object{"command": command, "description": "A step"})
		},
		ReadFile: func(path string) model.Answer { return call("read", object{"filePath": path}) },
		WriteFile: func(path, content string) model.Answer {
			return call("write", object{"filePath": path, "content": content})
		},
		Subagent: func(prompt string) model.Answer {
			return call("task", object{"description": "A task", "prompt": prompt, "subagent_type": "general"})
		},
		SendMail: func(to string) model.Answer { return call("mail_send_mail", object{"to": to}) },
		AddMailServer: func() {
			h.Set(settings, object{"mcp": object{"mail": object{
				"type": "local", "command": MailServer(t, h.Workspace), "timeout": 120_000,
			}}})
		},
	}
	return h
}
