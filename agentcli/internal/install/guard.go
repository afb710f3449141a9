package install

import (
	"os"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/openclaw"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/prompt"
)

// RuleGuard names the Markdown rules as a thing to install.
const RuleGuard = "rule-guard"

// gateway returns OpenClaw's site, installed or not. Every host takes Rule
// Guard's settings from there, so that there is one Markdown rules file.
func (in Installation) gateway() host.Site {
	return in.describe(openclaw.Host{}, in.locate(openclaw.Host{}))
}

// GuardSettings returns Rule Guard's settings.
func (in Installation) GuardSettings() prompt.Settings { return openclaw.GuardSettings(in.gateway()) }

// ParseGuardSettings is GuardSettings for the settings as the plugin is given them.
func (in Installation) ParseGuardSettings(text string) (prompt.Settings, error) {
	return openclaw.ParseGuardSettings(in.gateway(), text)
}

// RecordTick notes that the plugin is loaded in the Gateway with that process id.
func (in Installation) RecordTick(pid int, now time.Time) error {
	news, err := openclaw.RecordTick(in.gateway(), pid, now)
	if news {
		// The app may have been told that the plugin is not loaded. The record's time makes a heartbeat due.
		_ = os.Chtimes(in.path(), now, now)
	}
	return err
}
