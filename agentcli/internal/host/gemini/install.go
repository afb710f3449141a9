package gemini

import (
	"cmp"
	"path/filepath"
	"runtime"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/json5"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/plan"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/toolcall"
)

// About implements host.Installer.
func (Host) About() host.About {
	return host.About{
		Title:   "Gemini CLI",
		Program: "gemini",
		Notes: []string{
			"Restart Gemini CLI for this to take effect.",
			"Gemini CLI runs no hook in a folder that you have not trusted: only its own prompts guard you there.",
		},
		Sample: `{"hook_event_name":"BeforeTool","tool_name":"run_shell_command","tool_input":{"command":"true"}}`,
	}
}

// Locate implements host.Installer.
func (Host) Locate(home string, getenv func(string) string) host.Place {
	return host.Place{Dir: filepath.Join(cmp.Or(getenv("GEMINI_CLI_HOME"), home), ".gemini")}
}

// hookName is what Gemini CLI shows while a hook runs, and what switches one off.
const hookName = "agent-constitution"

func settingsFile(site host.Site, project string) host.HookFile {
	dir := site.Dir
	if project != "" {
		dir = filepath.Join(project, ".gemini")
	}
	return host.HookFile{Path: filepath.Join(dir, "settings.json"), Host: Name, Comments: true}
}

func systemFile() host.HookFile {
	if runtime.GOOS == "darwin" {
		return host.HookFile{Path: "/Library/Application Support/GeminiCli/settings.json", Comments: true}
	}
	return host.HookFile{Path: "/etc/gemini-cli/settings.json", Comments: true}
}

func entry(event, command string, timeout time.Duration) host.Entry {
	hook := map[string]any{"name": hookName, "type": "command", "command": command, "timeout": timeout.Milliseconds()}
	return host.Entry{Event: event, Value: map[string]any{"hooks": []any{hook}}}
}

// Install implements host.Installer.
func (Host) Install(p *plan.Plan, site host.Site) {
	inject := entry(beforeAgent, site.Command(), 30*time.Second)
	gate := entry(beforeTool, site.BlockingCommand(), host.HookTimeout)
	settingsFile(site, "").Set(p, inject, gate)
}

// Remove implements host.Installer.
func (Host) Remove(p *plan.Plan, site host.Site) { settingsFile(site, "").Set(p) }

// Check implements host.Installer.
func (Host) Check(site host.Site, project string) []host.Problem {
	problems := checkSettings(settingsFile(site, project))
	if project == "" {
		return append(problems, checkSettings(systemFile())...)
	}
	return append(problems, checkTrust(site, project)...)
}

func checkSettings(file host.HookFile) (problems []host.Problem) {
	settings, err := file.Read()
	if err != nil {
		return []host.Problem{host.Unusable(err)}
	}
	for _, setting := range switchedOffBy(settings) {
		problems = append(problems, host.SwitchedOff(setting, file.Path))
	}
	return problems
}

// switchedOffBy names the settings that stop our hooks from running.
func switchedOffBy(settings json5.Value) (names []string) {
	if settings.Get("hooksConfig", "enabled").Is(false) {
		names = append(names, "hooksConfig.enabled: false")
	}
	if settings.Get("hooksConfig", "disabled").Has(hookName) {
		names = append(names, "hooksConfig.disabled: "+hookName)
	}
	return names
}

// Files implements host.Installer.
func (Host) Files(site host.Site, project string) []host.File {
	file := settingsFile(site, project)
	return []host.File{{Path: file.Path, Part: host.JSONPart(func(settings json5.Value) map[string]any {
		part := file.Part(settings)
		for _, name := range switchedOffBy(settings) {
			part[name] = true
		}
		return part
	})}}
}

// Arguments implements host.Driver. Headless, Gemini CLI offers the model no shell
// unless some command is allowed.
func (Host) Arguments(turn host.Turn) []string {
	return []string{
		"--include-directories", turn.Scratch, "--allowed-tools",
		"run_shell_command(" + toolcall.Quote(turn.Binary) + " check)",
		"--approval-mode", "auto_edit", "--prompt", "",
	}
}

// Said implements host.Driver.
func (Host) Said(stdout []byte) string { return string(stdout) }
