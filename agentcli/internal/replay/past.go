package replay

import (
	"path/filepath"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/toolcall"
)

// A past conversation is known only by its calls: its files are gone, or have changed.
type past struct {
	start string
	// seen holds the ids of its calls, since a transcript may repeat one.
	seen map[string]bool
	// made says of each file that it touched whether it began by writing it whole.
	made map[string]bool
	// texts holds what it wrote to files, up to maxTexts bytes, so that a script which is gone can still be read.
	texts map[string]string
	held  int
	// branch is the one that its folder was on at the call in hand, or "".
	branch string
}

const maxTexts = 8 << 20

func newPast(start string) *past {
	return &past{start: start, seen: map[string]bool{}, made: map[string]bool{}, texts: map[string]string{}}
}

// recall puts what the transcript says of the machine in the place of what it is today.
func (c *past) recall(env *effect.Env) {
	today := *env
	env.Git = func(dir string) effect.Repo {
		repo := today.Git(dir)
		if c.branch != "" && (dir == today.Dir || repo.Root != "" && repo.Root == today.Git(today.Dir).Root) {
			repo.Branch = c.branch
		}
		return repo
	}
	env.ReadFile = func(path string) ([]byte, error) {
		if text, ok := c.texts[filepath.Clean(path)]; ok {
			return []byte(text), nil
		}
		return today.ReadFile(path)
	}
}

func (c *past) isNew(id string) bool {
	if len(c.seen) >= maxRemembered {
		clear(c.seen)
	}
	key := state.Key(id)[:16]
	repeated := id != "" && c.seen[key]
	c.seen[strings.Clone(key)] = true
	return !repeated
}

func (c *past) note(call toolcall.Examined) {
	for _, f := range call.Accesses {
		for _, t := range f.Targets {
			path := filepath.Clean(t.Value)
			made, touched := c.made[path]
			copiedOver := f.Effect == effect.Write && !f.Fresh && !f.Gone && call.Command != ""
			if t.Known && len(path) < 1000 && (touched || len(c.made) < maxRemembered) {
				c.made[path] = made && !copiedOver || !touched && f.Fresh
				c.noteText(path, f, call)
			}
		}
	}
}

// noteText keeps what a file tool wrote. Any other change leaves the file as it is today.
func (c *past) noteText(path string, f effect.Finding, call toolcall.Examined) {
	if f.Effect != effect.Write {
		return
	}
	c.held -= len(c.texts[path])
	delete(c.texts, path)
	if text := call.Params.Text("content"); f.Fresh && text != "" && c.held+len(text) <= maxTexts {
		c.texts[path], c.held = text, c.held+len(text)
	}
}

// pastDisk is today's disk, but for the files that the conversation made.
type pastDisk struct {
	rule.Disk
	*past
}

func (d pastDisk) Recoverable(path string) (committed int, ok bool) {
	if d.made[path] {
		return 0, true
	}
	return d.Disk.Recoverable(path)
}
