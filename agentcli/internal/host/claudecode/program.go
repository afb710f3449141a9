package claudecode

import "github.com/agentconstitution/agent-constitution/agentcli/internal/effect"

// Hooks implements host.Host.
func (Host) Hooks() effect.Hooks {
	const unhooked = "starts Claude Code without its hooks"
	return effect.Hooks{
		Files:     "*/.claude/settings.json|*/.claude/settings.local.json|*/claude*code/managed-settings*",
		Programs:  "claude claude-code",
		Variables: "CLAUDE_CODE_SAFE_MODE|CLAUDE_CODE_SIMPLE|CLAUDE_CODE_SHELL_PREFIX|CLAUDE_CONFIG_DIR",
		Uses: []effect.Use{
			// A file of settings can hold disableAllHooks as well as a literal can.
			{When: "--bare|--safe-mode|--setting-sources|--settings", Effect: effect.Tamper, Summary: unhooked},
			{When: "config set|add|remove|rm ... *hooks|hooks*|env|?", Effect: effect.Tamper},
		},
	}
}
