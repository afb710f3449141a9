package claudecode

import (
	"strconv"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/json5"
)

const modes = "default manual acceptEdits plan auto dontAsk bypassPermissions"

// flaws finds values for which Claude Code passes over a whole settings file. It
// knows the settings that people type by hand, and not all that there are.
func flaws(settings json5.Value) (found []string) {
	is := func(kind json5.Kind) func(json5.Value) bool {
		return func(v json5.Value) bool { return v.Kind == kind }
	}
	for _, c := range []struct {
		keys, want string
		ok         func(json5.Value) bool
	}{
		{"env permissions sandbox statusLine enabledPlugins", "an object, in { }", is(json5.Object)},
		{"model outputStyle apiKeyHelper", "text, in quotes", is(json5.String)},
		{
			"permissions.allow permissions.ask permissions.deny permissions.additionalDirectories", "a list, in [ ]",
			is(json5.Array),
		},
		{
			"disableAllHooks includeCoAuthoredBy alwaysThinkingEnabled enableAllProjectMcpServers",
			"true or false, with no quotes",
			func(v json5.Value) bool { return v.Is(true) || v.Is(false) },
		},
		{"cleanupPeriodDays", "a whole number above 0", func(v json5.Value) bool {
			days, _ := strconv.Atoi(v.Text)
			return v.Kind == json5.Literal && days > 0
		}},
		{"permissions.defaultMode", "one of " + strings.ReplaceAll(modes, " ", ", "), func(v json5.Value) bool {
			return word.Among(v.Text, modes)
		}},
	} {
		for key := range strings.FieldsSeq(c.keys) {
			if v := settings.Get(strings.Split(key, ".")...); v.Kind != json5.Missing && !c.ok(v) {
				found = append(found, key+" should be "+c.want)
			}
		}
	}
	return found
}
