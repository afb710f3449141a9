package bolt

import (
	"bytes"
	"context"
	"errors"
	"time"

	"go.etcd.io/bbolt"

	"github.com/agentconstitution/agent-constitution/shared/internal/store"
	"github.com/agentconstitution/agent-constitution/shared/internal/wire"
)

// Put implements store.Store.
func (s *Store) Put(_ context.Context, box store.Mailbox, message store.Message) error {
	value := encodeRecord(box, message)
	claimed := false
	err := s.commits.do(func(tx *bbolt.Tx) error {
		err := s.room.claim(tx, len(value))
		if claimed = err == nil; !claimed {
			return err
		}
		messages := tx.Bucket(messagesBucket)
		messages.FillPercent = 1 // Keys only rise, so a page needs no room for more.
		record, err := messages.NextSequence()
		if err != nil {
			return err
		}
		if err := messages.Put(recordKey(record), value); err != nil {
			return err
		}
		return s.replace(tx, box, entry{message.ID, record, message.Expires.UnixMilli()})
	})
	s.overflowed.Store(claimed && errors.Is(err, store.ErrFull))
	if err == nil {
		s.watches.wake(box)
	}
	return err
}

// replace sets an entry of the index, and deletes the record that it displaces.
func (s *Store) replace(tx *bbolt.Tx, box store.Mailbox, e entry) error {
	if old := s.index.set(box, e); old.record != 0 {
		return tx.Bucket(messagesBucket).Delete(recordKey(old.record))
	}
	return nil
}

// List implements store.Store.
func (s *Store) List(_ context.Context, box store.Mailbox, now time.Time) ([]store.Message, error) {
	var page store.Page
	var expired []placed
	s.index.RLock()
	err := s.db.View(func(tx *bbolt.Tx) error {
		for e := range s.index.boxes[box].all() {
			if e.expiresMs <= now.UnixMilli() {
				expired = append(expired, placed{box, e})
			} else if !page.Add(store.Message{
				ID: e.id, Body: bytes.Clone(body(tx, e)), Expires: time.UnixMilli(e.expiresMs),
			}) {
				break
			}
		}
		return nil
	})
	s.index.RUnlock()
	// A full disk must not stop reads, and Sweep reports the same failure.
	_ = s.remove(expired)
	return page.Messages, err
}

func body(tx *bbolt.Tx, e entry) []byte {
	return recordBody(tx.Bucket(messagesBucket).Get(recordKey(e.record)))
}

// Take implements store.Store.
func (s *Store) Take(_ context.Context, box store.Mailbox, messages []store.Message) ([]store.Message, error) {
	var taken []store.Message
	err := removeEach(s, messages, func(tx *bbolt.Tx, message store.Message) error {
		if held := s.index.get(box, message.ID); held.record == 0 || !bytes.Equal(body(tx, held), message.Body) {
			return nil
		}
		tx.OnCommit(func() { taken = append(taken, message) })
		return s.replace(tx, box, entry{id: message.ID})
	})
	return taken, err
}

// Ack implements store.Store.
func (s *Store) Ack(_ context.Context, channel string, recipient wire.Role, receipts []store.Receipt) error {
	return removeEach(s, receipts, func(tx *bbolt.Tx, receipt store.Receipt) error {
		box := store.Mailbox{Channel: channel, Recipient: recipient, Thread: receipt.Thread}
		if store.Digest(body(tx, s.index.get(box, receipt.ID))) != receipt.Digest {
			return nil
		}
		return s.replace(tx, box, entry{id: receipt.ID})
	})
}
