package toolcall

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// Params are a tool's parameters. A map, unlike a struct, matches keys exactly
// as the host does.
type Params map[string]any

func decode(raw json.RawMessage) (p Params, err error) {
	if len(raw) == 0 {
		return nil, nil
	}
	dec := json.NewDecoder(bytes.NewReader(raw))
	dec.UseNumber() // a card number may come as one
	err = dec.Decode(&p)
	return p, err
}

// String returns p as JSON with sorted keys.
func (p Params) String() string {
	var text strings.Builder
	enc := json.NewEncoder(&text)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(map[string]any(p)) // It was decoded from JSON.
	return strings.TrimSpace(text.String())
}

// Text returns the string under a key, or "".
func (p Params) Text(key string) string {
	s, _ := p[key].(string)
	return s
}

// Object returns the object under a key, or nil.
func (p Params) Object(key string) Params {
	object, _ := p[key].(map[string]any)
	return object
}

// Texts returns every string under the given keys, at any depth.
func (p Params) Texts(keys ...string) []string {
	var texts []string
	for _, key := range keys {
		texts = appendTexts(texts, p[key])
	}
	return texts
}

// Paths returns the strings under the keys by which tools name files.
func (p Params) Paths() []string {
	return p.Texts(p.keysLike("path paths file filepath filepaths notebookpath absolutepath targetfile")...)
}

// Attachments returns the local files that go with a mail or a message.
func (p Params) Attachments() []string {
	var files []string
	const keys = "attachment attachments attachmentpath attachmentpaths files filepath filepaths mediapath imagepath"
	for _, key := range p.keysLike(keys) {
		items, isList := p[key].([]any)
		if !isList {
			items = []any{p[key]}
		}
		for _, item := range items {
			if object, ok := item.(map[string]any); ok {
				files = append(files, Params(object).Paths()...)
			} else {
				files = appendTexts(files, item)
			}
		}
	}
	return slices.DeleteFunc(files, func(file string) bool { return strings.HasPrefix(file, "https://") })
}

// keysLike returns the keys that are among the names, whatever their case and punctuation.
func (p Params) keysLike(names string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p)), func(key string) bool {
		return !slices.Contains(strings.Fields(names), strings.Join(NameWords(key), ""))
	})
}

// uncapitalised returns p with keys such as Command and URL spelt as most tools spell them.
func (p Params) uncapitalised() Params {
	plain := maps.Clone(p)
	for _, key := range slices.Sorted(maps.Keys(p)) {
		usual := strings.Join(NameWords(key), "_")
		if _, taken := plain[usual]; !taken && usual != "" && usual[0] != key[0] {
			plain[usual] = p[key]
			delete(plain, key)
		}
	}
	return plain
}

// command returns the shell text under a key, which may also be a list of words.
func (p Params) command(key string) (string, bool) {
	list, isList := p[key].([]any)
	if !isList {
		text, ok := p[key].(string)
		return text, ok
	}
	words := make([]string, len(list))
	for i, item := range list {
		word, ok := item.(string)
		if !ok {
			return "", false
		}
		words[i] = word
	}
	return strings.TrimSpace(quoteAll(words)), true
}

// All returns every string in the parameters.
func (p Params) All() []string { return appendTexts(nil, map[string]any(p)) }

func appendTexts(texts []string, value any) []string {
	switch value := value.(type) {
	case string:
		if value != "" {
			texts = append(texts, value)
		}
	case json.Number:
		texts = append(texts, value.String())
	case []any:
		for _, item := range value {
			texts = appendTexts(texts, item)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			texts = appendTexts(texts, value[key])
		}
	}
	return texts
}
