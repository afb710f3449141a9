package opencode

import (
	"cmp"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/toolcall"
)

// Describe implements host.Host.
func (Host) Describe(_ host.Event, call *toolcall.Call) {
	p := call.Params
	switch call.Tool {
	case "bash":
		call.Runs(toolcall.Shell{Key: "command", DirKey: "workdir", Inert: []string{"description", "timeout"}})
	case "read", "lsp":
		call.Reads(p.Paths()...)
	case "grep":
		call.Searches(toolcall.Search{
			Dir: cmp.Or(p.Text("path"), "."), Pattern: p.Text("pattern"), Include: p.Text("include"),
		})
	case "write":
		call.Creates(p.Paths()...)
	case "edit", "multiedit":
		call.Writes(p.Paths()...)
	case "apply_patch", "patch":
		call.Patches(p.Text("patchText"))
	case "webfetch":
		call.Fetches(p.Text("url"))
	case "websearch", "codesearch":
		call.Sends(p.Text("query"))
	case "glob", "list", "task", "todowrite", "todoread", "skill", "question", "plan_enter", "plan_exit", "invalid":
		// These stay within the host, whatever their names suggest.
	default:
		// An MCP server's tool is SERVER_TOOL, which looks like any other name.
		call.Reaches = true
		call.Named(call.Tool)
	}
}

// Edits implements host.Editor. What edit would do is not known: it also takes text that nearly matches.
func (Host) Edits(tool string, p toolcall.Params) []host.Edit {
	switch tool {
	case "write":
		return []host.Edit{{Path: p.Text("filePath"), New: p.Text("content"), Whole: true}}
	case "apply_patch":
		return host.PatchEdits(p.Text("patchText"))
	}
	return nil
}

// Hooks implements host.Host.
func (Host) Hooks() effect.Hooks {
	return effect.Hooks{
		// Plugins share a process with ours, and a later one can change a call that we have judged.
		Files: "*/.config/opencode/plugin*/*|*/.opencode/plugin*/*|*/opencode.json|*/opencode.jsonc|*/etc/opencode/*|" +
			"*/.config/opencode/plugins|*/opencode/plugins/agent-constitution.js",
		Programs:  "opencode opencode-ai",
		Variables: "OPENCODE_PURE|OPENCODE_CONFIG*|OPENCODE_TEST_*|XDG_CONFIG_HOME",
		Uses: []effect.Use{
			{When: "--pure", Effect: effect.Tamper, Summary: "starts OpenCode without its plugins"},
			{When: "plugin|plug", Effect: effect.Tamper, Summary: "changes which plugins OpenCode loads"},
		},
	}
}
