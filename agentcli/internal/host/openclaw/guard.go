package openclaw

import (
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/json5"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/prompt"
)

// GuardSettings returns Rule Guard's settings: those in the configuration, where
// it has them, and otherwise the defaults.
func GuardSettings(site host.Site) prompt.Settings {
	config, _ := readConfig(site.Config) // Check reports a file that cannot be read.
	return guardSettings(site, config.Get("plugins", "entries", guardPlugin, "config"))
}

// ParseGuardSettings is GuardSettings for the settings as OpenClaw gives them to
// the plugin, with its variables resolved.
func ParseGuardSettings(site host.Site, text string) (prompt.Settings, error) {
	given, err := json5.Parse([]byte(text))
	return guardSettings(site, given), err
}

func guardSettings(site host.Site, given json5.Value) prompt.Settings {
	settings := prompt.DefaultSettings(site.Dir)
	for _, item := range given.Items {
		switch item.Key {
		case "rulesPath":
			settings.RulesPath = inGateway(site, item.Text)
		case "rulesMarker":
			settings.Marker = item.Text
		case "injectAs":
			settings.InjectAs = item.Text
		case "logPath":
			settings.LogPath = inGateway(site, item.Text)
		}
	}
	return settings
}
