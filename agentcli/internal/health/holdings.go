package health

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/health/export"
	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// tellHoldings tells the phone what the history holds, if that has changed by any means.
func (s *Store) tellHoldings(ctx context.Context, phone *channel.Channel, watching bool) error {
	dates, err := s.dates()
	if err != nil {
		return err
	}
	return s.updateLedger(func(l *ledger) error {
		l.follow(phone.ID())
		fingerprint := fmt.Sprint(s.fingerprint(dates), " ", watching)
		now := s.Now().UnixMilli()
		// The last message may have expired on the relay before the app was opened.
		if l.Told == fingerprint && now-l.Revision < channel.MaxTTL.Milliseconds()/2 {
			return nil
		}
		holdings := s.holdings(dates)
		holdings.Revision, holdings.Watching = max(now, l.Revision+1), watching
		address := channel.Address{ID: message.HealthHoldingsID, TTL: channel.MaxTTL}
		if _, err := phone.Send(ctx, address, holdings); err != nil {
			return fmt.Errorf("telling the phone what is held: %w", err)
		}
		l.Told, l.Revision = fingerprint, holdings.Revision
		return nil
	})
}

// fingerprint changes when a snapshot does, and costs no reading of one.
func (s *Store) fingerprint(dates []string) string {
	sum := sha256.New()
	for _, date := range dates {
		if info, err := os.Stat(s.snapshotPath(date)); err == nil {
			fmt.Fprintln(sum, date, info.Size(), info.ModTime().UnixNano())
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil)[:16])
}

func (s *Store) holdings(dates []string) message.HealthHoldings {
	h := message.HealthHoldings{Metrics: map[string]message.HealthSpan{}}
	extend := func(span message.HealthSpan, date string) message.HealthSpan {
		return message.HealthSpan{Days: span.Days + 1, First: cmp.Or(span.First, date), Last: date}
	}
	for _, date := range dates {
		h.HealthSpan = extend(h.HealthSpan, date)
		day, _, err := s.load(date)
		if err != nil {
			h.Unreadable++
			continue
		}
		for _, key := range export.KeysOf(&day) {
			h.Metrics[key] = extend(h.Metrics[key], date)
		}
	}
	return h
}
