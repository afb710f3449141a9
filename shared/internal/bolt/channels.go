package bolt

import (
	"context"
	"errors"
	"slices"
	"time"

	"go.etcd.io/bbolt"

	"github.com/agentconstitution/agent-constitution/shared/internal/notify"
	"github.com/agentconstitution/agent-constitution/shared/internal/store"
	"github.com/agentconstitution/agent-constitution/shared/internal/wire"
)

// liveChannel is a channel and what need not outlast the process.
type liveChannel struct {
	store.Channel
	lastNotice store.Notice
}

type sender struct {
	channel string
	role    wire.Role
}

// counter keeps a count for each key, in the current period of the clock.
type counter[K comparable, V any] struct {
	window int64
	counts map[K]V
}

func (c *counter[K, V]) at(now time.Time, period time.Duration) map[K]V {
	if window := store.Window(now, period); window > c.window || c.counts == nil {
		c.window, c.counts = window, map[K]V{}
	}
	return c.counts
}

// Open implements store.Store.
func (s *Store) Open(_ context.Context, channel store.Channel, pairing store.Pairing, now time.Time) error {
	return s.commits.do(func(tx *bbolt.Tx) error {
		held, err := getJSON[store.Pairing](tx, pairingsBucket, pairing.Slot)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		}
		if now.Before(held.Expires) {
			return store.ErrSlotTaken
		}
		return errors.Join(putJSON(tx, pairingsBucket, pairing.Slot, pairing), s.putChannel(tx, channel))
	})
}

// Claim implements store.Store.
func (s *Store) Claim(_ context.Context, slot string, token store.Hash, now time.Time) (store.Pairing, error) {
	// Looking first spares the disk a sync for each wrong guess.
	var pairing store.Pairing
	err := s.db.View(func(tx *bbolt.Tx) (err error) {
		pairing, err = getJSON[store.Pairing](tx, pairingsBucket, slot)
		return err
	})
	if err != nil {
		return store.Pairing{}, err
	}
	return pairing, s.updateChannel(pairing.Channel, func(channel *store.Channel) error {
		if channel.GatewayToken != "" || !now.Before(pairing.Expires) {
			return store.ErrNotFound
		}
		channel.GatewayToken = token
		return nil
	})
}

// FailedClaims implements store.Store.
func (s *Store) FailedClaims(_ context.Context, source string, now time.Time) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.failedClaims.at(now, store.RateWindow)[source], nil
}

// FailClaim implements store.Store.
func (s *Store) FailClaim(_ context.Context, source string, now time.Time) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failedClaims.at(now, store.RateWindow)[source]++
	return nil
}

// Channel implements store.Store.
func (s *Store) Channel(_ context.Context, id string, now time.Time) (store.Channel, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	live, err := s.find(id, now)
	if err != nil {
		return store.Channel{}, err
	}
	return live.Channel, nil
}

// find needs s.mu held.
func (s *Store) find(id string, now time.Time) (*liveChannel, error) {
	if s.closed {
		return nil, errClosed
	}
	live := s.channels[id]
	if live == nil || live.Lapsed(now) {
		return nil, store.ErrNotFound
	}
	return live, nil
}

// Admit implements store.Store.
func (s *Store) Admit(_ context.Context, push store.Push, now time.Time) (store.Admission, error) {
	admission, lapsing, err := s.count(push, now)
	if err == nil && lapsing && push.From == wire.App {
		err = s.updateChannel(push.Channel, func(channel *store.Channel) error {
			channel.Lapses = time.Time{}
			return nil
		})
	}
	return admission, err
}

func (s *Store) count(push store.Push, now time.Time) (admission store.Admission, lapsing bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	live, err := s.find(push.Channel, now)
	if err != nil {
		return admission, false, err
	}
	if !live.Token(push.From).Equal(push.Token) {
		return admission, false, store.ErrNotFound
	}
	counts, from := s.pushes.at(now, store.RateWindow), sender{live.ID, push.From}
	usage := s.usage.at(now, store.Day)
	admission = store.Admission{
		Earlier: counts[from], Today: usage[from], LastNotice: live.lastNotice, Device: live.Device,
	}
	counts[from], usage[from] = admission.Earlier+1, admission.Today.Plus(push.Usage)
	if push.Notice != (store.Notice{}) {
		live.lastNotice = push.Notice
	}
	return admission, !live.Lapses.IsZero(), nil
}

// SetDevice implements store.Store.
func (s *Store) SetDevice(ctx context.Context, id string, device notify.Device) error {
	err := s.updateChannel(id, func(channel *store.Channel) error {
		channel.Device = device
		return nil
	})
	_, _ = s.ForgetNotice(ctx, id) // It cannot fail.
	return err
}

// ForgetNotice implements store.Store.
func (s *Store) ForgetNotice(_ context.Context, id string) (last store.Notice, _ error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if live := s.channels[id]; live != nil {
		last, live.lastNotice = live.lastNotice, store.Notice{}
	}
	return last, nil
}

// DropDevice implements store.Store.
func (s *Store) DropDevice(_ context.Context, id string, device notify.Device) error {
	return s.updateChannel(id, func(channel *store.Channel) error {
		if channel.Device != device {
			return store.ErrNotFound
		}
		channel.Device = notify.Device{}
		return nil
	})
}

// Delete implements store.Store.
func (s *Store) Delete(_ context.Context, id string) error {
	return s.commits.do(func(tx *bbolt.Tx) error { return s.deleteChannel(tx, id) })
}

func (s *Store) updateChannel(id string, change func(*store.Channel) error) error {
	return s.commits.do(func(tx *bbolt.Tx) error {
		channel, err := getJSON[store.Channel](tx, channelsBucket, id)
		if err != nil {
			return err
		}
		if err := change(&channel); err != nil {
			return err
		}
		return s.putChannel(tx, channel)
	})
}

func (s *Store) putChannel(tx *bbolt.Tx, channel store.Channel) error {
	tx.OnCommit(func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.channels[channel.ID] == nil {
			s.channels[channel.ID] = &liveChannel{}
		}
		s.channels[channel.ID].Channel = channel
	})
	return putJSON(tx, channelsBucket, channel.ID, channel)
}

func (s *Store) deleteChannel(tx *bbolt.Tx, id string) error {
	tx.OnCommit(func() {
		s.mu.Lock()
		delete(s.channels, id)
		s.mu.Unlock()
		s.watches.end(func(box store.Mailbox) bool { return box.Channel == id })
	})
	for box, entries := range s.index.boxes {
		if box.Channel != id {
			continue
		}
		for _, e := range slices.Collect(entries.all()) {
			if err := s.replace(tx, box, entry{id: e.id}); err != nil {
				return err
			}
		}
	}
	return tx.Bucket(channelsBucket).Delete([]byte(id))
}
