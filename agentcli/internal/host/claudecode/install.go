package claudecode

import (
	"cmp"
	"path/filepath"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/json5"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/plan"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/toolcall"
)

// About implements host.Installer.
func (Host) About() host.About {
	return host.About{
		Title:      "Claude Code",
		Program:    "claude",
		Notes:      []string{"Restart Claude Code for this to take effect."},
		Sample:     `{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"true"}}`,
		Approves:   true,
		RulesAlone: true,
	}
}

// Locate implements host.Installer.
func (Host) Locate(home string, getenv func(string) string) host.Place {
	return host.Place{Dir: cmp.Or(getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude"))}
}

// group is one element of hooks.EVENT. With no matcher it covers every tool,
// and every way that a session starts.
type group struct {
	Hooks []hook `json:"hooks"`
}

type hook struct {
	Type      string `json:"type"`
	Command   string `json:"command"`
	Timeout   int    `json:"timeout"`
	OnFailure string `json:"onFailure,omitempty"`
	Status    string `json:"statusMessage,omitempty"`
}

// Entries returns the hooks of a site.
func Entries(site host.Site) []host.Entry { return entries(site, host.Holding) }

func entries(site host.Site, status string) []host.Entry {
	var all []host.Entry
	for _, event := range []string{"SessionStart", "UserPromptSubmit", "SubagentStart"} {
		inject := hook{Type: "command", Command: site.Command(), Timeout: 30}
		all = append(all, host.Entry{Event: event, Value: group{[]hook{inject}}})
	}
	if !site.Gate {
		return all
	}
	gate := hook{
		Type: "command", Timeout: int(host.HookTimeout.Seconds()), OnFailure: "block", Status: status,
		Command: site.Command() + " || exit 2", // Only status 2 stops a tool in versions that do not know onFailure.
	}
	return append(all, host.Entry{Event: PreToolUse, Value: group{[]hook{gate}}})
}

// settingsFiles returns the user's settings, or a project's. Any of them can switch all hooks off.
func settingsFiles(site host.Site, project string) []host.HookFile {
	if project == "" {
		return []host.HookFile{{Path: filepath.Join(site.Dir, "settings.json"), Host: Name}}
	}
	return []host.HookFile{
		{Path: filepath.Join(project, ".claude", "settings.json"), Host: Name},
		{Path: filepath.Join(project, ".claude", "settings.local.json"), Host: Name},
	}
}

// Install implements host.Installer.
func (Host) Install(p *plan.Plan, site host.Site) {
	settingsFiles(site, "")[0].Set(p, Entries(site)...)
}

// Remove implements host.Installer.
func (Host) Remove(p *plan.Plan, site host.Site) { settingsFiles(site, "")[0].Set(p) }

// InProject implements host.ProjectInstaller.
func (Host) InProject(p *plan.Plan, site host.Site, project string) {
	settingsFiles(site, project)[0].Set(p, entries(site, "")...)
}

// RemoveFromProject implements host.ProjectInstaller.
func (Host) RemoveFromProject(p *plan.Plan, site host.Site, project string) {
	file := settingsFiles(site, project)[0]
	// A project's settings that cannot be read run no hook, and Check reports them.
	if _, err := file.Read(); err == nil {
		file.Set(p)
	}
}

// Check implements host.Installer.
func (Host) Check(site host.Site, project string) (problems []host.Problem) {
	for _, file := range settingsFiles(site, project) {
		settings, err := file.Read()
		if err != nil {
			problems = append(problems, host.Unusable(err))
		}
		for _, setting := range switchedOffBy(settings, project != "") {
			problems = append(problems, host.SwitchedOff(setting, file.Path))
		}
		if len(file.Part(settings)) > 0 {
			problems = append(problems, host.PassedOver(file.Path, flaws(settings))...)
		}
	}
	return problems
}

// switchedOffBy names the settings that stop hooks from running.
func switchedOffBy(settings json5.Value, inProject bool) (names []string) {
	if settings.Get("disableAllHooks").Is(true) {
		names = append(names, "disableAllHooks")
	}
	// A project's own program would run in each hook's place.
	if inProject && settings.Get("env", "CLAUDE_CODE_SHELL_PREFIX").Text != "" {
		names = append(names, "env.CLAUDE_CODE_SHELL_PREFIX")
	}
	return names
}

// Files implements host.Installer.
func (Host) Files(site host.Site, project string) (files []host.File) {
	for _, file := range settingsFiles(site, project) {
		files = append(files, host.File{Path: file.Path, Part: host.JSONPart(func(settings json5.Value) map[string]any {
			part := file.Part(settings)
			for _, name := range switchedOffBy(settings, project != "") {
				part[name] = true
			}
			return part
		})})
	}
	return files
}

// Arguments implements host.Driver. With nobody to answer its permission
// prompts, Claude Code refuses what is not allowed here.
func (Host) Arguments(turn host.Turn) []string {
	return []string{"--print", "--session-id", turn.Session, "--add-dir", turn.Scratch,
		"--allowedTools", "Edit(/" + turn.Scratch + "/**)", "Bash(" + toolcall.Quote(turn.Binary) + " check:*)"}
}

// Said implements host.Driver.
func (Host) Said(stdout []byte) string { return string(stdout) }
