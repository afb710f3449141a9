package gemini

import (
	"cmp"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/toolcall"
)

// Describe implements host.Host.
func (Host) Describe(_ host.Event, call *toolcall.Call) {
	p := call.Params
	switch call.Tool {
	case "run_shell_command":
		inert := []string{"description", "is_background", "delay_ms", "wait_for_previous"}
		call.Runs(toolcall.Shell{Key: "command", DirKey: "dir_path", Inert: inert})
	case "read_file":
		call.Reads(spellings(p.Text("file_path"))...)
	case "read_many_files":
		for _, pattern := range p.Texts("include") {
			if strings.ContainsAny(pattern, "*?[{") {
				call.Searches(toolcall.Search{Dir: ".", Include: pattern})
			} else {
				call.Searches(toolcall.Search{Dir: pattern})
			}
		}
	case "grep_search", "search_file_content":
		for _, dir := range spellings(cmp.Or(p.Text("dir_path"), ".")) {
			call.Searches(toolcall.Search{
				Dir: dir, Pattern: p.Text("pattern"), Include: p.Text("include_pattern"),
				NamesOnly: p["names_only"] == true, NoIgnore: p["no_ignore"] == true,
			})
		}
	case "write_file":
		call.Creates(spellings(p.Text("file_path"))...)
	case "replace":
		call.Writes(spellings(p.Text("file_path"))...)
	case "web_fetch":
		// It finds the addresses in a sentence, and sends that to Google too.
		for _, word := range strings.Fields(p.Text("prompt") + " " + p.Text("url")) {
			if strings.Contains(word, "://") {
				call.Fetches(word)
			}
		}
		call.Sends(p.Text("prompt"))
	case "google_web_search":
		call.Sends(p.Text("query"))
	case "read_mcp_resource":
		call.Fetches(p.Text("uri"))
	case "glob", "list_directory", "invoke_agent", "complete_task", "write_todos", "ask_user", "update_topic",
		"activate_skill",
		"get_internal_docs", "enter_plan_mode", "exit_plan_mode", "list_background_processes", "read_background_output":
		// These stay within the host, whatever their names suggest.
	default:
		call.Named(call.Tool)
	}
}

// Edits implements host.Editor. What replace would do is not known: it corrects text that does not match.
func (Host) Edits(tool string, p toolcall.Params) []host.Edit {
	paths := spellings(p.Text("file_path"))
	if tool != "write_file" || len(paths) != 1 {
		return nil
	}
	return []host.Edit{{Path: paths[0], New: p.Text("content"), Whole: true}}
}

// Hooks implements host.Host.
func (Host) Hooks() effect.Hooks {
	return effect.Hooks{
		Files: "*/.gemini/settings.json|*/.gemini/trustedFolders.json|*/.gemini/.env|" +
			"*/etc/gemini-cli/*|/Library/Application Support/GeminiCli/*",
		Programs: "gemini gemini-cli",
		// Those about trust count because no hook runs in a folder that is not trusted.
		Variables: "GEMINI_CLI_HOME|GEMINI_CLI_SYSTEM_*_PATH|GEMINI_CLI_TRUST*|GEMINI_RESTRICTED_MODE",
	}
}
