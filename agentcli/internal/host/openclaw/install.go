package openclaw

import (
	"bytes"
	"cmp"
	"embed"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/json5"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/plan"
)

// The ids of our plugins.
const (
	gatePlugin  = "agent-constitution"
	guardPlugin = "rule-guard"
)

//go:embed plugins
var plugins embed.FS

// About implements host.Installer.
func (Host) About() host.About {
	return host.About{
		Title:      "OpenClaw",
		Program:    "openclaw",
		Notes:      []string{"Restart OpenClaw for this to take effect: openclaw gateway restart"},
		Sample:     `{"event":"before_tool_call","toolName":"exec","params":{"command":"true"}}`,
		RulesAlone: true,
	}
}

// Locate implements host.Installer.
func (Host) Locate(home string, getenv func(string) string) host.Place {
	path := func(variable string) string { return host.Expand(home, getenv(variable)) }
	name := ".openclaw"
	if profile := getenv("OPENCLAW_PROFILE"); profile != "" && profile != "default" {
		name += "-" + profile
	}
	dir := cmp.Or(path("OPENCLAW_STATE_DIR"), filepath.Join(cmp.Or(path("OPENCLAW_HOME"), home), name))
	return host.Place{Dir: dir, Config: cmp.Or(path("OPENCLAW_CONFIG_PATH"), filepath.Join(dir, "openclaw.json"))}
}

// Workspace implements host.Service.
func (Host) Workspace(site host.Site) string {
	config, _ := readConfig(site.Config) // Install reports a file that cannot be read.
	named := config.Get("agents", "defaults", "workspace").Text
	return inGateway(site, cmp.Or(named, os.Getenv("OPENCLAW_WORKSPACE_DIR"), "workspace"))
}

// PartName implements host.Service.
func (Host) PartName(site host.Site) string { return "the " + pluginIDs(site)[0] + " plugin" }

func pluginIDs(site host.Site) (ids []string) {
	if site.Gate {
		ids = append(ids, gatePlugin)
	}
	if site.Markdown {
		ids = append(ids, guardPlugin)
	}
	return ids
}

func pluginDir(site host.Site, id string) string { return filepath.Join(site.Dir, "extensions", id) }

func pluginFiles(site host.Site, id string) []plan.File {
	dir := pluginDir(site, id)
	files := slices.Concat(plan.Unpack(plugins, "plugins/"+id, dir), plan.Unpack(plugins, "plugins/common", dir))
	binary, _ := json.Marshal(site.Binary) // A string always encodes.
	for i, f := range files {
		files[i].Text = bytes.Replace(f.Text, []byte(`const BINARY = "agentcli"`),
			[]byte("const BINARY = "+string(binary)), 1)
	}
	return files
}

// Install implements host.Installer.
func (Host) Install(p *plan.Plan, site host.Site) {
	for _, id := range pluginIDs(site) {
		p.Write(pluginFiles(site, id)...)
		editPlugins(p, site, func(doc *json5.Document, at keys, now json5.Value) {
			if !now.Get("entries", id, "enabled").Is(true) {
				doc.Set(true, at.then("entries", id, "enabled")...)
			}
			if !now.Get("entries", id, "hooks", "allowConversationAccess").Is(true) {
				doc.Set(true, at.then("entries", id, "hooks", "allowConversationAccess")...)
			}
			// Starting a list would switch off the user's other plugins.
			if allow := now.Get("allow"); len(allow.Items) > 0 && !allow.Has(id) {
				doc.Append(id, at.then("allow")...)
			}
		})
	}
}

// Remove implements host.Installer. It keeps a plugin's "config", which the user wrote.
func (Host) Remove(p *plan.Plan, site host.Site) {
	for _, id := range pluginIDs(site) {
		p.Delete(pluginFiles(site, id)...)
		editPlugins(p, site, func(doc *json5.Document, at keys, now json5.Value) {
			doc.Delete(at.then("entries", id, "hooks", "allowConversationAccess")...)
			doc.Delete(at.then("entries", id, "enabled")...)
			allow := doc.Get(at.then("allow")...).Items
			i := slices.IndexFunc(allow, func(v json5.Value) bool { return v.Text == id })
			if i < 0 || len(now.Get("allow").Items) == 1 {
				return // Emptying the list would allow every plugin.
			}
			doc.Remove(allow[i])
			if len(allow) == 1 {
				doc.Delete(at.then("allow")...)
			}
		})
	}
}

// Check implements host.Installer. A project has no say in OpenClaw.
func (Host) Check(site host.Site, project string) (problems []host.Problem) {
	if project != "" {
		return nil
	}
	config, err := readConfig(site.Config)
	if err != nil {
		return []host.Problem{host.Unusable(err)}
	}
	for _, id := range pluginIDs(site) {
		if why := whyOff(config.Value, id); why != "" {
			fix := "change that in " + strings.Join(config.files, " or ")
			problems = append(problems, host.Problem{What: "it is switched off: " + why, Fix: fix})
		}
	}
	return problems
}

// whyOff names the setting that stops a plugin from doing its work, if any.
func whyOff(config json5.Value, id string) string {
	plugins := config.Get("plugins")
	entry, name := plugins.Get("entries", id), "plugins.entries."+id
	switch {
	case plugins.Get("enabled").Is(false):
		return "plugins.enabled is false"
	case plugins.Get("deny").Has(id):
		return "plugins.deny lists it"
	case len(plugins.Get("allow").Items) > 0 && !plugins.Get("allow").Has(id):
		return "plugins.allow does not list it"
	case !entry.Get("enabled").Is(true):
		return name + ".enabled is not true"
	case !entry.Get("hooks", "allowConversationAccess").Is(true):
		return name + ".hooks.allowConversationAccess is not true"
	case entry.Get("hooks", "allowPromptInjection").Is(false):
		return name + ".hooks.allowPromptInjection is false"
	}
	return ""
}

// Files implements host.Installer. It reads the configuration, to learn which files that includes.
func (Host) Files(site host.Site, project string) (files []host.File) {
	if project != "" {
		return nil
	}
	for _, id := range pluginIDs(site) {
		files = append(files, host.File{Path: pluginDir(site, id), Folder: true})
	}
	config, err := readConfig(site.Config)
	files = append(files, host.File{Path: site.Config, Part: func([]byte) (map[string]any, error) {
		return pluginsPart(config.Value), err
	}})
	// What an included file says of our plugins shows in the part above.
	for _, path := range config.files[1:] {
		files = append(files, host.File{Path: path, Part: func([]byte) (map[string]any, error) { return nil, nil }})
	}
	return files
}

// pluginsPart returns what in the configuration bears on our plugins.
func pluginsPart(config json5.Value) map[string]any {
	part := map[string]any{}
	for _, id := range []string{gatePlugin, guardPlugin} {
		if entry := config.Get("plugins", "entries", id); entry.Kind != json5.Missing {
			part[id] = map[string]any{"entry": entry.Plain(), "off": whyOff(config, id)}
		}
	}
	return part
}

// Arguments implements host.Driver.
func (Host) Arguments(turn host.Turn) []string {
	return []string{"agent", "--json", "--session-id", turn.Session, "--message=" + turn.Prompt}
}

// Said implements host.Driver.
func (Host) Said(stdout []byte) string {
	var out struct {
		Result struct{ Payloads []struct{ Text string } }
	}
	if json.Unmarshal(stdout, &out) != nil {
		return string(stdout)
	}
	var texts []string
	for _, payload := range out.Result.Payloads {
		texts = append(texts, payload.Text)
	}
	return strings.Join(texts, "\n\n")
}
