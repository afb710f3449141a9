package cursor

import (
	"path/filepath"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/json5"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/plan"
)

// About implements host.Installer.
func (Host) About() host.About {
	return host.About{
		Title:   "Cursor",
		Program: "cursor-agent",
		Notes: []string{
			"Cursor's hooks are tested against its documented events only.",
			"Ask Cursor to delete a scratch file, and see that the call is held.",
		},
		Sample: `{"hook_event_name":"preToolUse","tool_name":"Shell","tool_input":{"command":"true"}}`,
	}
}

// Locate implements host.Installer.
func (Host) Locate(home string, _ func(string) string) host.Place {
	return host.Place{Dir: filepath.Join(home, ".cursor")}
}

func hookFile(site host.Site) host.HookFile {
	return host.HookFile{Path: filepath.Join(site.Dir, "hooks.json"), Host: Name, Comments: true}
}

type hook struct {
	Command    string `json:"command"`
	Timeout    int    `json:"timeout"`
	FailClosed bool   `json:"failClosed,omitempty"`
}

// Install implements host.Installer. Some versions read a file with no preToolUse,
// so beforeReadFile is hooked as well.
func (Host) Install(p *plan.Plan, site host.Site) {
	file := hookFile(site)
	p.EditJSON(file.Path, 0o644, func(doc *json5.Document) {
		if doc.Get("version").Kind == json5.Missing {
			doc.Set(1, "version")
		}
	})
	gate := hook{Command: site.Command(), Timeout: int(host.HookTimeout.Seconds()), FailClosed: true}
	inject := hook{Command: site.Command(), Timeout: 30}
	file.Set(p,
		host.Entry{Event: "preToolUse", Value: gate},
		host.Entry{Event: "beforeReadFile", Value: gate},
		host.Entry{Event: "sessionStart", Value: inject},
		host.Entry{Event: "preCompact", Value: inject},
		host.Entry{Event: "postToolUse", Value: inject},
	)
}

// Remove implements host.Installer.
func (Host) Remove(p *plan.Plan, site host.Site) {
	file := hookFile(site)
	file.Set(p)
	p.EditJSON(file.Path, 0o644, func(doc *json5.Document) {
		if p.Created(file.Path) && len(doc.Get().Items) == 1 {
			doc.Delete("version")
		}
	})
}

// Check implements host.Installer. Cursor documents no setting that switches hooks off.
func (Host) Check(host.Site, string) []host.Problem { return nil }

// Files implements host.Installer.
func (Host) Files(site host.Site, project string) []host.File {
	if project != "" {
		return nil
	}
	file := hookFile(site)
	return []host.File{{Path: file.Path, Part: host.JSONPart(func(settings json5.Value) map[string]any {
		part := file.Part(settings)
		if len(part) > 0 {
			part["version"] = settings.Get("version").Text
		}
		return part
	})}}
}

// Arguments implements host.Driver.
func (Host) Arguments(turn host.Turn) []string {
	return []string{"--print", "--output-format", "text", "--", turn.Prompt}
}

// Said implements host.Driver.
func (Host) Said(stdout []byte) string { return string(stdout) }
