package host

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/json5"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/plan"
)

// HookFile is a JSON file of the user's that lists hooks under hooks.EVENT. An
// element is a hook with a "command", or a group with such "hooks" in it.
type HookFile struct {
	Path string
	Host string // a hook is ours if its command has "hook" and this name
	// Comments says that the host accepts more than plain JSON.
	Comments bool
}

// Entry is the element that an event should have.
type Entry struct {
	Event string
	Value any
}

// Read returns the settings, and refuses a file that the host would.
func (f HookFile) Read() (json5.Value, error) {
	settings, err := plan.ReadJSON(f.Path)
	if err != nil || f.Comments || settings.Kind == json5.Missing {
		return settings, err
	}
	text, err := plan.ReadFile(f.Path)
	if err == nil {
		err = json.Unmarshal(bytes.TrimPrefix(text, []byte("\uFEFF")), new(json.RawMessage))
	}
	if err != nil {
		return settings, fmt.Errorf("%s is not plain JSON, which has no comments or trailing commas: %w", f.Path, err)
	}
	return settings, nil
}

// Set plans to leave these entries, and no other hook of ours. With none it removes them all.
func (f HookFile) Set(p *plan.Plan, entries ...Entry) {
	if _, err := f.Read(); err != nil && len(entries) > 0 {
		p.Fail(err)
		return
	}
	p.EditJSON(f.Path, 0o644, func(doc *json5.Document) {
		for _, entry := range entries {
			f.put(doc, entry)
		}
		for _, event := range doc.Get("hooks").Items {
			wanted := slices.ContainsFunc(entries, func(e Entry) bool { return e.Event == event.Key })
			if !wanted && f.remove(doc, event.Key) && len(doc.Get("hooks", event.Key).Items) == 0 {
				doc.Delete("hooks", event.Key)
			}
		}
	})
}

// put keeps an element's place, since a host may know the user's hooks by their positions.
func (f HookFile) put(doc *json5.Document, entry Entry) {
	ours := f.ours(doc.Get("hooks", entry.Event))
	if json5.Same(ours, []any{entry.Value}) {
		return
	}
	elements := doc.Get("hooks", entry.Event).Items
	if i := slices.IndexFunc(elements, f.whollyOurs); i >= 0 && len(ours) == 1 {
		doc.Replace(elements[i], entry.Value)
		return
	}
	f.remove(doc, entry.Event)
	doc.Append(entry.Value, "hooks", entry.Event)
}

// remove goes backwards, so that an edit moves nothing still to be visited.
func (f HookFile) remove(doc *json5.Document, event string) (removed bool) {
	for _, element := range slices.Backward(doc.Get("hooks", event).Items) {
		if f.whollyOurs(element) {
			doc.Remove(element)
			removed = true
			continue
		}
		for _, hook := range slices.Backward(element.Get("hooks").Items) {
			if f.IsOurs(hook) {
				doc.Remove(hook)
				removed = true
			}
		}
	}
	return removed
}

// IsOurs reports whether a hook runs agentcli for this host.
func (f HookFile) IsOurs(hook json5.Value) bool {
	_, rest, found := strings.Cut(hook.Get("command").Text, " hook "+f.Host)
	return found && (rest == "" || strings.HasPrefix(rest, " --") || strings.HasPrefix(rest, " ||"))
}

func (f HookFile) whollyOurs(element json5.Value) bool {
	hooks := element.Get("hooks").Items
	shared := slices.ContainsFunc(hooks, func(hook json5.Value) bool { return !f.IsOurs(hook) })
	return f.IsOurs(element) || len(hooks) > 0 && !shared
}

// ours returns the elements of an event that hold a hook of ours, less the user's own hooks in them.
func (f HookFile) ours(event json5.Value) (elements []any) {
	for _, element := range event.Items {
		var hooks []any
		for _, hook := range element.Get("hooks").Items {
			if f.IsOurs(hook) {
				hooks = append(hooks, hook.Plain())
			}
		}
		plain, isObject := element.Plain().(map[string]any)
		if isObject && hooks != nil {
			plain["hooks"] = hooks
		}
		if hooks != nil || f.IsOurs(element) {
			elements = append(elements, plain)
		}
	}
	return elements
}

// Part returns our entries by event, to which a host may add the settings that switch them off.
func (f HookFile) Part(settings json5.Value) map[string]any {
	part := map[string]any{}
	for _, event := range settings.Get("hooks").Items {
		if elements := f.ours(event); elements != nil {
			part[event.Key] = elements
		}
	}
	return part
}
