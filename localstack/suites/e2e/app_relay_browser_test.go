//go:build browser

package e2e

import (
	"crypto/ecdh"
	"crypto/rand"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/agentconstitution/agent-constitution/app"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/shared/message"
	"github.com/agentconstitution/agent-constitution/shared/relay"
)

// watchedRelay is a relay in this process, under a base path. It counts what
// the app does, and its notifications end here instead of at a push service.
type watchedRelay struct {
	*harness.Relay
	current           atomic.Pointer[relay.Relay]
	openPulls, pushes atomic.Int64
	// loseReplies takes the app's pushes and never says so. shutOutApp takes no call of the app's.
	loseReplies, shutOutApp atomic.Bool
	// away takes no call of anyone's.
	away atomic.Bool
	// pushKey, if set, is announced in place of the relay's own.
	pushKey atomic.Pointer[string]
}

func startWatchedRelay(t *testing.T) *watchedRelay {
	t.Helper()
	w := &watchedRelay{}
	w.Relay = &harness.Relay{}
	w.replace(t)
	server := httptest.NewServer(http.StripPrefix("/prod", http.HandlerFunc(func(out http.ResponseWriter, in *http.Request) {
		if strings.HasSuffix(in.URL.Path, "/pull") && in.URL.Query().Get("role") == "app" {
			w.openPulls.Add(1)
			defer w.openPulls.Add(-1)
		}
		if w.loseReplies.Load() && strings.HasSuffix(in.URL.Path, "/push") && in.URL.Query().Get("role") == "app" {
			w.current.Load().ServeHTTP(httptest.NewRecorder(), in)
			panic(http.ErrAbortHandler)
		}
		if w.away.Load() || w.shutOutApp.Load() && in.URL.Query().Get("role") == "app" {
			panic(http.ErrAbortHandler)
		}
		if key := w.pushKey.Load(); key != nil && in.URL.Path == "/health" {
			_, _ = fmt.Fprintf(out, `{"protocol": 1, "vapidPublicKey": %q}`, *key)
			return
		}
		w.current.Load().ServeHTTP(out, in)
	})))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	w.URL = onLocalhost(server) + "/prod"
	return w
}

// replace puts an empty relay, with keys of its own, at the same address.
func (w *watchedRelay) replace(t *testing.T) {
	t.Helper()
	r, err := relay.Open(relay.Options{Dir: t.TempDir(), App: app.Bundle(), PushTransport: w})
	harness.Must(t, err)
	t.Cleanup(func() { harness.Must(t, r.Close()) })
	w.current.Store(r)
	w.Key = r.Key()
}

func (w *watchedRelay) RoundTrip(*http.Request) (*http.Response, error) {
	w.pushes.Add(1)
	return &http.Response{StatusCode: http.StatusCreated, Body: http.NoBody}, nil
}

// subscription returns one that the relay accepts. Only RoundTrip ever sees its endpoint.
func (w *watchedRelay) subscription(t *testing.T) string {
	t.Helper()
	key, err := ecdh.P256().GenerateKey(rand.Reader)
	harness.Must(t, err)
	return fmt.Sprintf(`{"endpoint": "https://web.push.apple.com/test", "keys": {"p256dh": "%s", "auth": "%s"}}`,
		message.Bytes(key.PublicKey().Bytes()), message.Bytes(rand.Text()[:16]))
}

func onLocalhost(server *httptest.Server) string {
	return strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
}
