package toolcall

import (
	"maps"
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
)

// anyone stands for recipients that the call does not name.
const anyone = ""

// Addresses records an effect that goes to people. Each entry may be a list, with display names.
func Addresses(t effect.Tool, e effect.Effect, lists []string) {
	var targets []effect.Target
	var shown []string
	for _, list := range lists {
		if list == anyone {
			targets = append(targets, effect.Target{Kind: effect.Recipient, Value: "others"})
			shown = append(shown, "others")
		}
		recipients := effect.Recipients(list)
		targets, shown = append(targets, known(effect.Recipient, recipients...)...), append(shown, recipients...)
	}
	summary := effect.Describe(e)
	if len(shown) > 0 {
		summary += " to " + strings.Join(shown, ", ")
	}
	t.Add(e, summary, targets...)
}

// recipients returns whom a mail or a message is for, under any name and at any depth of the parameters.
func (n namedTool) recipients(e effect.Effect) []string {
	keys := "to cc bcc recipient recipients"
	if e == effect.Message {
		keys += " channel channels chat phone"
	}
	found := recipientsIn(map[string]any(n.p), strings.Fields(keys))
	toAll := n.p["replyAll"] == true || n.p["reply_all"] == true || n.does("all") || n.p["raw"] != nil
	if len(found) > 0 && toAll {
		found = append(found, anyone)
	}
	return found
}

func recipientsIn(value any, keys []string) []string {
	var found []string
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			found = append(found, recipientsIn(item, keys)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if words := NameWords(key); HasAny(words, keys...) && !HasAny(words, "reply", "save", "type", "from") {
				found = append(found, addressesIn(value[key])...)
			} else {
				found = append(found, recipientsIn(value[key], keys)...)
			}
		}
	}
	return found
}

// addressesIn returns the strings in a value, without the names that an object gives beside its address.
func addressesIn(value any) []string {
	var found []string
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			found = append(found, addressesIn(item)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if len(value) == 1 || !HasAny(NameWords(key), "name", "type") {
				found = append(found, addressesIn(value[key])...)
			}
		}
	default:
		return appendTexts(nil, value)
	}
	return found
}
