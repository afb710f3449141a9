package ask

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

const (
	ledgerVersion = 1
	// turnLimit bounds the wait for a process that stopped in its turn.
	turnLimit = 2 * time.Second
)

// The files of a request are requests/KEY.ID and one of these.
const (
	recordSuffix = ".json"
	lockSuffix   = ".lock"
	// waitingSuffix marks a request that a process waits on. With the lock free, that process died.
	waitingSuffix = ".waiting"
)

// Call is a tool call as its host gave it, kept so that it can be judged again when the rules change.
type Call struct {
	Host    string          `json:"host"`
	Tool    string          `json:"tool"`
	Params  json.RawMessage `json:"params"`
	Dir     string          `json:"dir"`
	Session string          `json:"session,omitempty"`
}

// record is the stored form of a request that is not spent yet.
type record struct {
	ID          string    `json:"id"`
	CreatedAt   time.Time `json:"createdAt"`
	LifeSeconds int       `json:"lifeSeconds,omitempty"`
	// Request is the exact bytes that a decision must name. A request that nobody can take over has none.
	Request      message.Bytes `json:"request"`
	Conversation string        `json:"conversation,omitempty"`
	Held         *Call         `json:"held,omitempty"`
	// Sent says that the relay took the request, and Notified what it answered.
	Sent     bool `json:"sent,omitempty"`
	Notified bool `json:"notified,omitempty"`
	// Decision is the answer that settled the request, fetched and kept for the call.
	Decision *channel.Signed `json:"decision,omitempty"`
	// Votes are all the answers so far. They are counted afresh each time, by the newest Need.
	Votes []channel.Signed `json:"votes,omitempty"`
	Need  Need             `json:"need,omitzero"`
	// Announced is the newest policy that the owner's device has spoken of while the request waited.
	Announced int64 `json:"announced,omitempty"`
	// Guests has the channel of each guest that was asked, and whether it was notified.
	Guests map[string]bool `json:"guests,omitempty"`
}

// noteGuest records that a guest is asked, and returns whether it has been notified.
func (r *record) noteGuest(channel string, notified bool) bool {
	if r.Guests == nil {
		r.Guests = map[string]bool{}
	}
	r.Guests[channel] = r.Guests[channel] || notified
	return r.Guests[channel]
}

// noteAnnounced takes what came from the owner's own device.
func (r *record) noteAnnounced(received []channel.Received) {
	for _, m := range received {
		var changed message.PolicyChanged
		if m.Decode(&changed) == nil {
			r.Announced = max(r.Announced, changed.Version)
		}
	}
}

// stored returns the answers on record, as they came.
func (r record) stored() (received []channel.Received) {
	for _, vote := range r.Votes {
		received = append(received, channel.Received{Signed: vote})
	}
	if r.Decision != nil && len(received) == 0 {
		received = append(received, channel.Received{Signed: *r.Decision})
	}
	return received
}

func (r record) belongsTo(conversation string) bool {
	return r.Conversation == "" || r.Conversation == conversation
}

func (r record) answers() []Answer { return r.question().answersIn(r.stored()) }

func (r record) life() time.Duration {
	return min(max(time.Duration(r.LifeSeconds)*time.Second, message.RequestLife), message.AwayLife)
}

// left returns how long r can still be answered. A clock that was set back
// does not make that longer.
func (r record) left(now time.Time) time.Duration { return r.life() - now.Sub(r.CreatedAt).Abs() }

func (r record) question() Question {
	return Question{ID: r.ID, Data: r.Request, AnswerType: message.Response{}.MessageType()}
}

// ticket is a record that this process has locked.
type ticket struct {
	record
	base   string
	unlock func()
}

func (t *ticket) save() error { return state.Write(t.base+recordSuffix, ledgerVersion, t.record) }

func (t *ticket) kept() bool { return strings.HasPrefix(filepath.Base(t.base), keptKey("")) }

// attend marks the request as waited on, until close.
func (t *ticket) attend() { _ = os.WriteFile(t.base+waitingSuffix, nil, 0o600) } // Unmarked, it is left to expire.

// spend removes the record. Only a process whose spend succeeds may act on a decision.
func (t *ticket) spend() error {
	switch err := state.Remove(t.base + recordSuffix); {
	case errors.Is(err, fs.ErrNotExist):
		return errors.New("the request is no longer on record, as after unpairing, so no answer counts; ask again")
	case err != nil:
		return fmt.Errorf("cannot mark the answer as used, so it does not count; ask again: %w", err)
	}
	return nil
}

