package health

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/health/export"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/plainfile"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

const (
	maxParts         = 600
	maxTransferIDLen = 48
	// abandonedAfter is how long the parts of an unfinished transfer are kept.
	abandonedAfter = 2 * channel.MaxTTL
)

// The types of message in the thread.
const (
	syncType   = "health_sync"
	recallType = "health_recall"
	forgetType = "health_forget"
)

// recallFile stands among the parts of a transfer that the owner stopped.
const recallFile = "recall.json"

// inboxDir holds a folder for each transfer, and in it each part as it was received.
func (s *Store) inboxDir() string { return filepath.Join(s.syncDir(), "inbox") }

func (s *Store) transferDir(channelID, transfer string) string {
	sum := sha256.Sum256([]byte(channelID + "\n" + transfer))
	return filepath.Join(s.inboxDir(), fmt.Sprintf("%x", sum[:16]))
}

// A header is what a part says of its transfer. It is read apart from the rest,
// so that a message with a bad field can still be answered.
type header struct {
	Type        string
	Transfer    string
	Sequence    int64
	Part, Parts int
}

// readHeader reports false for a message of another type, or has no id to answer to.
func readHeader(data []byte) (h header, ok bool) {
	_ = json.Unmarshal(data, &h) // a bad field is reported when the part is decoded
	const allowed = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789._-"
	return h, slices.Contains([]string{syncType, recallType, forgetType}, h.Type) &&
		h.Transfer != "" && len(h.Transfer) <= maxTransferIDLen && strings.Trim(h.Transfer, allowed) == ""
}

// count is the number of parts, or 0 if the numbering makes no sense.
func (h header) count() int {
	n := cmp.Or(h.Parts, 1)
	if h.Part < 0 || h.Part >= n || n > maxParts {
		return 0
	}
	return n
}

func (s *Store) storePart(channelID string, data []byte) error {
	h, ok := readHeader(data)
	if !ok {
		return nil
	}
	name := strconv.Itoa(h.Part) + ".json"
	if h.Type == recallType {
		name = recallFile
	}
	return state.WriteFile(filepath.Join(s.transferDir(channelID, h.Transfer), name), data)
}

// A transfer is the parts that have come so far.
type transfer struct {
	header
	dir   string
	parts []string
}

// transfers lists this pairing's transfers in the order sent, and removes any
// that was abandoned.
func (s *Store) transfers(channelID string) ([]transfer, error) {
	entries, err := os.ReadDir(s.inboxDir())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var list []transfer
	for _, entry := range entries {
		t := transfer{dir: filepath.Join(s.inboxDir(), entry.Name())}
		// The pattern leaves out the temporary file of a write that is under way.
		t.parts, _ = fs.Glob(os.DirFS(t.dir), "[^.]*.json")
		if len(t.parts) > 0 {
			data, err := plainfile.Read(filepath.Join(t.dir, t.parts[0]), 1)
			if err != nil {
				return nil, err
			}
			t.header, _ = readHeader(data)
		}
		ours := t.dir == s.transferDir(channelID, t.Transfer)
		info, err := entry.Info()
		switch {
		case err != nil:
			return nil, err
		case (!ours || len(t.parts) < t.count()) && s.Now().Sub(info.ModTime()) > abandonedAfter:
			if err := os.RemoveAll(t.dir); err != nil {
				return nil, err
			}
		case ours:
			list = append(list, t)
		}
	}
	slices.SortFunc(list, func(a, b transfer) int { return cmp.Compare(a.Sequence, b.Sequence) })
	return list, nil
}

// applyTransfers imports each transfer that is whole. One whose data is bad is
// refused for good; one that fails for this machine's reasons is tried again.
func (s *Store) applyTransfers(
	ctx context.Context, channelID string, st *syncState,
) (reports []Report, refusals error) {
	if st.Channel != channelID {
		st.Channel, st.Sequence, st.Receipts = channelID, 0, nil
	}
	list, err := s.transfers(channelID)
	if err != nil {
		return nil, err
	}
	for _, t := range list {
		switch answered := st.receipt(t.Transfer); {
		case answered != nil:
			answered.Unsent = true
		case slices.Contains(t.parts, recallFile):
			st.addReceipt(message.HealthAck{Transfer: t.Transfer, Error: "It was stopped before it was stored."})
		case len(t.parts) < t.count():
			continue
		default:
			report, err := s.applyTransfer(ctx, t, st)
			if err != nil {
				return reports, errors.Join(refusals, err)
			}
			report.Transfer = t.Transfer
			st.addReceipt(report.HealthAck)
			if report.Error == "" {
				reports = append(reports, report)
			} else {
				refusals = errors.Join(refusals,
					fmt.Errorf("the health data from the phone was refused: %s", report.Error))
			}
		}
		if err := os.RemoveAll(t.dir); err != nil {
			return reports, errors.Join(refusals, err)
		}
	}
	return reports, refusals
}

