package openclaw

import "github.com/agentconstitution/agent-constitution/agentcli/internal/effect"

// Hooks implements host.Host.
func (Host) Hooks() effect.Hooks {
	const (
		ours     = "*agent-constitution*|*rule-guard*|?"
		loading  = "plugins|plugins.enabled|plugins.allow*|plugins.deny*|plugins.load*|plugins.entries"
		disables = "switches off or replaces the plugin that enforces the rules"
		reloads  = "changes which plugins OpenClaw loads"
	)
	return effect.Hooks{
		Files:     "*/.openclaw/openclaw.json",
		Programs:  "openclaw",
		Variables: "OPENCLAW_CONFIG_PATH|OPENCLAW_STATE_DIR|OPENCLAW_HOME|OPENCLAW_PROFILE",
		Uses: []effect.Use{
			{When: "uninstall|reset", Effect: effect.Tamper},
			{When: "agent exec", Effect: effect.Tamper, Summary: "starts OpenClaw without its hooks"},
			{When: "plugins|hooks|skills disable|uninstall|remove|rm|install|update ... " + ours,
				Effect: effect.Tamper, Summary: disables},
			{When: "plugins|hooks|skills disable|uninstall|remove|rm|install --all", Effect: effect.Tamper,
				Summary: disables},
			{When: "config set|unset|patch " + ours + "|" + loading, Effect: effect.Tamper, Summary: reloads},
			{When: "config set|unset|patch $", Effect: effect.Tamper, Summary: reloads},
			{When: "cron|automations add|create|edit", Runs: "--command"},
			{When: "message send|broadcast|poll|react|edit", Effect: effect.Message},
			{When: "message thread|sticker create|reply|send", Effect: effect.Message},
			{When: "voicecall call|start", Effect: effect.Message},
			{When: "message|agents|sessions delete", Effect: effect.Delete},
			{When: "browser upload", Effect: effect.Upload},
		},
	}
}
