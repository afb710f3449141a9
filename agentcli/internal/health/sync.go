package health

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// Thread carries health_sync messages to the agent.
const Thread = "health"

// exchangeLimit bounds each exchange with the relay.
const exchangeLimit = 20 * time.Second

// Beat is a heartbeat's share of the work: a Sync of that workspace. It limits
// its own waits for the relay; ctx must leave time to read a large export.
func Beat(ctx context.Context, workspace string, phone *channel.Channel) error {
	reports, err := (&Store{Workspace: workspace, Now: time.Now}).Sync(ctx, phone)
	for _, r := range reports {
		for _, warning := range r.Warnings {
			err = errors.Join(err, fmt.Errorf("from %s: %s", r.Origin, warning))
		}
	}
	return err
}

// Sync stores what the phone has sent and what is new in the watched folder, and
// refreshes the dashboard. phone is nil when there is no pairing. With nothing
// to fetch it makes one request; where health data was never used, it writes nothing.
func (s *Store) Sync(ctx context.Context, phone *channel.Channel) (reports []Report, err error) {
	var fetchErr error
	if phone != nil {
		if err := s.fetch(ctx, phone); err != nil {
			fetchErr = fmt.Errorf("fetching health data from the phone: %w", err)
		}
	}
	if _, err := os.Stat(s.syncDir()); errors.Is(err, fs.ErrNotExist) {
		return nil, fetchErr
	}
	err = s.update(ctx, func(st *syncState) error {
		var phoneErr error
		if phone != nil {
			reports, phoneErr = s.applyTransfers(ctx, phone.ID(), st)
		}
		watched, folderErr := s.readWatched(ctx, st)
		reports = append(reports, watched...)
		if phone != nil && fetchErr == nil {
			phoneErr = errors.Join(phoneErr, s.answer(ctx, phone, st))
		}
		if err := errors.Join(phoneErr, folderErr); err != nil {
			// The age moves on regardless, and what stops that is already reported.
			_ = s.refreshDashboard(st.Units)
			return err
		}
		return s.refreshDashboard(st.Units)
	})
	return reports, errors.Join(fetchErr, err)
}

// fetch moves the waiting parts from the relay to the disk.
func (s *Store) fetch(ctx context.Context, phone *channel.Channel) error {
	// A relay that repeats itself must not keep the heartbeat here for ever.
	for fetched := 0; fetched < 2*maxParts; {
		n, err := s.fetchSome(ctx, phone)
		if err != nil || n == 0 {
			return err
		}
		fetched += n
	}
	return nil
}

func (s *Store) fetchSome(ctx context.Context, phone *channel.Channel) (int, error) {
	ctx, cancel := context.WithTimeout(ctx, exchangeLimit)
	defer cancel()
	received, err := phone.Pull(ctx, Thread)
	if err != nil {
		return 0, err
	}
	for _, m := range received {
		if err := s.storePart(phone.ID(), m.Data); err != nil {
			return 0, err
		}
	}
	return len(received), phone.Ack(ctx, received...)
}

const maxReceipts = 100

// A receipt is the answer to a transfer, kept to be given again if the phone resends.
type receipt struct {
	Ack    message.HealthAck `json:"ack"`
	Unsent bool              `json:"unsent,omitempty"`
}

func (st *syncState) receipt(transfer string) *receipt {
	if i := slices.IndexFunc(st.Receipts, func(r receipt) bool { return r.Ack.Transfer == transfer }); i >= 0 {
		return &st.Receipts[i]
	}
	return nil
}

func (st *syncState) addReceipt(ack message.HealthAck) {
	st.Receipts = append(st.Receipts[max(0, len(st.Receipts)+1-maxReceipts):], receipt{ack, true})
}

// answer tells the phone what became of its transfers, and what is held now.
func (s *Store) answer(ctx context.Context, phone *channel.Channel, st *syncState) error {
	ctx, cancel := context.WithTimeout(ctx, exchangeLimit)
	defer cancel()
	if err := confirm(ctx, phone, st); err != nil {
		return err
	}
	return s.tellHoldings(ctx, phone, st.Folder != "")
}

func confirm(ctx context.Context, phone *channel.Channel, st *syncState) error {
	for i := range st.Receipts {
		r := &st.Receipts[i]
		if !r.Unsent {
			continue
		}
		to := channel.Address{ID: "health." + r.Ack.Transfer, TTL: channel.MaxTTL}
		if _, err := phone.Send(ctx, to, r.Ack); err != nil {
			return fmt.Errorf("confirming the health data to the phone: %w", err)
		}
		r.Unsent = false
	}
	return nil
}
