package hosts

import (
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/hosts/model"
)

// Gemini returns Gemini CLI, trusting the project.
func Gemini(t testing.TB) *Host {
	t.Helper()
	const settings = ".gemini/settings.json"
	h := newHost(t, "gemini", "gemini", "@google/gemini-cli/bundle/gemini.js")
	h.unattended = []string{"--yolo", "-p"}
	h.Resume = []string{"--resume", "latest"}
	h.Env = append(h.Env, "GEMINI_API_KEY=x", "GOOGLE_GEMINI_BASE_URL="+h.modelURL, "GEMINI_CLI_NO_RELAUNCH=true")
	h.Set(".gemini/trustedFolders.json", object{h.Workspace: "TRUST_FOLDER"})
	h.Set(settings, object{
		"security": object{"auth": object{"selectedType": "gemini-api-key"}},
		"model":    object{"name": "gemini-2.5-pro", "disableLoopDetection": true},
		"privacy":  object{"usageStatisticsEnabled": false},
		"general":  object{"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
	})
	h.Tools = Tools{
		Shell:    func(command string) model.Answer { return call("run_shell_command", object{"command": command}) },
		ReadFile: func(path string) model.Answer { return call("read_file", object{"file_path": path}) },
		WriteFile: func(path, content string) model.Answer {
			return call("write_file", object{"file_path": path, "content": content})
		},
		Subagent: func(prompt string) model.Answer {
			return call("invoke_agent", object{"agent_name": "generalist", "prompt": prompt})
		},
		SendMail: func(to string) model.Answer { return call("mcp_mail_send_mail", object{"to": to}) },
		AddMailServer: func() {
			server := MailServer(t, h.Workspace)
			h.Set(settings, object{"mcpServers": object{"mail": object{"command": server[0], "args": server[1:]}}})
		},
	}
	return h
}
