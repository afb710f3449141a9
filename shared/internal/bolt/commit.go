package bolt

import (
	"errors"
	"sync"

	"go.etcd.io/bbolt"

	"github.com/agentconstitution/agent-constitution/shared/internal/store"
)

var (
	errClosed = errors.New("the store is closed")
	// errUnchanged spares the disk a commit in which every write refused.
	errUnchanged = errors.New("nothing changed")
)

// maxGroup bounds the memory that one transaction holds.
const maxGroup = 256

// committer puts every write that queued during one commit into the next, so
// that many share a sync. bbolt's own Batch would make a lone write wait for a timer.
type committer struct {
	update  func(func(*bbolt.Tx) error) error
	queue   chan *write
	stopped chan struct{}

	mu      sync.RWMutex // held to send on queue, and exclusively to close it
	closing bool
}

type write struct {
	apply   func(*bbolt.Tx) error
	refusal error
	done    chan error
}

func startCommitter(update func(func(*bbolt.Tx) error) error) *committer {
	c := &committer{update: update, queue: make(chan *write, maxGroup), stopped: make(chan struct{})}
	go c.run()
	return c
}

// do returns once apply's changes are on disk. apply may refuse with
// store.ErrNotFound, ErrSlotTaken or ErrFull before it changes anything; any
// other error fails its whole group. It runs again if its group found no room.
func (c *committer) do(apply func(*bbolt.Tx) error) error {
	w := &write{apply: apply, done: make(chan error, 1)}
	c.mu.RLock()
	if c.closing {
		c.mu.RUnlock()
		return errClosed
	}
	c.queue <- w
	c.mu.RUnlock()
	if err := <-w.done; err != nil {
		return err
	}
	return w.refusal
}

func (c *committer) run() {
	defer close(c.stopped)
	for first := range c.queue {
		group, err := c.commit(first, c.queue)
		for _, w := range group {
			outcome := err
			// On a full disk, a removal must not share the fate of an addition.
			if errors.Is(err, store.ErrFull) && len(group) > 1 {
				_, outcome = c.commit(w, nil)
			}
			w.done <- outcome
		}
	}
}

// commit applies first, and what waits in more, in one transaction.
func (c *committer) commit(first *write, more chan *write) ([]*write, error) {
	group := []*write{first}
	err := c.update(func(tx *bbolt.Tx) error {
		changed := false
		for i := 0; i < len(group); i++ {
			w := group[i]
			if w.refusal = w.apply(tx); w.refusal != nil && !isRefusal(w.refusal) {
				return w.refusal
			}
			changed = changed || w.refusal == nil
			if len(more) > 0 && len(group) < maxGroup {
				group = append(group, <-more)
			}
		}
		if !changed {
			return errUnchanged
		}
		return nil
	})
	if errors.Is(err, errUnchanged) {
		err = nil
	}
	return group, err
}

func isRefusal(err error) bool {
	return errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrSlotTaken) || errors.Is(err, store.ErrFull)
}

func (c *committer) stop() {
	c.mu.Lock()
	if !c.closing {
		c.closing = true
		close(c.queue)
	}
	c.mu.Unlock()
	<-c.stopped
}
