package mask

import (
	"encoding/json"
	"fmt"
	"strings"
)

// jsonPatterns covers a value that is a JSON object or array, which tools print
// with other spacing, quotes or order: the whole, each member that holds a plain
// value, and each long text by itself.
func (c compiler) jsonPatterns(value string) []pattern {
	value = strings.TrimSpace(value)
	if !json.Valid([]byte(value)) || !strings.ContainsAny(value[:1], "{[") {
		return nil
	}
	var (
		patterns []pattern
		pieces   []string
	)
	dec := json.NewDecoder(strings.NewReader(value))
	dec.UseNumber()
	for {
		rest := strings.TrimSpace(value[dec.InputOffset():])
		token, err := dec.Token()
		if err != nil {
			return append(patterns, c.join(pieces...))
		}
		// The decoder passes over commas and colons.
		if rest[0] == ',' || rest[0] == ':' {
			pieces = append(pieces, rest[:1])
		}
		text := "null"
		if token != nil {
			text = fmt.Sprint(token)
		}
		pieces = append(pieces, text)
		_, structure := token.(json.Delim)
		if structure || strings.HasPrefix(strings.TrimSpace(value[dec.InputOffset():]), ":") {
			continue
		}
		if rest[0] == ':' && text != "" {
			patterns = append(patterns, c.join(pieces[len(pieces)-3:]...))
		}
		if len(text) >= minPart {
			patterns = append(patterns, c.patternsOf(text)...)
		}
	}
}
