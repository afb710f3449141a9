package install

import (
	"path/filepath"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/json5"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/prompt"
)

// The ids of our OpenClaw plugins.
const (
	constitutionPlugin = "agent-constitution"
	RuleGuard          = "rule-guard"
)

// GuardSettings returns Rule Guard's settings: those in OpenClaw's
// configuration, where it has them, and otherwise the defaults. Every host
// uses the same ones, so that there is one rules file.
func (in Installation) GuardSettings() prompt.Settings {
	config, _ := readSettings(in.gateway().Config) // Inspect reports a file that cannot be read
	return in.guardSettings(config.Get("plugins", "entries", RuleGuard, "config"))
}

// ParseGuardSettings is GuardSettings for the settings as OpenClaw gives them to
// the plugin, with its includes and variables resolved.
func (in Installation) ParseGuardSettings(text string) (prompt.Settings, error) {
	config, err := json5.Parse([]byte(text))
	return in.guardSettings(config), err
}

func (in Installation) guardSettings(config json5.Value) prompt.Settings {
	settings := prompt.DefaultSettings(in.gateway().Dir)
	for _, item := range config.Items {
		switch item.Key {
		case "rulesPath":
			settings.RulesPath = in.inGateway(item.Text)
		case "rulesMarker":
			settings.Marker = item.Text
		case "injectAs":
			settings.InjectAs = item.Text
		case "logPath":
			settings.LogPath = in.inGateway(item.Text)
		}
	}
	return settings
}

// inGateway resolves a path in OpenClaw's configuration, so that it means the
// same whatever the working directory.
func (in Installation) inGateway(path string) string {
	if path = in.Expand(path); path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(in.gateway().Dir, path)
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

// openClawPart returns what in OpenClaw's configuration bears on our plugins.
func openClawPart(config json5.Value) map[string]any {
	part := map[string]any{}
	for _, id := range []string{constitutionPlugin, RuleGuard} {
		if entry := config.Get("plugins", "entries", id); entry.Kind != json5.Missing {
			part[id] = map[string]any{"entry": entry.Plain(), "off": whyOff(config, id)}
		}
	}
	return part
}
