package conversation

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
)

// maxMadeLog bounds the log of files. Once it is full no file counts as made,
// since a later copy over one could not be recorded.
const maxMadeLog = 1 << 20

// A change is a line of the log of files.
type change struct {
	Version int    `json:"version"`
	Path    string `json:"path"`
	// At is when a call was about to make the file. It is zero where something
	// from elsewhere may have been put at or below the path.
	At time.Time `json:"at,omitzero"`
}

// madeFiles maps each file that the conversation made to when it set out to.
type madeFiles map[string]time.Time

// Makes records that a call is about to make a file from its own text.
func (c *Conversation) Makes(path string) {
	if c != nil {
		// Unrecorded, its deletion asks.
		_, _ = state.Append(c.path("made.jsonl"), change{formatVersion, path, fileClock()}, maxMadeLog)
	}
}

// Overwrites records that a call may move or copy something to a path, or below it.
func (c *Conversation) Overwrites(path string) {
	if c == nil {
		return
	}
	log := c.path("made.jsonl")
	if _, err := os.Stat(log); err != nil {
		return
	}
	if _, err := state.Append(log, change{Version: formatVersion, Path: path}, maxMadeLog); err != nil {
		_ = os.Remove(log)
	}
}

// Made reports whether the conversation made a file, and nothing else has taken its place.
func (c *Conversation) Made(path string, info fs.FileInfo) bool {
	if c == nil || !info.Mode().IsRegular() {
		return false
	}
	if c.made == nil {
		c.made = c.readMade()
	}
	// A file that was moved here keeps its earlier times.
	at, ok := (*c.made)[path]
	return ok && !info.ModTime().Before(at) && !born(path, info).Before(at)
}

func (c *Conversation) readMade() *madeFiles {
	made := madeFiles{}
	data, _ := os.ReadFile(c.path("made.jsonl")) // With no log nothing was made.
	if len(data) >= maxMadeLog {
		return &made
	}
	for line := range bytes.Lines(data) {
		var entry change
		switch {
		case json.Unmarshal(line, &entry) != nil || entry.Version != formatVersion:
			clear(made)
		case !entry.At.IsZero():
			made[entry.Path] = entry.At
		default:
			below := strings.TrimSuffix(entry.Path, "/") + "/"
			for path := range made {
				if path == entry.Path || strings.HasPrefix(path, below) {
					delete(made, path)
				}
			}
		}
	}
	return &made
}
