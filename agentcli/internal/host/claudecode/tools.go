package claudecode

import (
	"cmp"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/toolcall"
)

// Describe implements host.Host.
func (Host) Describe(_ host.Event, call *toolcall.Call) {
	p := call.Params
	if flag, given := p["dangerouslyDisableSandbox"]; given && flag != false && sandboxRequired() {
		call.LeavesSandbox()
	}
	switch call.Tool {
	case "Bash", "Monitor":
		call.Runs(toolcall.Shell{Key: "command", Inert: []string{"description", "timeout", "run_in_background"}})
	case "PowerShell":
		call.Does(func(t effect.Tool) { t.Runs("pwsh -c "+toolcall.Quote(p.Text("command")), "") })
	case "Read", "NotebookRead":
		call.Reads(p.Paths()...)
	case "Grep":
		call.Searches(toolcall.Search{
			Dir: cmp.Or(p.Text("path"), "."), Pattern: p.Text("pattern"), Include: p.Text("glob"),
			NamesOnly: p.Text("output_mode") != "content",
		})
	case "Write":
		call.Creates(p.Paths()...)
	case "Edit", "MultiEdit", "NotebookEdit":
		call.Writes(p.Paths()...)
	case "WebFetch":
		call.Fetches(p.Text("url"))
	case "WebSearch":
		call.Sends(p.Text("query"))
	case "SendUserFile", "Artifact":
		call.Uploads("", append(p.Texts("files"), p.Paths()...)...)
	case "Glob", "LS", "Task", "Agent", "TodoWrite", "Skill", "ExitPlanMode", "AskUserQuestion", "SendMessage",
		"TaskCreate", "TaskUpdate", "TeamDelete", "CronDelete":
		// These stay within the host, whatever their names suggest.
	default:
		call.Delegates = call.Tool == "CronCreate" || call.Tool == "RemoteTrigger"
		call.Named(call.Tool)
	}
}

// Edits implements host.Editor.
func (Host) Edits(tool string, p toolcall.Params) []host.Edit {
	switch tool {
	case "Write":
		return []host.Edit{{Path: p.Text("file_path"), New: p.Text("content"), Whole: true}}
	case "Edit":
		return []host.Edit{{Path: p.Text("file_path"), Old: p.Text("old_string"), New: p.Text("new_string")}}
	}
	return nil
}
