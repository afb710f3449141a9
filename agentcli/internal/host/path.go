package host

import (
	"path/filepath"
	"strings"
)

// Expand replaces a leading ~ in path with the home folder.
func Expand(home, path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return filepath.Join(home, path[1:])
	}
	return path
}

// From returns path as seen from dir.
func From(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}
