package plan

import (
	"bytes"
	"fmt"
	"io/fs"
	"slices"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/json5"
)

const emptyObject = "{}\n"

// ParseJSON reads settings in JSON or JSON5. It returns a Missing value for an empty text.
func ParseJSON(text []byte) (json5.Value, error) {
	if isBlank(text) {
		return json5.Value{}, nil
	}
	return json5.Parse(text)
}

// ReadJSON is ParseJSON for a file, which may be missing.
func ReadJSON(path string) (json5.Value, error) {
	text, err := ReadFile(path)
	if err != nil {
		return json5.Value{}, err
	}
	settings, err := ParseJSON(text)
	if err != nil {
		return settings, fmt.Errorf("%s cannot be read: %w", path, err)
	}
	return settings, nil
}

// EditJSON is Edit for settings. An object or a list that was empty before a
// plan put something in it is left in place when that is deleted.
func (p *Plan) EditJSON(path string, mode fs.FileMode, change func(*json5.Document)) {
	p.Edit(path, mode, func(old []byte) ([]byte, error) {
		start := old
		if isBlank(old) {
			start = []byte(emptyObject)
		}
		doc := json5.Edit(start)
		for _, filled := range p.footprint.Filled {
			if filled[0] == path {
				doc.Keep(filled[1:]...)
			}
		}
		empty := emptyContainers(doc.Get(), []string{path})
		if isBlank(old) && Exists(path) {
			empty = append(empty, []string{path})
		}
		change(doc)
		text, err := doc.Bytes()
		if bytes.Equal(text, start) {
			return old, err
		}
		wasBlank := slices.ContainsFunc(p.footprint.Filled, func(f []string) bool {
			return slices.Equal(f, []string{path})
		})
		p.footprint.Filled = slices.DeleteFunc(slices.Concat(p.footprint.Filled, empty), func(filled []string) bool {
			return filled[0] == path && len(doc.Get(filled[1:]...).Items) == 0
		})
		if wasBlank && string(text) == emptyObject {
			return nil, err
		}
		return text, err
	})
}

// emptyContainers returns the keys that lead to each one below v, after those given.
func emptyContainers(v json5.Value, keys []string) (found [][]string) {
	if v.Kind != json5.Object {
		return nil
	}
	for _, item := range v.Items {
		below := slices.Concat(keys, []string{item.Key})
		if len(item.Items) == 0 && (item.Kind == json5.Object || item.Kind == json5.Array) {
			found = append(found, below)
		}
		found = append(found, emptyContainers(item, below)...)
	}
	return found
}
