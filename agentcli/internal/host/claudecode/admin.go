package claudecode

import (
	"runtime"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/plan"
)

// AdminSettings returns our file among the settings that only an admin can change.
func AdminSettings() string {
	const name = "/managed-settings.d/50-agent-constitution.json"
	if runtime.GOOS == "darwin" {
		return "/Library/Application Support/ClaudeCode" + name
	}
	return "/etc/claude-code" + name
}

// sandboxRequired reports whether that file keeps commands in the sandbox.
func sandboxRequired() bool {
	settings, err := plan.ReadJSON(AdminSettings())
	return err != nil || settings.Get("sandbox", "enabled").Is(true)
}
