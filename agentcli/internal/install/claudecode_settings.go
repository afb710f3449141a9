package install

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/claudecode"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/json5"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/toolcall"
)

const claudeHookArgs = " hook " + ClaudeCode

// claudeGroup is one element of hooks.EVENT in Claude Code's settings. With no
// matcher it covers every tool, and every way that a session starts.
type claudeGroup struct {
	Hooks []claudeHook `json:"hooks"`
}

type claudeHook struct {
	Type      string `json:"type"`
	Command   string `json:"command"`
	Timeout   int    `json:"timeout"`
	OnFailure string `json:"onFailure,omitempty"`
}

// claudeEvents returns the events that a workspace hooks.
func (w Workspace) claudeEvents() []string {
	events := []string{"SessionStart", "UserPromptSubmit", "SubagentStart"}
	if w.Skill {
		events = append(events, claudecode.PreToolUse)
	}
	return events
}

func (in Installation) claudeGroup(event string) claudeGroup {
	hook := claudeHook{Type: "command", Command: toolcall.Quote(in.Binary) + claudeHookArgs, Timeout: 30}
	if event == claudecode.PreToolUse {
		// Only status 2 stops a tool in versions that do not know onFailure.
		hook.Command += " || exit 2"
		hook.Timeout, hook.OnFailure = int(host.HookTimeout.Seconds()), "block"
	}
	return claudeGroup{Hooks: []claudeHook{hook}}
}

func isOurHook(hook json5.Value) bool {
	return strings.HasSuffix(strings.TrimSuffix(hook.Get("command").Text, " || exit 2"), claudeHookArgs)
}

// ourClaudeGroups returns the groups of an event that hold a hook of ours, less
// the user's own hooks in them.
func ourClaudeGroups(settings json5.Value, event string) []any {
	var groups []any
	for _, group := range settings.Get("hooks", event).Items {
		var ours []any
		for _, hook := range group.Get("hooks").Items {
			if isOurHook(hook) {
				ours = append(ours, hook.Plain())
			}
		}
		if plain, ok := group.Plain().(map[string]any); ok && ours != nil {
			plain["hooks"] = ours
			groups = append(groups, plain)
		}
	}
	return groups
}

// claudePart returns what in a settings file decides whether our hooks run.
func claudePart(settings json5.Value) map[string]any {
	part := map[string]any{}
	for _, event := range settings.Get("hooks").Items {
		if groups := ourClaudeGroups(settings, event.Key); groups != nil {
			part[event.Key] = groups
		}
	}
	if settings.Get("disableAllHooks").Is(true) {
		part["disableAllHooks"] = true
	}
	return part
}

// claudeSettings returns the files that apply in a workspace. Setup writes the
// first; any of them can switch all hooks off.
func (in Installation) claudeSettings(workspace string) []string {
	return []string{
		filepath.Join(workspace, ".claude", "settings.json"),
		filepath.Join(workspace, ".claude", "settings.local.json"),
		filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(in.home, ".claude")), "settings.json"),
	}
}

// readClaudeSettings refuses what only JSON5 allows, as Claude Code would.
func readClaudeSettings(path string) (json5.Value, error) {
	settings, err := readSettings(path)
	if err != nil || settings.Kind == json5.Missing {
		return settings, err
	}
	text, err := readUserFile(path)
	if err == nil {
		err = json.Unmarshal(bytes.TrimPrefix(text, []byte("\uFEFF")), new(json.RawMessage))
	}
	if err != nil {
		return settings, fmt.Errorf("%s is not plain JSON, which has no comments or trailing commas: %w", path, err)
	}
	return settings, nil
}
