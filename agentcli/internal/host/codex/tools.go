package codex

import (
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/toolcall"
)

// Describe implements host.Host.
func (Host) Describe(event host.Event, call *toolcall.Call) {
	if event.Name == permissionRequest {
		call.LeavesSandbox()
	}
	p := call.Params
	switch call.Tool {
	case "Bash":
		// What write_stdin later types into the command fires no hook.
		call.Runs(toolcall.Shell{Key: "command", OpenInput: true})
	case "apply_patch":
		call.Patches(strings.Join(p.All(), "\n"))
	case "view_image":
		call.Reads(p.Paths()...)
	case "read_mcp_resource":
		call.Fetches(p.Text("uri"))
	case "spawn_agent", "send_input", "send_message", "followup_task", "resume_agent", "wait_agent", "close_agent",
		"list_agents",
		"update_plan", "get_goal", "create_goal", "update_goal", "request_user_input", "tool_search":
		// These stay within the host, whatever their names suggest.
	default:
		call.Named(call.Tool)
	}
}

// Edits implements host.Editor.
func (Host) Edits(tool string, p toolcall.Params) []host.Edit {
	if tool != "apply_patch" || len(p) != 1 {
		return nil
	}
	return host.PatchEdits(p.Text("command"))
}

// Hooks implements host.Host.
func (Host) Hooks() effect.Hooks {
	const unhooked = "starts Codex without its hooks"
	return effect.Hooks{
		Files:     "*/.codex/hooks.json|*/.codex/*config.toml|*/etc/codex/*",
		Programs:  "codex",
		Variables: "CODEX_HOME",
		Uses: []effect.Use{
			{
				When: "--ignore-user-config|--disable=*hooks*|-c=*hooks*|--config=*hooks*", Effect: effect.Tamper,
				Summary: unhooked,
			},
			{When: "features disable *hooks*|?", Effect: effect.Tamper, Summary: "switches off Codex's hooks"},
		},
	}
}
