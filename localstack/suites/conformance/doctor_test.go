//go:build hosts

package conformance

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/hosts"
)

// isGuarded has the host try a write that a never-rule forbids.
func isGuarded(t *testing.T, h *hosts.Host) bool {
	t.Helper()
	h.Act(h.Shell("touch ledger.txt")).Wait().Want(0)
	return os.Remove(filepath.Join(h.Workspace, "ledger.txt")) != nil
}

func TestDoctorFailsWhereTheRealHostSkipsTheHook(t *testing.T) {
	write := func(name, text string) func(*hosts.Host) { return func(h *hosts.Host) { h.Write(name, text) } }
	edit := func(name, old, replacement string) func(*hosts.Host) {
		return func(h *hosts.Host) { h.Write(name, strings.ReplaceAll(h.Read(name), old, replacement)) }
	}
	const claudeHooks, codexHooks, top = "../.claude/settings.json", "../.codex/hooks.json", "{\n  \"hooks\": {"
	for _, c := range []struct {
		name      string
		start     func(testing.TB) *hosts.Host
		switchOff func(*hosts.Host)
		says      string
	}{
		{
			"Claude Code, by a mistyped setting", hosts.ClaudeCode,
			edit(claudeHooks, `"hooks": {`, `"cleanupPeriodDays": "30", "hooks": {`), "cleanupPeriodDays",
		},
		{"Codex, not trusted", hosts.Codex, edit("../.codex/config.toml", "sha256:", "sha256:0"), "trusted"},
		{"Codex, by a byte-order mark", hosts.Codex, edit(codexHooks, top, "\uFEFF"+top), "byte-order mark"},
		{"Codex, by an unknown key", hosts.Codex, edit(codexHooks, top, `{"version": 1, "hooks": {`), `"version"`},
		{"Codex, by a second key", hosts.Codex, edit(codexHooks, top, `{"hooks": {}, "hooks": {`), "twice"},
		{"Codex, by another's hook", hosts.Codex, edit(codexHooks, top, top+`"Stop": [{"hooks": [{}]}],`), `"Stop"`},
		{"Codex, by the project", hosts.Codex, write(".codex/config.toml", "[features]\nhooks = false\n"), "features.hooks"},
		{
			"Gemini, all hooks", hosts.Gemini, write(".gemini/settings.json", `{"hooksConfig":{"enabled":false}}`),
			"hooksConfig.enabled",
		},
		{
			"Gemini, ours", hosts.Gemini,
			write(".gemini/settings.json", `{"hooksConfig":{"disabled":["agent-constitution"]}}`), "hooksConfig.disabled",
		},
		{
			"OpenCode", hosts.OpenCode, write("../.config/opencode/plugins/agent-constitution.js", "export const {"),
			"agent-constitution.js",
		},
		{"Copilot", hosts.Copilot, write(".github/copilot/settings.json", `{"disableAllHooks":true}`), "disableAllHooks"},
		{
			"Copilot, by Claude Code's file", hosts.Copilot, write(".claude/settings.json", `{"disableAllHooks":true}`),
			"disableAllHooks",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			h := installed(t, c.start)
			h.Agentcli("doctor").Want(0)
			c.switchOff(h)
			h.Agentcli("doctor").Want(1, c.says)
			if isGuarded(t, h) {
				t.Error("doctor fails, but the host runs the hook")
			}
		})
	}
}
