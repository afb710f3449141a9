package hosts

import (
	"path/filepath"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/hosts/isolate"
	"github.com/agentconstitution/agent-constitution/localstack/hosts/model"
)

// Copilot returns GitHub Copilot CLI, trusting the project.
func Copilot(t testing.TB) *Host {
	t.Helper()
	h := newHost(t, "copilot", "copilot", "@github/copilot-linux-*/copilot")
	h.unattended = []string{"--yolo", "-p"}
	h.Env = append(h.Env, "COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_MODEL=mock",
		"COPILOT_PROVIDER_BASE_URL="+h.modelURL+"/v1", "COPILOT_PROVIDER_API_KEY=x",
		// It unpacks itself there, which is slow.
		"XDG_CACHE_HOME="+filepath.Join(isolate.Scratch(t), "cache"))
	h.Set(".copilot/config.json", object{"trustedFolders": []string{h.Workspace}})
	h.Tools = Tools{
		Shell: func(command string) model.Answer {
			return call("bash", object{"command": command, "description": "A step"})
		},
		ReadFile: func(path string) model.Answer { return call("view", object{"path": path}) },
		WriteFile: func(path, content string) model.Answer {
			return call("create", object{"path": path, "file_text": content})
		},
		Subagent: func(prompt string) model.Answer {
			return call("task", object{
				"agent_type": "general-purpose", "name": "s", "description": "A task", "prompt": prompt, "mode": "sync",
			})
		},
		SendMail: func(to string) model.Answer { return call("mail-send_mail", object{"to": to}) },
		AddMailServer: func() {
			server := MailServer(t, h.Workspace)
			mail := object{"type": "local", "command": server[0], "args": server[1:], "tools": []string{"*"}}
			h.Set(".copilot/mcp-config.json", object{"mcpServers": object{"mail": mail}})
		},
	}
	return h
}
