package policy

import (
	"bytes"
	"crypto/ecdh"
	"crypto/rand"
	"errors"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/pairtest"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

func newStore(t *testing.T) (*pairtest.Pair, Store) {
	p := pairtest.New(t)
	return p, Store{Pairing: p.Agent, Workspace: t.TempDir(), Now: p.Now}
}

// deliver sends these versions, and returns the one held afterwards, or 0.
func deliver(t *testing.T, p *pairtest.Pair, s Store, versions ...int64) int64 {
	t.Helper()
	for _, version := range versions {
		harness.Must(t, p.Phone.SendPolicy(harness.Context(t), message.Policy{Version: version}))
	}
	harness.Must(t, s.Refresh(harness.Context(t)))
	held, err := s.Load()
	if err != nil {
		return 0
	}
	return held.Version
}

func TestThePolicyNeverGoesBack(t *testing.T) {
	p, s := newStore(t)
	if _, err := s.Load(); !errors.Is(err, ErrNone) {
		t.Fatalf("at first: %v", err)
	}
	if got := deliver(t, p, s, 2, 10, 9); got != 10 {
		t.Fatalf("holds %d of 2, 10 and 9", got)
	}
	if got := deliver(t, p, s, 9); got != 10 {
		t.Fatalf("went back to %d", got)
	}
	harness.Must(t, os.Remove(s.path()))
	if got := deliver(t, p, s, 9); got != 0 {
		t.Fatalf("with the policy lost, went back to %d", got)
	}
	if got := deliver(t, p, s, 10); got != 10 {
		t.Fatalf("the resent policy was refused; holds %d", got)
	}
}

func TestAPolicyThatThePhoneDidNotSignIsRefused(t *testing.T) {
	p, s := newStore(t)
	deliver(t, p, s, 1)
	creds := p.Phone.Credentials
	key, _ := ecdh.P256().GenerateKey(rand.Reader)
	creds.SigningKey = key.Bytes()
	forger, err := channel.New(creds)
	harness.Must(t, err)
	_, err = forger.Send(t.Context(), channel.Address{Thread: message.PolicyThread}, message.Policy{Version: 99})
	harness.Must(t, err)
	if got := deliver(t, p, s); got != 1 {
		t.Fatalf("holds %d", got)
	}

	var signed channel.Signed
	harness.Must(t, state.Read(s.path(), formatVersion, &signed))
	signed.Data = bytes.Replace(signed.Data, []byte(":1"), []byte(":2"), 1)
	harness.Must(t, state.Write(s.path(), formatVersion, signed))
	if _, err := s.Load(); !errors.Is(err, channel.ErrSignature) {
		t.Fatalf("an edited file gave %v", err)
	}
}

func TestOfflineTheHeldPolicyStands(t *testing.T) {
	p, s := newStore(t)
	deliver(t, p, s, 3)
	hang := func(_ http.ResponseWriter, r *http.Request, _ http.Handler) { <-r.Context().Done() }
	p.Tamper.Store(&hang)
	if held, err := s.Current(t.Context()); err != nil || held.Version != 3 {
		t.Fatalf("got %v, %v", held, err)
	}
}

func TestAPolicyIsStaleAMinuteAfterItsRefresh(t *testing.T) {
	p, s := newStore(t)
	frozen := time.Now()
	s.Now = func() time.Time { return frozen }
	if deliver(t, p, s); s.Stale() {
		t.Fatal("stale at once")
	}
	if frozen = frozen.Add(staleAfter + time.Second); !s.Stale() {
		t.Fatal("still fresh")
	}
}

func TestTheWorkspaceGetsTheEnabledRules(t *testing.T) {
	p, s := newStore(t)
	p.Phone.SetRules(message.Rule{Title: "Kept", Enabled: true}, message.Rule{Title: "Switched off"})
	deliver(t, p, s)
	data, err := os.ReadFile(ActiveRulesPath(s.Workspace))
	if text := string(data); err != nil || !strings.Contains(text, "Kept") || strings.Contains(text, "Switched off") {
		t.Fatalf("got %s, %v", data, err)
	}
}

// The agent names a request's thread, so the phone may sign other messages for the policy's.
func TestAnotherSignedMessageIsNoPolicy(t *testing.T) {
	p, s := newStore(t)
	phone, err := channel.New(p.Phone.Credentials)
	harness.Must(t, err)
	_, err = phone.Send(t.Context(), channel.Address{Thread: message.PolicyThread}, message.PolicyChanged{Version: 7})
	harness.Must(t, err)
	received, err := p.Agent.Pull(t.Context(), message.PolicyThread)
	harness.Must(t, err)
	harness.Must(t, state.Write(s.path(), formatVersion, received[0].Signed))
	if held, err := s.Load(); err == nil {
		t.Fatalf("holds %+v", held)
	}
}
