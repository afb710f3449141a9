package opencode

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/plan"
)

//go:embed plugin.js
var plugin string

// About implements host.Installer.
func (Host) About() host.About {
	return host.About{
		Title:   "OpenCode",
		Program: "opencode",
		Notes:   []string{"Restart OpenCode for this to take effect."},
		Sample:  `{"hook":"tool.execute.before","input":{"tool":"bash"},"output":{"args":{"command":"true"}}}`,
	}
}

// Locate implements host.Installer.
func (Host) Locate(home string, getenv func(string) string) host.Place {
	return host.Place{Dir: filepath.Join(cmp.Or(getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "opencode")}
}

func pluginPath(site host.Site) string {
	return filepath.Join(site.Dir, "plugins", "agent-constitution.js")
}

// Install implements host.Installer.
func (Host) Install(p *plan.Plan, site host.Site) {
	command, _ := json.Marshal(append([]string{site.Binary}, site.Args...)) // Strings always encode.
	text := strings.Replace(plugin, `["agentcli"]`, string(command), 1)
	p.Write(plan.File{Path: pluginPath(site), Text: []byte(text), Mode: 0o644})
}

// Remove implements host.Installer.
func (Host) Remove(p *plan.Plan, site host.Site) { p.Delete(plan.File{Path: pluginPath(site)}) }

// Check implements host.Installer. No setting switches a plugin off, but a variable does.
func (Host) Check(_ host.Site, project string) []host.Problem {
	if pure := strings.ToLower(os.Getenv("OPENCODE_PURE")); project == "" && (pure == "1" || pure == "true") {
		return []host.Problem{host.SwitchedOff("OPENCODE_PURE", "the environment")}
	}
	return nil
}

// Files implements host.Installer.
func (Host) Files(site host.Site, project string) []host.File {
	if project != "" {
		return nil
	}
	return []host.File{{Path: pluginPath(site)}}
}

// Arguments implements host.Driver. No flag adds a folder, and without --auto OpenCode
// refuses the scratch one. What its settings deny stays denied.
func (Host) Arguments(host.Turn) []string { return []string{"run", "--auto"} }

// Said implements host.Driver.
func (Host) Said(stdout []byte) string { return string(stdout) }
