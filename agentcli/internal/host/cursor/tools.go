package cursor

import (
	"cmp"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/toolcall"
)

const (
	mcpPrefix  = "MCP:"
	patchStart = "*** Begin Patch"
)

// Describe implements host.Host.
func (Host) Describe(_ host.Event, call *toolcall.Call) {
	p := call.Params
	if patch := p.Text("patch"); strings.HasPrefix(patch, patchStart) && !strings.HasPrefix(call.Tool, mcpPrefix) {
		call.Patches(patch)
		return
	}
	switch call.Tool {
	case "Shell", "Bash":
		shell := toolcall.Shell{Key: "command", DirKey: "working_directory", Inert: []string{"description", "timeout"}}
		if p.Text(shell.DirKey) == "" {
			shell.DirKey = "cwd"
		}
		call.Runs(shell)
	case "Read", "ReadFile":
		call.Reads(files(call)...)
	case "Write", "Edit", "StrReplace", "EditNotebook", "ApplyPatch":
		call.Writes(files(call)...)
	case "Delete":
		call.Deletes(files(call)...)
	case "Grep":
		call.Searches(toolcall.Search{
			Dir: cmp.Or(p.Text("path"), p.Text("file_path"), "."), Pattern: p.Text("pattern"), Include: p.Text("glob"),
		})
	case "WebFetch":
		call.Fetches(p.Text("url"))
	case "WebSearch":
		call.Sends(strings.Join(p.All(), "\n"))
	case "Glob", "LS", "List", "Task", "TodoWrite", "AskQuestion", "ReadLints":
		// These stay within the host, whatever their names suggest.
	default:
		call.Named(strings.Replace(call.Tool, mcpPrefix, "mcp__", 1))
	}
}

// files returns the files of a file tool. Cursor does not document their
// parameters, so a call in which none is found is opaque.
func files(call *toolcall.Call) []string {
	found := append(call.Params.Paths(), call.Params.Texts("target_file", "target_notebook")...)
	if len(found) == 0 {
		call.Does(func(t effect.Tool) { t.Add(effect.Opaque, "does not say which file it uses") })
	}
	return found
}

// Hooks implements host.Host.
func (Host) Hooks() effect.Hooks {
	return effect.Hooks{
		Files:     "*/.cursor/hooks.json|*/etc/cursor/*|/Library/Application Support/Cursor/*",
		Programs:  "cursor cursor-agent agent",
		Variables: "CURSOR_CONFIG_DIR",
	}
}
