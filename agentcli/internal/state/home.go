// Package state knows where agentcli keeps things in the user's home, and how:
// private files, written atomically, each with a format version, and locks
// that hold among processes.
package state

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Home is a user's home directory.
type Home string

// Path returns a place in agentcli's own folder.
func (h Home) Path(elem ...string) string {
	return filepath.Join(append([]string{string(h), ".agent-constitution"}, elem...)...)
}

// SecretsPath returns the file that holds the pairing's credentials.
func (h Home) SecretsPath() string {
	return filepath.Join(string(h), ".secrets", "relay4agents.env")
}

// RulesPath returns the owner's rules file.
func (h Home) RulesPath() string { return h.Path("rules.toml") }

const configVersion = 1

// Config is what setup recorded.
type Config struct {
	Workspace string `json:"workspace,omitempty"`
	Relay     string `json:"relay,omitempty"`
}

// Config returns what setup recorded, which is nothing before it has run.
func (h Home) Config() (Config, error) {
	var c Config
	if err := Read(h.Path("config.json"), configVersion, &c); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Config{}, err
	}
	return c, nil
}

// SaveConfig records c.
func (h Home) SaveConfig(c Config) error { return Write(h.Path("config.json"), configVersion, c) }

// CheckWritable fails if a pairing could not be saved.
func (h Home) CheckWritable() error {
	for _, dir := range []string{filepath.Dir(h.SecretsPath()), h.Path()} {
		trial := filepath.Join(dir, ".write-test")
		if err := errors.Join(WriteFile(trial, []byte("\n")), os.RemoveAll(trial)); err != nil {
			return err
		}
	}
	return nil
}