func (s *Store) applyTransfer(ctx context.Context, t transfer, st *syncState) (Report, error) {
	if t.Type == forgetType {
		return s.applyForget(t, st)
	}
	l, err := s.loadLedger()
	if err != nil {
		return Report{}, err
	}
	result, err := s.interpret(ctx, t)
	if err == nil {
		err = checkNotEmpty(result)
	}
	var local *fs.PathError
	if ctx.Err() != nil || errors.As(err, &local) {
		return Report{}, cmp.Or(ctx.Err(), err)
	}
	if err != nil {
		return Report{HealthAck: message.HealthAck{Error: err.Error()}}, nil
	}
	result = without(result, l.withdrawnSince(st.Channel, t.Sequence))
	fresh := current
	if t.Sequence < st.Sequence {
		fresh = delayed
	}
	changed, err := s.save(result, fresh, st.Units)
	if err != nil {
		return Report{}, err
	}
	st.Sequence = max(st.Sequence, t.Sequence)
	return newReport("the phone", result, changed), nil
}

func (s *Store) applyForget(t transfer, st *syncState) (Report, error) {
	data, err := plainfile.Read(filepath.Join(t.dir, t.parts[0]), 1)
	if err != nil {
		return Report{}, err
	}
	var m message.HealthForget
	if err := message.Unmarshal(data, &m); err != nil {
		return Report{HealthAck: message.HealthAck{Error: "the withdrawal is malformed: " + err.Error()}}, nil
	}
	days, err := s.forget(st, m.Metrics, m.Sequence)
	return Report{Origin: "the phone", Changed: days, Withdrawal: true}, err
}

func (s *Store) interpret(ctx context.Context, t transfer) (export.Result, error) {
	whole, err := t.join()
	if err != nil {
		return export.Result{}, err
	}
	if len(whole.Data) == 0 {
		return export.Finished(whole.Snapshots)
	}
	batch := s.newBatch(ctx)
	if err := batch.ReadGzip(bytes.NewReader(whole.Data)); err != nil {
		return export.Result{}, err
	}
	result := batch.Result()
	// Records that begin before the first shared day only complete its figures.
	result.Days = slices.DeleteFunc(result.Days, func(day export.Snapshot) bool { return day.Date < whole.From })
	return result, nil
}

// join puts the parts together as one message.
func (t transfer) join() (whole message.HealthSync, err error) {
	misnumbered := fmt.Errorf("the parts must be numbered from 0, and be at most %d", maxParts)
	if t.count() == 0 {
		return whole, misnumbered
	}
	for i := range t.count() {
		name := strconv.Itoa(i) + ".json"
		if !slices.Contains(t.parts, name) {
			return whole, misnumbered
		}
		data, err := plainfile.Read(filepath.Join(t.dir, name), 1)
		if err != nil {
			return whole, err
		}
		var part message.HealthSync
		if err := message.Unmarshal(data, &part); err != nil {
			return whole, fmt.Errorf("part %d is malformed: %w", i, err)
		}
		whole.From = cmp.Or(whole.From, part.From)
		whole.Data, whole.Snapshots = append(whole.Data, part.Data...), append(whole.Snapshots, part.Snapshots...)
	}
	if _, err := time.Parse(time.DateOnly, whole.From); whole.From != "" && err != nil {
		return whole, errors.New("the first day is not written as YYYY-MM-DD")
	}
	if len(whole.Data) > 0 && len(whole.Snapshots) > 0 {
		return whole, errors.New("a transfer carries records or snapshots, not both")
	}
	if slices.ContainsFunc(whole.Snapshots, func(s export.Snapshot) bool { return s.Version > snapshotVersion }) {
		return whole, errors.New("the snapshots are in a newer format; upgrade agentcli, and send them again")
	}
	return whole, nil
}
