// Package pairtest pairs an agent's home with a phone through the real relay,
// all inside a test's process.
package pairtest

import (
	"context"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/localstack/kit/phone"
	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
	"github.com/agentconstitution/agent-constitution/shared/relay"
)

const key = "a-relay-key-for-tests-0123456789abcdef"

// Pair is both ends of a fresh pairing.
type Pair struct {
	Home  state.Home
	Agent *state.Pairing
	Phone *harness.Phone
	// Tamper, while it holds a function, lets that stand in for the relay.
	Tamper atomic.Pointer[func(w http.ResponseWriter, r *http.Request, honest http.Handler)]

	skew atomic.Int64
}

// New returns a pairing that has no policy yet.
func New(t testing.TB) *Pair {
	t.Helper()
	honest, err := relay.Open(relay.Options{Dir: t.TempDir(), Key: key, PushRate: 100_000})
	harness.Must(t, err)
	p := &Pair{Home: state.Home(t.TempDir())}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if tamper := p.Tamper.Load(); tamper != nil {
			(*tamper)(w, r, honest)
		} else {
			honest.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	t.Cleanup(func() { _ = honest.Close() })

	ctx, joined := harness.Context(t), make(chan error, 1)
	save := func(creds channel.Credentials) (_ *state.Pairing, err error) {
		p.Agent, err = p.Home.SavePairing(creds, time.Now())
		return p.Agent, err
	}
	owner, err := phone.Pair(ctx, t.TempDir(), server.URL, key, func(code string) {
		go func() { joined <- claim(ctx, server.URL, code, save) }()
	})
	harness.Must(t, err)
	harness.Must(t, <-joined)
	p.Phone = harness.Hold(t, owner)
	return p
}

// Invite returns a further phone that has paired with the agent, and is not admitted.
func (p *Pair) Invite(t testing.TB) *harness.Phone {
	t.Helper()
	ctx, joined := harness.Context(t), make(chan error, 1)
	save := func(creds channel.Credentials) (*state.Pairing, error) {
		return p.Agent.AddGuest(ctx, creds, func(*state.Pairing) bool { return true })
	}
	guest := p.Phone.InviteWith(key, func(code string) {
		go func() { joined <- claim(ctx, p.Agent.Relay().URL(), code, save) }()
	})
	harness.Must(t, <-joined)
	return guest
}

// claim is the agent's half of a handshake.
func claim(ctx context.Context, address, text string, save func(channel.Credentials) (*state.Pairing, error)) error {
	relay, _ := channel.NewRelay(address)
	code, _ := channel.ParseCode(text)
	pending, err := relay.Claim(ctx, code)
	if err != nil {
		return err
	}
	creds, err := pending.Wait(ctx)
	if err != nil {
		return err
	}
	pairing, err := save(creds)
	if err == nil {
		_, err = pairing.Send(ctx, channel.Address{}, message.Hello{})
	}
	return err
}

// Now is the agent's clock.
func (p *Pair) Now() time.Time { return time.Now().Add(time.Duration(p.skew.Load())) }

// Advance moves the agent's clock, and nobody else's.
func (p *Pair) Advance(d time.Duration) { p.skew.Add(int64(d)) }