// close releases the lock, and removes its file if the record is gone. An id
// never comes back, so nothing depends on that file any more.
func (t *ticket) close() {
	_ = os.Remove(t.base + waitingSuffix)
	if _, err := os.Stat(t.base + recordSuffix); errors.Is(err, fs.ErrNotExist) {
		_ = os.Remove(t.base + lockSuffix)
	}
	t.unlock()
}

func (a Asker) base(name string) string { return a.Approver.Path("requests", name) }

// lock returns nil if another process has the request.
func (a Asker) lock(name string) (*ticket, error) {
	unlock, ok, err := state.TryLock(a.base(name) + lockSuffix)
	if !ok {
		return nil, err
	}
	return &ticket{base: a.base(name), unlock: unlock}, nil
}

func (a Asker) create(key string, r record) (*ticket, error) {
	t, err := a.lock(key + "." + r.ID)
	if t == nil {
		return nil, errors.Join(errors.New("cannot record the request"), err)
	}
	t.record = r
	if err := t.save(); err != nil {
		t.close()
		return nil, err
	}
	return t, nil
}

// names lists the requests that have a file with that suffix.
func (a Asker) names(suffix string) []string {
	entries, _ := os.ReadDir(a.base("")) // With no folder there are none.
	var names []string
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), suffix); ok {
			names = append(names, name)
		}
	}
	return names
}

// peek reads a request that can still be answered, without taking it.
func (a Asker) peek(name string) (r record, live bool) {
	err := state.Read(a.base(name)+recordSuffix, ledgerVersion, &r)
	return r, err == nil && r.left(a.Now()) > 0
}

// unanswered reports whether no answer to a request has reached this machine.
func (a Asker) unanswered(r record) bool {
	return r.Decision == nil && !exists(a.base(r.ID)+answerSuffix)
}

// turn lets one process at a time look for a request or tidy one, so that a request
// found locked is one that somebody waits on. Without it, at worst a card is sent twice.
func (a Asker) turn() (done func()) {
	ctx, cancel := context.WithTimeout(context.Background(), turnLimit)
	defer cancel()
	if unlock, err := state.Lock(ctx, a.Approver.Path("ledger.lock")); err == nil {
		return unlock
	}
	return func() {}
}

// take locks a live request that nobody waits on, or returns nil. It clears out
// one that is damaged or has expired. The caller has the turn.
func (a Asker) take(name string) *ticket {
	t, _ := a.lock(name)
	if t == nil {
		return nil
	}
	switch err := state.Read(t.base+recordSuffix, ledgerVersion, &t.record); {
	case errors.Is(err, state.ErrDamaged):
		_ = t.spend() // If it stays, it is passed over again.
	case err == nil && t.left(a.Now()) <= 0:
		_ = a.withdraw(t, message.WhyExpired)
	case err == nil:
		return t
	}
	t.close()
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// adopt takes a request of this key that belongs to the conversation, or returns
// nil. On the way it clears out requests that have expired.
func (a Asker) adopt(key, conversation string) *ticket {
	defer a.turn()()
	for _, name := range a.names(recordSuffix) {
		wanted := strings.HasPrefix(name, key+".")
		if !wanted && state.Within(a.base(name)+recordSuffix, a.Now(), message.RequestLife) {
			continue
		}
		t := a.take(name)
		if t == nil {
			continue
		}
		if wanted && t.belongsTo(conversation) {
			return t
		}
		t.close()
	}
	return nil
}

// Holds reports whether a request is on record whose key is what key returns.
// With none on record, key is not called.
func (a Asker) Holds(key func() string) bool {
	return slices.ContainsFunc(a.names(recordSuffix), func(name string) bool { return hasKey(name, key()) })
}

// namesOf lists the requests of a key, kept approvals among them.
func (a Asker) namesOf(key string) []string {
	return slices.DeleteFunc(a.names(recordSuffix), func(name string) bool { return !hasKey(name, key) })
}

func hasKey(name, key string) bool {
	return strings.HasPrefix(strings.TrimPrefix(name, keptKey("")), key+".")
}

// Open counts the requests that can still be answered, or whose answer is unspent.
func (a Asker) Open() int {
	return len(slices.DeleteFunc(a.names(recordSuffix), func(name string) bool {
		_, live := a.peek(name)
		return !live
	}))
}
