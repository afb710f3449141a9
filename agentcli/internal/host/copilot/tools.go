package copilot

import (
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/toolcall"
)

// Describe implements host.Host.
func (Host) Describe(_ host.Event, call *toolcall.Call) {
	p := call.Params
	switch call.Tool {
	case "bash":
		call.Runs(toolcall.Shell{
			Key: "command", Inert: []string{"description", "shellId", "mode", "detach", "initial_wait"},
		})
	case "write_bash":
		call.Does(func(t effect.Tool) { t.Types(strings.ReplaceAll(p.Text("input"), "{enter}", "\n")) })
	case "powershell":
		call.Does(func(t effect.Tool) { t.Runs("pwsh -c "+toolcall.Quote(p.Text("command")), "") })
	case "view":
		call.Reads(p.Paths()...)
	case "grep", "rg":
		dirs := p.Paths()
		if len(dirs) == 0 {
			dirs = []string{"."}
		}
		for _, dir := range dirs {
			call.Searches(toolcall.Search{
				Dir: dir, Pattern: p.Text("pattern"), Include: p.Text("glob"),
				NamesOnly: p.Text("output_mode") != "content",
			})
		}
	case "create":
		call.Creates(p.Paths()...)
	case "edit":
		call.Writes(p.Paths()...)
	case "apply_patch":
		call.Patches(strings.Join(p.All(), "\n"))
	case "web_fetch":
		call.Fetches(p.Text("url"))
	case "web_search":
		call.Sends(p.Text("query"))
	case "glob", "task", "skill", "ask_user", "update_todo", "report_intent", "read_bash", "stop_bash", "list_bash",
		"read_agent", "write_agent", "list_agents", "sql", "session_store_sql", "fetch_copilot_cli_documentation":
		// These stay within the host, whatever their names suggest.
	default:
		if server, tool, found := strings.Cut(call.Tool, "-"); found {
			call.Named("mcp__" + server + "__" + tool)
		} else {
			call.Named(call.Tool)
		}
	}
}

// Edits implements host.Editor.
func (Host) Edits(tool string, p toolcall.Params) []host.Edit {
	switch {
	case tool == "create":
		return []host.Edit{{Path: p.Text("path"), New: p.Text("file_text"), Whole: true}}
	case tool == "edit":
		return []host.Edit{{Path: p.Text("path"), Old: p.Text("old_str"), New: p.Text("new_str")}}
	case tool == "apply_patch" && len(p) == 1:
		return host.PatchEdits(p.Text("input"))
	}
	return nil
}

// Hooks implements host.Host.
func (Host) Hooks() effect.Hooks {
	return effect.Hooks{
		// A hook that runs after ours can change a call that we have judged.
		Files: "*/.copilot/hooks|*/.copilot/hooks/*|*/.copilot/config.json|*/.copilot/settings.json|" +
			"*/.github/copilot/settings*.json|*/.github/hooks/*.json|*/etc/github-copilot/*",
		Programs:  "copilot",
		Variables: "COPILOT_HOME|COPILOT_CLI_DIST_DIR",
		Uses: []effect.Use{
			{When: "--config-dir", Effect: effect.Tamper, Summary: "starts Copilot without its hooks"},
			{When: "config ... *hooks*|?", Effect: effect.Tamper, Summary: "changes which hooks Copilot runs"},
		},
	}
}
