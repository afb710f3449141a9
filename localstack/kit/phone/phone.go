// Package phone is a scriptable phone for tests, on the same channel package as
// the agent. All its state is in one folder, which several processes may share,
// and it survives being killed at any point. It is not released, and makes no
// promise of stability.
package phone

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// Phone is paired with one agent.
type Phone struct {
	*channel.Channel
	Dir         string
	Credentials channel.Credentials
}

// Pair opens a pairing, passes its code to show, and returns once an agent has said hello.
func Pair(ctx context.Context, dir, relayURL, relayKey string, show func(code string)) (*Phone, error) {
	relay, err := channel.NewRelay(relayURL)
	if err != nil {
		return nil, err
	}
	pairing, err := relay.Offer(ctx, relayKey)
	if err != nil {
		return nil, err
	}
	show(pairing.Code.String())
	return finish(ctx, dir, pairing)
}

func finish(ctx context.Context, dir string, pairing *channel.Pairing) (*Phone, error) {
	creds, err := pairing.Wait(ctx)
	if err != nil {
		return nil, err
	}
	if err := write(filepath.Join(dir, "credentials.json"), creds); err != nil {
		return nil, err
	}
	p, err := Open(dir)
	if err != nil {
		return nil, err
	}
	_, err = p.Next(ctx, new(message.Hello))
	return p, err
}

// Open returns the phone that was paired in dir.
func Open(dir string) (*Phone, error) {
	p := &Phone{Dir: dir}
	if err := read(filepath.Join(dir, "credentials.json"), &p.Credentials); err != nil {
		return nil, fmt.Errorf("no pairing in %s; run testphone pair first: %w", dir, err)
	}
	var err error
	p.Channel, err = channel.New(p.Credentials)
	return p, err
}

// Policy returns the last policy that was sent, which at first is empty.
func (p *Phone) Policy() (policy message.Policy, err error) {
	if err := read(p.path("policy.json"), &policy); !errors.Is(err, fs.ErrNotExist) {
		return policy, err
	}
	return message.Policy{Rules: []message.Rule{}}, nil
}

// EditPolicy sends the next version of the policy, as edit leaves it.
func (p *Phone) EditPolicy(ctx context.Context, edit func(*message.Policy)) (message.Policy, error) {
	unlock, err := p.lock()
	if err != nil {
		return message.Policy{}, err
	}
	defer unlock()
	policy, err := p.Policy()
	if err != nil {
		return policy, err
	}
	edit(&policy)
	policy.Version++
	if err := write(p.path("policy.json"), policy); err != nil {
		return policy, err
	}
	return policy, p.SendPolicy(ctx, policy)
}

// SendPolicy signs and sends a policy as it is, whatever its version.
func (p *Phone) SendPolicy(ctx context.Context, policy message.Policy) error {
	to := channel.Address{Thread: message.PolicyThread, ID: fmt.Sprint("policy.", policy.Version), TTL: channel.MaxTTL}
	_, err := p.Send(ctx, to, policy)
	return err
}

// path returns a place for this pairing's state.
func (p *Phone) path(elem ...string) string {
	return filepath.Join(append([]string{p.Dir, p.ID()}, elem...)...)
}

func (p *Phone) lock() (unlock func(), err error) {
	l := flock.New(filepath.Join(p.Dir, "lock"))
	return func() { _ = l.Close() }, l.Lock()
}

func read(path string, v any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, v)
}

func write(path string, v any) error {
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(path, data, 0o600, renameio.WithTempDir(filepath.Dir(path)))
}
