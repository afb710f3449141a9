package codex

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/json5"
)

// flaws finds what makes Codex pass over the whole of a hooks.json that is valid JSON.
func flaws(text []byte, settings json5.Value) (found []string) {
	if bytes.HasPrefix(text, []byte("\uFEFF")) {
		found = append(found, "it starts with a byte-order mark: save it as UTF-8 without one")
	}
	for _, item := range settings.Items {
		if item.Key != "hooks" && item.Key != "description" {
			found = append(found, fmt.Sprintf("it may hold only hooks and description, and not %.80q", item.Key))
		}
	}
	for _, members := range [][]json5.Value{settings.Items, settings.Get("hooks").Items} {
		for i, item := range members {
			if slices.ContainsFunc(members[:i], func(v json5.Value) bool { return v.Key == item.Key }) {
				found = append(found, fmt.Sprintf("it has %.80q twice", item.Key))
			}
		}
	}
	untyped := func(group json5.Value) bool {
		return slices.ContainsFunc(group.Get("hooks").Items, func(hook json5.Value) bool {
			return hook.Get("type").Kind != json5.String
		})
	}
	for _, event := range settings.Get("hooks").Items {
		if event.Kind != json5.Array || slices.ContainsFunc(event.Items, untyped) {
			found = append(found, fmt.Sprintf(`%.80q should be a list, and each hook in it have a "type"`, event.Key))
		}
	}
	return found
}
