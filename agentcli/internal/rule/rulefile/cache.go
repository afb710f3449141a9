package rulefile

import (
	"bytes"
	"sync"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule"
)

// A Cache spares a process that judges many calls from parsing the same text for each.
// It is safe for concurrent use, and nil keeps nothing.
type Cache struct {
	// Still says that no call runs, so each file is looked for only once. Otherwise it is read every time.
	Still bool

	files, found sync.Map
}

// parse returns the file that a text makes. Its rules are shared, and must not be changed.
func (c *Cache) parse(path string, text []byte, source rule.Source) File {
	if c != nil {
		last, _ := c.files.Load(path)
		if file, ok := last.(File); ok && file.Source == source && bytes.Equal(file.Text, text) {
			return file
		}
	}
	rules, err := Parse(path, text, source)
	file := File{path, source, text, rules, err}
	if c != nil {
		c.files.Store(path, file)
	}
	return file
}
