// Package conversation keeps what the gate must remember of one conversation:
// where it began, its rules files, the files that it made and what its model was
// told. Each record is bounded, and expires.
package conversation

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
)

const (
	formatVersion = 1
	// life is how long a record outlasts its conversation's last event.
	life = 7 * 24 * time.Hour
	// maxKept is how many conversations are kept, and maxFiles how many rules files for each.
	maxKept  = 500
	maxFiles = 50
)

// A Conversation is the record of one. Its methods do nothing on nil, which
// stands for an event that names no conversation.
type Conversation struct {
	// Start is the folder that it began in.
	Start string `json:"start,omitempty"`
	// Repositories are the project's remotes as they were then.
	Repositories []string `json:"repositories,omitempty"`
	// Files maps the path of each rules file that it has met to the hash of its text.
	Files map[string]string `json:"files,omitempty"`

	dir    string
	stored bool
	made   *madeFiles
}

// Open returns a conversation's record, which is empty if it is new. It writes nothing.
func Open(home state.Home, host, session string) *Conversation {
	if session == "" {
		return nil
	}
	return read(home.Path("conversations", state.Key(host, session)[:32]))
}

func read(dir string) *Conversation {
	c := &Conversation{dir: dir}
	if state.Read(c.path("start.json"), formatVersion, c) != nil {
		return &Conversation{dir: dir}
	}
	c.stored = true
	return c
}

func (c *Conversation) path(elem ...string) string {
	return filepath.Join(append([]string{c.dir}, elem...)...)
}

// Begin records where a new conversation starts, and keeps a known one from expiring.
func (c *Conversation) Begin(start string, repositories func() []string, now time.Time) error {
	switch {
	case c == nil:
		return nil
	case !c.stored:
		c.Start, c.Repositories, c.stored = start, repositories(), true
		prune(filepath.Dir(c.dir), now)
		if err := c.save(); err != nil {
			c.Repositories = nil // Each call would take them anew, whatever the last one made them.
			return err
		}
	case !state.Within(c.dir, now, time.Hour):
		return state.Touch(c.dir, now)
	}
	return nil
}

func (c *Conversation) save() error { return state.Write(c.path("start.json"), formatVersion, c) }

// prune removes the records that have expired, and the oldest of too many.
func prune(dir string, now time.Time) {
	state.Expire(dir, now, life)
	kept := newestFirst(dir)
	for _, old := range kept[min(maxKept, len(kept)):] {
		_ = os.RemoveAll(filepath.Join(dir, old.Name()))
	}
}

func newestFirst(dir string) []fs.FileInfo {
	entries, _ := os.ReadDir(dir) // With no folder there are none.
	var infos []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			infos = append(infos, info)
		}
	}
	slices.SortFunc(infos, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	return infos
}

// Recent returns the records of the latest conversations, the newest first.
func Recent(home state.Home, limit int) []*Conversation {
	dir := home.Path("conversations")
	infos := newestFirst(dir)
	var recent []*Conversation
	for _, info := range infos[:min(limit, len(infos))] {
		recent = append(recent, read(filepath.Join(dir, info.Name())))
	}
	return recent
}

// Hold keeps a rules file's text, so that it still applies if the file vanishes.
// It reports whether the text was new.
func (c *Conversation) Hold(path string, text []byte) (changed bool, err error) {
	if c == nil {
		return false, nil
	}
	sum := sha256.Sum256(text)
	hash, old := hex.EncodeToString(sum[:16]), c.Files[path]
	if old == hash || old == "" && len(c.Files) >= maxFiles {
		return false, nil
	}
	if c.Files == nil {
		c.Files = map[string]string{}
	}
	c.Files[path] = hash
	return true, errors.Join(state.WriteFile(c.copyPath(path), text), c.save())
}

// Held returns the text that Hold kept for a path, or nil.
func (c *Conversation) Held(path string) []byte {
	if c == nil || c.Files[path] == "" {
		return nil
	}
	text, _ := os.ReadFile(c.copyPath(path)) // The copy is as well guarded as the file was.
	return text
}

func (c *Conversation) copyPath(path string) string { return c.path(state.Key(path)[:32] + ".toml") }

// Tell records the text that the model is given, and reports whether it lacks that text so far.
func (c *Conversation) Tell(text string) (isNew bool) {
	if c == nil {
		return true
	}
	key := state.Key(text)
	if told, _ := os.ReadFile(c.path("told")); string(told) == key {
		return false
	}
	_ = os.WriteFile(c.path("told"), []byte(key), 0o600) // If it is not recorded, the model is told again.
	return true
}

// Forget records that the model's context was dropped.
func (c *Conversation) Forget() {
	if c != nil {
		_ = os.Remove(c.path("told"))
	}
}
