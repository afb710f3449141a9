package health

import (
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/plainfile"
)

const ledgerVersion = 1

// A ledger records what the owner withdrew, and what the phone was last told.
// It is read and written under the store's lock.
type ledger struct {
	Version int `json:"version"`
	// Unwatched are the metrics that the watched folder may not bring back.
	Unwatched []string `json:"unwatched,omitempty"`

	// The rest is about the pairing with this Channel.
	Channel string `json:"channel,omitempty"`
	// Withdrawn has the sequence of each metric's last withdrawal.
	Withdrawn map[string]int64 `json:"withdrawn,omitempty"`
	// Told is the fingerprint of the history that the phone knows, and Revision that message's.
	Told     string `json:"told,omitempty"`
	Revision int64  `json:"revision,omitempty"`
}

func (s *Store) ledgerPath() string { return filepath.Join(s.syncDir(), "ledger.json") }

func (s *Store) loadLedger() (ledger, error) {
	l := ledger{Version: ledgerVersion}
	data, err := plainfile.Read(s.ledgerPath(), 1)
	if errors.Is(err, fs.ErrNotExist) {
		return l, nil
	}
	if err == nil {
		err = decodeVersioned(s.ledgerPath(), data, ledgerVersion, &l)
	}
	return l, err
}

func (s *Store) updateLedger(change func(*ledger) error) error {
	l, err := s.loadLedger()
	if err != nil {
		return err
	}
	if err := change(&l); err != nil {
		return err
	}
	data, err := encode(l)
	if err != nil {
		return err
	}
	return writeIfChanged(s.ledgerPath(), data)
}

// follow forgets what concerned an earlier pairing.
func (l *ledger) follow(channelID string) {
	if l.Channel != channelID {
		l.Channel, l.Withdrawn, l.Told = channelID, nil, ""
	}
}

func (l *ledger) withdraw(channelID string, keys []string, sequence int64) {
	l.follow(channelID)
	if l.Withdrawn == nil {
		l.Withdrawn = map[string]int64{}
	}
	for _, key := range keys {
		l.Withdrawn[key] = max(l.Withdrawn[key], sequence)
		if !slices.Contains(l.Unwatched, key) {
			l.Unwatched = append(l.Unwatched, key)
		}
	}
}

// withdrawnSince lists the metrics that were withdrawn after a transfer was made.
func (l *ledger) withdrawnSince(channelID string, sequence int64) []string {
	l.follow(channelID)
	return slices.DeleteFunc(slices.Collect(maps.Keys(l.Withdrawn)), func(key string) bool {
		return l.Withdrawn[key] <= sequence
	})
}
