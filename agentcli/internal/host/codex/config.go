package codex

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/plan"
)

// config is what a config.toml says about hooks.
type config struct {
	Features map[string]any `toml:"features"`
	Hooks    struct {
		State map[string]hookState `toml:"state"`
	} `toml:"hooks"`
}

// hookState is the user's word on the hook at one position.
type hookState struct {
	Hash    string `toml:"trusted_hash"`
	Enabled *bool  `toml:"enabled"`
}

func (s hookState) runs(hash string) bool { return s.Hash == hash && (s.Enabled == nil || *s.Enabled) }

func parseConfig(text []byte) (c config, err error) {
	err = toml.Unmarshal(bytes.TrimPrefix(text, []byte("\uFEFF")), &c)
	return c, err
}

func readConfig(path string) (config, error) {
	text, err := plan.ReadFile(path)
	if err != nil {
		return config{}, err
	}
	c, err := parseConfig(text)
	if err != nil {
		return c, fmt.Errorf("%s cannot be read: %w", path, err)
	}
	return c, nil
}

// switchedOffBy names the settings that stop hooks from running.
func (c config) switchedOffBy() (settings []string) {
	for _, feature := range []string{"hooks", "codex_hooks"} {
		if c.Features[feature] == false {
			settings = append(settings, "features."+feature+" = false")
		}
	}
	return settings
}

// configText edits the tables of hooks.state line by line, which leaves the rest of the file as it was.
type configText struct {
	lines   []string
	newline string
}

func editConfig(text []byte) *configText {
	c := &configText{lines: slices.Collect(strings.Lines(string(text))), newline: "\n"}
	if bytes.Contains(text, []byte("\r\n")) {
		c.newline = "\r\n"
	}
	return c
}

func (c *configText) bytes() []byte { return []byte(strings.Join(c.lines, "")) }

// find returns the line that opens a key's table, however it is quoted, or -1.
func (c *configText) find(key string) int {
	return slices.IndexFunc(c.lines, func(line string) bool {
		if !strings.Contains(line, "state") {
			return false
		}
		alone, _ := parseConfig([]byte(line)) // Any other line has no such table.
		_, found := alone.Hooks.State[key]
		return found && strings.HasPrefix(strings.TrimSpace(line), "[")
	})
}

// header quotes a key as JSON does, whose strings are also TOML's.
func (c *configText) header(key string) string {
	return "[hooks.state." + string(compactJSON(key)) + "]" + c.newline
}

func (c *configText) add(key, hash string) {
	if last := len(c.lines) - 1; last >= 0 && !strings.HasSuffix(c.lines[last], "\n") {
		c.lines[last] += c.newline
	} else {
		c.lines = append(c.lines, c.newline)
	}
	c.lines = append(c.lines, c.header(key), `trusted_hash = "`+hash+`"`+c.newline)
}

// remove takes out a table, and the line break that add put before it.
func (c *configText) remove(key string) {
	start := c.find(key)
	if start < 0 {
		return
	}
	for i := start + 1; i < len(c.lines) && !strings.HasPrefix(strings.TrimSpace(c.lines[i]), "["); {
		if line := strings.TrimSpace(c.lines[i]); line == "" || strings.HasPrefix(line, "#") {
			i++
		} else {
			c.lines = slices.Delete(c.lines, i, i+1)
		}
	}
	c.lines = slices.Delete(c.lines, start, start+1)
	switch {
	case start == 0:
	case c.lines[start-1] == c.newline:
		c.lines = slices.Delete(c.lines, start-1, start)
	case start == len(c.lines):
		c.lines[start-1] = strings.TrimSuffix(c.lines[start-1], c.newline)
	}
}

func (c *configText) rename(from, to string) {
	if i := c.find(from); i >= 0 {
		c.lines[i] = c.header(to)
	}
}
