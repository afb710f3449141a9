package codex

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/plan"
)

// About implements host.Installer.
func (Host) About() host.About {
	return host.About{
		Title:   "Codex",
		Program: "codex",
		Consent: "Codex skips a hook until you trust it. This marks these hooks, and no others, as trusted, " +
			"as /hooks would.",
		Notes:  []string{"Restart Codex for this to take effect."},
		Sample: `{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"true"}}`,
	}
}

// Locate implements host.Installer.
func (Host) Locate(home string, getenv func(string) string) host.Place {
	return host.Place{Dir: cmp.Or(getenv("CODEX_HOME"), filepath.Join(home, ".codex"))}
}

func hookFile(site host.Site) host.HookFile {
	return host.HookFile{Path: filepath.Join(site.Dir, "hooks.json"), Host: Name}
}

func configPath(site host.Site) string { return filepath.Join(site.Dir, "config.toml") }

type object = map[string]any

// hooks returns each event's hook. Maps, since a hook's hash is over its sorted keys.
func hooks(site host.Site) map[string]object {
	inject := object{
		"type": "command", "command": site.Command(), "timeout": 30, "additionalContextLimit": contextTokens,
	}
	gate := object{
		"type": "command", "command": site.BlockingCommand(), "timeout": int(host.HookTimeout.Seconds()),
		"statusMessage": host.Holding,
	}
	return map[string]object{sessionStart: inject, userPromptSubmit: inject, preToolUse: gate}
}

// Entries returns the hooks of a site.
func Entries(site host.Site) (entries []host.Entry) {
	for _, event := range events() {
		entries = append(entries, host.Entry{Event: event, Value: object{"hooks": []object{hooks(site)[event]}}})
	}
	return entries
}

// Install implements host.Installer.
func (Host) Install(p *plan.Plan, site host.Site) { setHooks(p, site, Entries(site)) }

// Remove implements host.Installer.
func (Host) Remove(p *plan.Plan, site host.Site) { setHooks(p, site, nil) }

func setHooks(p *plan.Plan, site host.Site, entries []host.Entry) {
	before := plannedPositions(p, site)
	hookFile(site).Set(p, entries...)
	after := plannedPositions(p, site)
	p.Edit(configPath(site), 0o600, func(text []byte) ([]byte, error) { return setTrust(text, site, before, after) })
}

// plannedPositions leaves a file that cannot be read for HookFile.Set to report.
func plannedPositions(p *plan.Plan, site host.Site) positions {
	text, _ := p.Read(hookFile(site).Path)
	settings, _ := plan.ParseJSON(text)
	return positionsIn(settings, site)
}

// Check implements host.Installer.
func (Host) Check(site host.Site, project string) (problems []host.Problem) {
	if project == "" {
		return slices.Concat(checkHooks(hookFile(site).Path), checkConfig(configPath(site)), checkTrust(site))
	}
	// Codex reads each folder's settings, from the repository's top down to where it starts.
	for dir := project; dir != filepath.Dir(dir) && dir != site.Home; dir = filepath.Dir(dir) {
		problems = append(problems, checkConfig(filepath.Join(dir, ".codex", "config.toml"))...)
		if plan.Exists(filepath.Join(dir, ".git")) {
			break
		}
	}
	return problems
}

// checkHooks leaves a file that cannot be read for HookFile.Set to report.
func checkHooks(path string) []host.Problem {
	text, _ := plan.ReadFile(path)
	settings, _ := plan.ParseJSON(text)
	return host.PassedOver(path, flaws(text, settings))
}

func checkConfig(path string) (problems []host.Problem) {
	settings, err := readConfig(path)
	if err != nil {
		return []host.Problem{host.Unusable(err)}
	}
	for _, setting := range settings.switchedOffBy() {
		problems = append(problems, host.SwitchedOff(setting, path))
	}
	return problems
}

// Files implements host.Installer.
func (Host) Files(site host.Site, project string) []host.File {
	part := func(text []byte) (map[string]any, error) {
		settings, err := parseConfig(text)
		part := ourTrust(settings, site)
		for _, setting := range settings.switchedOffBy() {
			part[setting] = true
		}
		return part, err
	}
	if project != "" {
		return []host.File{{Path: filepath.Join(project, ".codex", "config.toml"), Part: part}}
	}
	file := hookFile(site)
	return []host.File{{Path: file.Path, Part: host.JSONPart(file.Part)}, {Path: configPath(site), Part: part}}
}

// Arguments implements host.Driver.
func (Host) Arguments(turn host.Turn) []string {
	return []string{
		"exec", "--skip-git-repo-check", "--ephemeral", "--sandbox", "workspace-write",
		"--add-dir", turn.Scratch, "--add-dir", turn.State, "-",
	}
}

// Said implements host.Driver.
func (Host) Said(stdout []byte) string { return string(stdout) }
