package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/json5"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/plainfile"
)

// maxUserFile is the most MiB of a settings or instruction file.
const maxUserFile = 16

// readUserFile returns nil for a missing file.
func readUserFile(path string) ([]byte, error) {
	text, err := plainfile.Read(path, maxUserFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return text, err
}

// readSettings returns a Missing value for a missing or empty file.
func readSettings(path string) (json5.Value, error) {
	text, err := readUserFile(path)
	if err != nil || isBlank(text) {
		return json5.Value{}, err
	}
	settings, err := json5.Parse(text)
	if err != nil {
		return settings, fmt.Errorf("%s cannot be read: %w", path, err)
	}
	return settings, nil
}

func isBlank(text []byte) bool { return len(bytes.Trim(text, " \t\r\n\uFEFF")) == 0 }
