package gemini

import (
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/toolcall"
)

// spellings returns every file that Gemini CLI's file tools may take a path for. They
// drop NULs, drop a leading "@" unless such a file exists, and decode it as a URL.
func spellings(path string) []string {
	path = strings.ReplaceAll(path, "\x00", "")
	paths := []string{path}
	if rest, found := strings.CutPrefix(path, "@"); found {
		paths = append(paths, strings.TrimLeft(rest, `/\`))
	}
	if address, err := url.Parse(path); err == nil && address.Scheme == "file" {
		paths = append(paths, address.Path)
	}
	// A path is decoded again at each step that resolves it. There are fewer steps than the limit.
	for i := 0; i < len(paths) && len(paths) < maxSpellings; i++ {
		if decoded, err := url.PathUnescape(paths[i]); err == nil && !slices.Contains(paths, decoded) {
			paths = append(paths, decoded)
		}
	}
	return paths
}

const maxSpellings = 16

// checkEditedPath refuses an edit whose file cannot be known: given a relative path
// that does not exist, the replace tool searches the workspace for one that ends alike.
func checkEditedPath(event host.Event) error {
	if event.Tool != "replace" {
		return nil
	}
	path := toolcall.New(event.Tool, event.Params).Params.Text("file_path")
	if filepath.IsAbs(path) {
		return nil
	}
	if _, err := os.Stat(filepath.Join(event.Dir, path)); err != nil {
		return errors.New("no file is at that relative path, and Gemini CLI would guess which is meant; " +
			"give its absolute path")
	}
	return nil
}
