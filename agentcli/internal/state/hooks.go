package state

import (
	"os"
	"time"
)

// NoteHook records that a host's tool-call hook has run. It writes at most once
// a minute, and a failure only leaves the agent shown as unprotected.
func (p *Pairing) NoteHook(host string, now time.Time) {
	if path := p.Path("hooks", host); !Within(path, now, time.Minute) {
		_ = Touch(path, now)
	}
}

// NoteNews makes a heartbeat due. A failure only leaves the news for the next one.
func (p *Pairing) NoteNews(now time.Time) {
	if dir := p.Path("hooks"); makeFolder(dir) == nil {
		_ = Touch(dir, now)
	}
}

// HookRan returns when a host's tool-call hook last ran in this pairing, or the zero time.
func (p *Pairing) HookRan(host string) time.Time {
	info, err := os.Stat(p.Path("hooks", host))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
