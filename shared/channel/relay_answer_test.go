package channel

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

func everyRoute() map[string]func(context.Context, *Channel) error {
	second := func(_ any, err error) error { return err }
	return map[string]func(context.Context, *Channel) error{
		"health": func(ctx context.Context, c *Channel) error { return second(c.Relay().Version(ctx)) },
		"pair":   func(ctx context.Context, c *Channel) error { return second(c.Relay().Offer(ctx, "key")) },
		"claim":  func(ctx context.Context, c *Channel) error { return second(c.Relay().Claim(ctx, Code{slot: "AAAA"})) },
		"push":   func(ctx context.Context, c *Channel) error { return second(c.SendBytes(ctx, Address{}, []byte("{}"))) },
		"pull":   func(ctx context.Context, c *Channel) error { return second(c.Pull(ctx, DefaultThread)) },
		"ack":    func(ctx context.Context, c *Channel) error { return c.Ack(ctx, Received{receipt: "r"}) },
		"device": func(ctx context.Context, c *Channel) error { return second(c.HasDevice(ctx)) },
		"revoke": func(ctx context.Context, c *Channel) error { return c.Revoke(ctx) },
	}
}

func channelTo(t *testing.T, handler http.HandlerFunc) *Channel {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return must(New(Credentials{RelayURL: server.URL, ChannelID: "c", Token: "t", MasterKey: make([]byte, keySize), PhoneKey: []byte{4}}))
}

func TestAPortalsAnswerIsNoSuccessOnAnyRoute(t *testing.T) {
	bodies := []string{
		`{}`, `null`, ``, `[{}]`, `<html>Sign in</html>`,
		`{"captive": true}`, `{"status": "ok"}`, `{"id": "session-7", "notified": true, "token": "t"}`,
	}
	for route, use := range everyRoute() {
		for _, body := range bodies {
			ctx, cancel := context.WithCancel(t.Context())
			var requests atomic.Int32
			portal := channelTo(t, func(w http.ResponseWriter, _ *http.Request) {
				if requests.Add(1) > 2 {
					cancel()
				}
				_, _ = io.WriteString(w, body)
			})
			t.Run(route+" "+body, func(t *testing.T) {
				t.Parallel()
				err := use(ctx, portal)
				if !errors.Is(err, ErrUnreachable) || !strings.Contains(err.Error(), "not as a relay would") {
					t.Fatalf("got %v", err)
				}
			})
		}
	}
}

func TestTheFirstReleasesEmptyAnswersAreSuccesses(t *testing.T) {
	first := channelTo(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/health" {
			_, _ = io.WriteString(w, `{"status": "ok", "version": "1", "protocol": 1, "maxWait": 30}`)
			return
		}
		_, _ = io.WriteString(w, "{}\n")
	})
	for _, route := range []string{"ack", "revoke"} {
		if err := everyRoute()[route](t.Context(), first); err != nil {
			t.Errorf("%s: %v", route, err)
		}
	}
}

func TestTheDailyLimitIsNotWaitedOutAndAnAlertSaysThatItIsOne(t *testing.T) {
	spent := channelTo(t, func(w http.ResponseWriter, r *http.Request) {
		if query := r.URL.Query(); query.Get("alert") == "1" {
			_, _ = io.WriteString(w, `{"id": "`+query.Get("id")+`"}`)
			return
		}
		w.Header().Set("Retry-After", "3600")
		http.Error(w, `{"error": "daily_limit", "message": "Tomorrow."}`, http.StatusTooManyRequests)
	})
	if _, err := spent.SendBytes(t.Context(), Address{}, []byte("{}")); !hasCode(err, "daily_limit") {
		t.Error(err)
	}
	if _, err := spent.SendBytes(t.Context(), Address{Alert: true}, []byte("{}")); err != nil {
		t.Error(err)
	}
}
