package copilot

import (
	"bytes"
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/json5"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/plan"
)

// About implements host.Installer.
func (Host) About() host.About {
	return host.About{
		Title:    "Copilot CLI",
		Program:  "copilot",
		Approves: true,
		Notes:    []string{"Restart Copilot CLI for this to take effect."},
		Sample:   `{"toolName":"bash","toolArgs":{"command":"true"}}`,
	}
}

// Locate implements host.Installer.
func (Host) Locate(home string, getenv func(string) string) host.Place {
	return host.Place{Dir: cmp.Or(getenv("COPILOT_HOME"), filepath.Join(home, ".copilot"))}
}

func hooksPath(site host.Site) string {
	return filepath.Join(site.Dir, "hooks", "agent-constitution.json")
}

type hook struct {
	Type    string `json:"type"`
	Command string `json:"bash"`
	Timeout int    `json:"timeoutSec"`
}

// Entries returns the hooks of a site.
func Entries(site host.Site) []host.Entry {
	entries := []host.Entry{{
		Event: preToolUse, Value: hook{"command", site.BlockingCommand(), int(host.HookTimeout.Seconds())},
	}}
	for _, event := range []string{userPromptSubmitted, preCompact, postToolUse} {
		entries = append(entries, host.Entry{
			Event: event, Value: hook{"command", site.Command() + " --event " + event, 30},
		})
	}
	return entries
}

// HooksFile returns the text of a file that holds a site's hooks and nothing else.
func HooksFile(site host.Site) []byte {
	hooks := map[string][]any{}
	for _, entry := range Entries(site) {
		hooks[entry.Event] = []any{entry.Value}
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(map[string]any{"version": 1, "hooks": hooks}) // Strings and numbers always encode.
	return text.Bytes()
}

// Install implements host.Installer.
func (Host) Install(p *plan.Plan, site host.Site) {
	p.Write(plan.File{Path: hooksPath(site), Text: HooksFile(site), Mode: 0o644})
}

// Remove implements host.Installer.
func (Host) Remove(p *plan.Plan, site host.Site) { p.Delete(plan.File{Path: hooksPath(site)}) }

// settingsPaths returns the user's settings, or a project's. Any of them can switch all hooks off.
func settingsPaths(site host.Site, project string) []string {
	if project == "" {
		return []string{filepath.Join(site.Dir, "settings.json"), filepath.Join(site.Dir, "config.json")}
	}
	var paths []string
	for _, dir := range []string{".github/copilot", ".claude"} {
		paths = append(paths, filepath.Join(project, dir, "settings.json"),
			filepath.Join(project, dir, "settings.local.json"))
	}
	return paths
}

// switches returns the settings that stop hooks from running.
func switches(settings json5.Value) map[string]any {
	if settings.Get("disableAllHooks").Is(true) {
		return map[string]any{"disableAllHooks": true}
	}
	return map[string]any{}
}

// Check implements host.Installer.
func (Host) Check(site host.Site, project string) (problems []host.Problem) {
	paths := settingsPaths(site, project)
	if top := repository(project); top != project {
		paths = slices.Concat(paths, settingsPaths(site, top))
	}
	for _, path := range paths {
		settings, err := plan.ReadJSON(path)
		if err != nil {
			problems = append(problems, host.Unusable(err))
		}
		for setting := range switches(settings) {
			problems = append(problems, host.SwitchedOff(setting, path))
		}
	}
	return problems
}

// repository returns the top of the one that holds a folder, or else that folder.
func repository(folder string) string {
	for dir := folder; folder != "" && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if plan.Exists(filepath.Join(dir, ".git")) {
			return dir
		}
	}
	return folder
}

// Files implements host.Installer.
func (Host) Files(site host.Site, project string) (files []host.File) {
	if project == "" {
		files = append(files, host.File{Path: hooksPath(site)})
	}
	for _, path := range settingsPaths(site, project) {
		// Claude Code's are that host's to watch.
		if filepath.Base(filepath.Dir(path)) != ".claude" {
			files = append(files, host.File{Path: path, Part: host.JSONPart(switches)})
		}
	}
	return files
}

// Arguments implements host.Driver. With nobody to answer its permission prompts,
// Copilot refuses what is not allowed here.
func (Host) Arguments(turn host.Turn) []string {
	return []string{
		"--silent", "--session-id", turn.Session, "--add-dir", turn.Scratch,
		"--allow-tool=write", "--allow-tool=shell(" + turn.Binary + ":*)", "--prompt=" + turn.Prompt,
	}
}

// Said implements host.Driver.
func (Host) Said(stdout []byte) string { return string(stdout) }
