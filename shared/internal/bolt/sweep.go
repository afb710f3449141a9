package bolt

import (
	"encoding/json"
	"errors"
	"time"

	"go.etcd.io/bbolt"

	"github.com/agentconstitution/agent-constitution/shared/internal/store"
)

// removalBatch keeps a large sweep from holding up the pushes behind it.
const removalBatch = 1000

// Sweep removes expired messages and pairings, and lapsed channels.
func (s *Store) Sweep(now time.Time) error {
	s.overflowed.Store(false) // Room may have been made outside the relay.
	var messages []placed
	s.index.RLock()
	for box, entries := range s.index.boxes {
		for e := range entries.all() {
			if e.expiresMs <= now.UnixMilli() {
				messages = append(messages, placed{box, e})
			}
		}
	}
	s.index.RUnlock()

	var slots, channels []string
	err := s.db.View(func(tx *bbolt.Tx) error {
		return tx.Bucket(pairingsBucket).ForEach(func(slot, value []byte) error {
			var pairing store.Pairing
			err := json.Unmarshal(value, &pairing)
			if !now.Before(pairing.Expires) {
				slots = append(slots, string(slot))
			}
			return err
		})
	})
	s.mu.Lock()
	for id, live := range s.channels {
		if live.Lapsed(now) {
			channels = append(channels, id)
		}
	}
	s.mu.Unlock()

	// Each removal looks again, since a write may have come in between.
	return errors.Join(err, s.remove(messages),
		removeEach(s, slots, func(tx *bbolt.Tx, slot string) error {
			if pairing, err := getJSON[store.Pairing](tx, pairingsBucket, slot); err == nil &&
				now.Before(pairing.Expires) {
				return nil
			}
			return tx.Bucket(pairingsBucket).Delete([]byte(slot))
		}),
		removeEach(s, channels, func(tx *bbolt.Tx, id string) error {
			if channel, err := getJSON[store.Channel](tx, channelsBucket, id); err == nil && !channel.Lapsed(now) {
				return nil
			}
			return s.deleteChannel(tx, id)
		}))
}

// remove deletes the messages that have not been replaced since they were seen.
func (s *Store) remove(messages []placed) error {
	return removeEach(s, messages, func(tx *bbolt.Tx, seen placed) error {
		if s.index.get(seen.box, seen.id) != seen.entry {
			return nil
		}
		return s.replace(tx, seen.box, entry{id: seen.id})
	})
}

// removeEach commits removals in batches. A batch that a full disk cannot take
// goes in halves: each frees room for the next.
func removeEach[K any](s *Store, keys []K, remove func(*bbolt.Tx, K) error) error {
	for size := removalBatch; len(keys) > 0; {
		batch := keys[:min(size, len(keys))]
		err := s.commits.do(func(tx *bbolt.Tx) error {
			for _, key := range batch {
				if err := remove(tx, key); err != nil {
					return err
				}
			}
			return nil
		})
		switch {
		case err == nil:
			keys, size = keys[len(batch):], min(2*size, removalBatch)
			s.overflowed.Store(false)
		case errors.Is(err, store.ErrFull) && len(batch) > 1:
			size = len(batch) / 2
		default:
			return err
		}
	}
	return nil
}
