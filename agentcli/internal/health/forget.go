package health

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/health/export"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// ErrUntold means that the figures are gone, but the phone could not be reached.
var ErrUntold = errors.New("the phone could not be reached, so a share that waits on the relay may still arrive, " +
	"and the app shows the old figures until the next heartbeat")

// Forget removes the named metrics, or with none all health data, and tells the
// phone. It returns how many days lost a figure. phone is nil when there is no pairing.
func (s *Store) Forget(ctx context.Context, phone *channel.Channel, keys []string) (days int, err error) {
	for _, key := range keys {
		if !slices.Contains(export.Keys(), key) {
			return 0, fmt.Errorf("%q is no metric; name none to forget everything, or some of: %s",
				key, strings.Join(export.Keys(), ", "))
		}
	}
	var offline error
	if phone != nil {
		// What was shared before now must not bring the figures back at the next heartbeat.
		offline = s.fetch(ctx, phone)
	}
	err = s.update(ctx, func(st *syncState) error {
		if phone != nil {
			_, _ = s.applyTransfers(ctx, phone.ID(), st) // What it leaves is dropped next.
		}
		if err := s.dropTransfers(st); err != nil {
			return err
		}
		if days, err = s.forget(st, keys, 0); err != nil {
			return err
		}
		if phone != nil && offline == nil {
			offline = s.answer(ctx, phone, st)
		}
		return nil
	})
	if err == nil && offline != nil {
		err = fmt.Errorf("%w: %w", ErrUntold, offline)
	}
	return days, err
}

// dropTransfers refuses what is still arriving, since its parts hold figures too.
func (s *Store) dropTransfers(st *syncState) error {
	list, err := s.transfers(st.Channel)
	if err != nil {
		return err
	}
	for _, t := range list {
		if t.Type != forgetType && st.receipt(t.Transfer) == nil {
			st.addReceipt(message.HealthAck{
				Transfer: t.Transfer, Error: "agentcli health forget was run while this was arriving. Share it again.",
			})
		}
	}
	return state.RemoveAll(s.inboxDir())
}

// forget removes figures from every file here. The phone's transfers up to
// sequence cannot bring them back, and neither can the watched folder.
func (s *Store) forget(st *syncState, keys []string, sequence int64) (days int, err error) {
	everything := len(keys) == 0
	if everything {
		keys = export.Keys()
		st.Folder, st.Files = "", nil
	}
	err = s.updateLedger(func(l *ledger) error {
		l.withdraw(st.Channel, keys, sequence)
		return nil
	})
	if err != nil {
		return 0, err
	}
	for i := range st.Receipts {
		st.Receipts[i].Ack.Warnings = nil // They quote values.
	}
	// The dashboard goes first, so that no later failure leaves the figures on it.
	if err := os.Remove(s.DashboardPath()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, err
	}
	dates, err := s.dates()
	if err != nil {
		return 0, err
	}
	changed := map[string][]byte{}
	for _, date := range dates {
		var day export.Snapshot
		// To forget everything, even a file that cannot be read is removed.
		if !everything {
			if day, _, err = s.load(date); err != nil {
				return days, err
			}
			if !export.Remove(&day, keys) {
				continue
			}
		}
		days++
		if len(export.KeysOf(&day)) == 0 {
			err = os.Remove(s.snapshotPath(date))
		} else {
			changed[s.snapshotPath(date)], err = encode(day)
		}
		if err != nil {
			return days, err
		}
	}
	if err := writeAll(changed); err != nil {
		return days, err
	}
	return days, s.refreshDashboard(st.Units)
}

// without returns a result less some metrics, and less the days that had no others.
func without(result export.Result, keys []string) export.Result {
	for i := range result.Days {
		export.Remove(&result.Days[i], keys)
	}
	result.Days = slices.DeleteFunc(result.Days, func(day export.Snapshot) bool {
		return len(export.KeysOf(&day)) == 0
	})
	return result
}
