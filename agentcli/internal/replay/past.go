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
			}
		}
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
