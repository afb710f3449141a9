// Package policy keeps the newest policy that the phone signed. It checks the
// signature on every read, and never goes back to an older version.
package policy

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

const (
	formatVersion = 1
	// fetchLimit bounds a refresh that a tool call waits for.
	fetchLimit = 3 * time.Second
	// lockLimit bounds a tool call's wait to store a policy, which applies whether or not it is stored.
	lockLimit  = time.Second
	staleAfter = time.Minute
)

var (
	// ErrNone means that no policy has arrived yet.
	ErrNone = errors.New("no rules have arrived from the phone yet; open the app, then run agentcli heartbeat")
	// ErrMalformed means that the phone signed a policy which this version cannot read whole.
	ErrMalformed = errors.New("the owner's rules are not in a form that this agentcli can read")
)

// An Error says why a policy that has arrived cannot be used, and what to do.
type Error struct {
	Err error
	Fix string
}

func (e *Error) Error() string { return e.Err.Error() + "; " + e.Fix }
func (e *Error) Unwrap() error { return e.Err }

// Store is one pairing's policy.
type Store struct {
	Pairing *state.Pairing
	// Each new policy is exported to Workspace, if set, and to those that setup recorded in Home.
	Home      state.Home
	Workspace string
	// Recorded says that Workspace was not named, but is the one that setup had recorded.
	Recorded bool
	Now      func() time.Time
}

// Load returns the held policy, and uses no network. It fails with ErrNone or an
// *Error. With ErrMalformed it also returns the part that could be read.
func (s Store) Load() (*message.Policy, error) {
	var signed channel.Signed
	err := state.Read(s.path(), formatVersion, &signed)
	if errors.Is(err, fs.ErrNotExist) {
		if _, never := os.Stat(s.floorPath()); errors.Is(never, fs.ErrNotExist) {
			return nil, ErrNone
		}
	}
	if err == nil {
		err = s.Pairing.Verify(signed)
	}
	if err == nil {
		var p *message.Policy
		if p, err = decode(signed.Data); p != nil {
			return p, err
		}
	}
	return nil, &Error{
		Err: fmt.Errorf("the stored rules cannot be trusted (%w)", err),
		Fix: "run agentcli heartbeat and open the app, which sends them again",
	}
}

// decode returns nil for a message that is no policy.
func decode(data []byte) (*message.Policy, error) {
	// One pass reads the type too, since every tool call comes here.
	var p struct {
		Type string `json:"type"`
		message.Policy
	}
	err := json.Unmarshal(data, &p) // A field of the wrong type is skipped, and the rest are read.
	if p.Type != p.MessageType() {
		return nil, errors.New("the message is not a policy")
	}
	if err != nil {
		const fix = "update the app and agentcli, and save the rules again"
		return &p.Policy, &Error{fmt.Errorf("%w (%w)", ErrMalformed, err), fix}
	}
	return &p.Policy, nil
}

// Refresh fetches and keeps any newer policy. When there is none it is one request.
func (s Store) Refresh(ctx context.Context) error {
	_, err := s.fetch(ctx, state.LockPatience)
	return err
}

// Current is Load after a brief Refresh. Offline, the held policy stands. One
// that was fetched is returned even if it could not be stored.
func (s Store) Current(ctx context.Context) (*message.Policy, error) {
	ctx, cancel := context.WithTimeout(ctx, fetchLimit)
	defer cancel()
	if unstored, _ := s.fetch(ctx, lockLimit); unstored != nil {
		return decode(unstored.Data)
	}
	return s.Load()
}

// fetch returns the newest policy if it could not be stored. That one stays on
// the relay, so that each later call can fetch it again.
func (s Store) fetch(ctx context.Context, patience time.Duration) (unstored *channel.Signed, err error) {
	var exportErr error
	for {
		received, err := s.Pairing.Pull(ctx, message.PolicyThread)
		if err != nil {
			return nil, err
		}
		if len(received) == 0 {
			return nil, cmp.Or(s.MarkChecked(), exportErr)
		}
		if signed, _ := s.newest(received); signed != nil {
			if exportErr, err = s.keep(ctx, received, patience); err != nil {
				_ = os.Remove(s.checkedPath()) // Where that fails too, Stale sees why.
				return signed, err
			}
		}
		if err := s.Pairing.Ack(ctx, received...); err != nil {
			return nil, err
		}
	}
}

// newest returns the highest policy among received that is newer than any held before, or nil.
func (s Store) newest(received []channel.Received) (signed *channel.Signed, version int64) {
	// The floor is kept apart, so that losing the policy does not reopen older ones.
	_ = state.Read(s.floorPath(), formatVersion, &version)
	if held, _ := s.Load(); held != nil {
		version = max(version, held.Version+1)
	}
	for _, r := range received {
		if p, _ := decode(r.Data); p != nil && p.Version >= version {
			signed, version = &r.Signed, p.Version
		}
	}
	return signed, version
}

func (s Store) keep(ctx context.Context, received []channel.Received, patience time.Duration) (exportErr, err error) {
	unlock, err := s.Pairing.LockRules(ctx, patience)
	if err != nil {
		return nil, err
	}
	defer unlock()
	signed, version := s.newest(received) // Another process may have stored one meanwhile.
	if signed == nil {
		return nil, nil
	}
	if err := state.Write(s.path(), formatVersion, signed); err != nil {
		return nil, err
	}
	if err := state.Write(s.floorPath(), formatVersion, version); err != nil {
		return nil, err
	}
	p, _ := decode(signed.Data)
	return s.Export(p), nil
}

// Stale reports whether a new policy has not been looked for in the last minute,
// or could not be stored if there were one.
func (s Store) Stale() bool {
	const writable = 2
	return !state.Within(s.checkedPath(), s.Now(), staleAfter) || syscall.Access(s.Pairing.Path(), writable) != nil
}

// MarkChecked makes Stale false for a minute.
func (s Store) MarkChecked() error { return state.Touch(s.checkedPath(), s.Now()) }

func (s Store) path() string        { return s.Pairing.Path("policy.json") }
func (s Store) floorPath() string   { return s.Pairing.Path("policy-floor.json") }
func (s Store) checkedPath() string { return s.Pairing.Path("policy.checked") }
