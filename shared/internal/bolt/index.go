package bolt

import (
	"slices"
	"sync"

	"github.com/agentconstitution/agent-constitution/shared/internal/store"
)

// index finds a mailbox's records, and is rebuilt from them at start. Keeping
// it in memory lets a commit append to a few pages of the file however many
// mailboxes it writes to; a file ordered by mailbox would rewrite a page for each.
//
// Its lock is held exclusively for the whole of a write transaction, so a
// reader finds exactly what is on disk.
type index struct {
	sync.RWMutex
	boxes map[store.Mailbox]entries
	undo  []placed // what the open transaction displaced
}

type placed struct {
	box store.Mailbox
	entry
}

func (x *index) get(box store.Mailbox, id string) entry { return x.boxes[box].get(id) }

// set is entries.set, within a transaction.
func (x *index) set(box store.Mailbox, e entry) entry {
	now, old := x.boxes[box].set(e)
	if x.boxes[box] = now; len(now) == 0 {
		delete(x.boxes, box)
	}
	x.undo = append(x.undo, placed{box, old})
	return old
}

// settle ends a transaction, reversing its changes unless it was committed.
func (x *index) settle(committed bool) {
	if !committed {
		for _, displaced := range slices.Backward(x.undo) {
			x.set(displaced.box, displaced.entry)
		}
	}
	x.undo = slices.Delete(x.undo, 0, len(x.undo))
}
