// Package integrity hashes the protected files and remembers when each changed.
// It only reports: the baseline that the owner accepted is on the phone.
package integrity

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/install"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// These keep a heartbeat quick and within one message, whatever is put in a
// protected folder. A whole installation lists about 3 KB.
const (
	maxFileSize    = 256 << 20
	maxListed      = 80_000
	maxListedGone  = 30_000
	overflowedName = "(more files than can be listed)"
)

// Scan hashes the protected files that exist. Those that a manifest has no room
// for share one entry, so that a change to them still shows.
func Scan(protected []install.File) []message.ManifestFile {
	var single, inFolders []message.ManifestFile
	for _, p := range protected {
		list := &single
		if p.Folder {
			list = &inFolders
		}
		for _, f := range p.Walk() {
			if hash := hashOf(f); hash != "" {
				*list = append(*list, message.ManifestFile{Name: printable(f.Name), Hash: hash})
			}
		}
	}
	files := slices.Concat(single, inFolders)
	n := fitting(files, maxListed)
	if n == len(files) {
		return files
	}
	rest := sha256.New()
	for _, f := range files[n:] {
		fmt.Fprintf(rest, "%q %s\n", f.Name, f.Hash)
	}
	return append(files[:n], message.ManifestFile{Name: overflowedName, Hash: message.Bytes(rest.Sum(nil)).String()})
}

// hashOf returns "" for a file that does not exist.
func hashOf(f install.File) string {
	r, err := f.Open()
	if errors.Is(err, fs.ErrNotExist) {
		return ""
	}
	if err != nil {
		return message.HashUnreadable
	}
	defer r.Close()
	sum := sha256.New()
	if n, err := io.Copy(sum, io.LimitReader(r, maxFileSize+1)); err != nil || n > maxFileSize {
		return message.HashUnreadable
	}
	return message.Bytes(sum.Sum(nil)).String()
}

// printable quotes a name that JSON would alter.
func printable(name string) string {
	if utf8.ValidString(name) {
		return name
	}
	return strconv.Quote(name)
}

// fitting returns how many of files fit in that many bytes of a manifest.
func fitting(files []message.ManifestFile, room int) int {
	const stamp = len(`,"changed":1700000000000`)
	for i, f := range files {
		f.Changed = 0
		entry, _ := json.Marshal(f) // Strings and numbers always encode.
		if room -= len(entry) + stamp; room < 0 {
			return i
		}
	}
	return len(files)
}
