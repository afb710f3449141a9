package vault

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/openclaw"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/vault/mask"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

const placeholderStart = "{{vault:"

// longNumber is the length from which a JSON number may be a value, rather than a count.
const longNumber = 6

var (
	errMisplaced = errors.New("a vault placeholder works only as text to type or a form field's value, " +
		"not in an address, a script or a selector")
	errUnfilled = errors.New("a vault placeholder is mistyped, or its 60 seconds are over; " +
		"run agentcli vault fill again, and use what it prints at once")
)

// placeholder stands for a field. The fill's id is random, so that neither a
// web page nor another conversation can know it.
func placeholder(id, field string) string { return placeholderStart + id + ":" + field + "}}" }

// fillable adds the parts of a card's expiry, which many forms ask for apart, and
// which the model cannot cut out of a placeholder. They are too short to scrub.
func fillable(fields message.VaultFields) message.VaultFields {
	month, year, _ := strings.Cut(fields["expiry"], "/")
	if len(month) != 2 || len(year) != 2 {
		return fields
	}
	all := message.VaultFields{"expiry_mm": month, "expiry_yy": year, "expiry_yyyy": "20" + year}
	maps.Copy(all, fields)
	return all
}

// form swaps one release's placeholders and values.
type form struct {
	values *strings.Replacer
	masks  *mask.Set
}

func newForm(id string, fields message.VaultFields) form {
	var pairs []string
	for name, value := range fillable(fields) {
		pairs = append(pairs, placeholder(id, name), value)
	}
	return form{
		strings.NewReplacer(pairs...), mask.New(fields, func(name string) string { return placeholder(id, name) }),
	}
}

// fill puts the values into what the browser tool will type.
func (f form) fill(params json.RawMessage) (json.RawMessage, error) {
	return rewrite(params, func(key, text string) string {
		if !openclaw.BrowserTypes(key) {
			return text
		}
		return f.values.Replace(text)
	})
}

// scrub puts the placeholders back into a tool's result.
func (f form) scrub(result json.RawMessage) (json.RawMessage, error) {
	return rewrite(result, func(_, text string) string { return f.masks.Page(text) })
}

// leftover says why params still hold a placeholder, if they do.
func leftover(params json.RawMessage) error {
	var problem error
	_, err := rewrite(params, func(key, text string) string {
		switch {
		case !strings.Contains(text, placeholderStart):
		case !openclaw.BrowserTypes(key):
			problem = errMisplaced
		case problem == nil:
			problem = errUnfilled
		}
		return text
	})
	return errors.Join(err, problem)
}

// rewrite passes each text in a JSON document through edit, with the key that it
// is under. It returns the same bytes if nothing changed.
func rewrite(document json.RawMessage, edit func(key, text string) string) (json.RawMessage, error) {
	var tree any
	dec := json.NewDecoder(bytes.NewReader(document))
	dec.UseNumber()
	if dec.Decode(&tree) != nil { // Its error may quote a value.
		return nil, errors.New("the tool's data is not JSON")
	}
	changed := false
	tree = walk("", tree, func(key, text string) string {
		edited := edit(key, text)
		changed = changed || edited != text
		return edited
	})
	if !changed {
		return document, nil
	}
	return json.Marshal(tree)
}

func walk(key string, node any, edit func(key, text string) string) any {
	switch node := node.(type) {
	case string:
		return edit(key, node)
	case json.Number:
		if len(node) >= longNumber {
			if edited := edit(key, string(node)); edited != string(node) {
				return edited
			}
		}
	case []any:
		for i, element := range node {
			node[i] = walk(key, element, edit)
		}
	case map[string]any:
		edited := make(map[string]any, len(node))
		for name, member := range node {
			// A picture's base64 holds short values by chance, and an edit would break it.
			if name != "data" || node["type"] != "image" {
				member = walk(name, member, edit)
			}
			edited[edit("", name)] = member
		}
		return edited
	}
	return node
}
