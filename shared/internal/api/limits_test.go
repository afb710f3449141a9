package api

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/agentconstitution/agent-constitution/shared/internal/api/apitest"
	"github.com/agentconstitution/agent-constitution/shared/internal/store"
	"github.com/agentconstitution/agent-constitution/shared/internal/wire"
)

func object(size int) string { return `{"a":"` + strings.Repeat("x", size-len(`{"a":""}`)) + `"}` }

func TestPastTheDailyBytesOnlySmallMessagesPassUntilMidnight(t *testing.T) {
	onBench(t, func(t *testing.T, b *bench) {
		b.api.cfg.DailyBytes = 3 * wire.MaxMessage
		b.app.Push("", "{}").OK()
		time.Sleep(23 * time.Hour)
		for range 3 {
			b.agent.Push("", object(wire.MaxMessage)).OK()
		}
		header := b.agent.Push("", object(maxSmall+1)).Refused(429, "daily_limit").Header()
		equal(t, header.Get("Retry-After"), "3600")
		b.agent.Push("", object(maxSmall)).OK()
		b.agent.Push("&alert=1", object(maxAlert)).OK()
		b.agent.Push("&alert=1", object(maxAlert+1)).Refused(429, "daily_limit")
		b.app.Push("", object(wire.MaxMessage)).OK()
		equal(t, len(b.app.Items("")), 5)

		time.Sleep(time.Hour)
		b.agent.Push("", object(wire.MaxMessage)).OK()
	})
}

func TestTheDefaultHoldsTheLargestHealthShareThreeTimes(t *testing.T) {
	const parts = 600
	equal(t, DefaultDailyBytes > 3*parts*wire.MaxMessage, true)
}

func TestSmallMessagesAndAlertsHaveLimitsOfTheirOwn(t *testing.T) {
	onBench(t, func(t *testing.T, b *bench) {
		b.api.cfg.DailyBytes = 1
		spent := store.Usage{Small: smallBytes - 2, Alerts: dailyAlerts - 1}
		push := store.Push{Channel: b.agent.Channel, From: wire.Gateway, Token: store.HashOf(b.agent.Token), Usage: spent}
		_, err := b.db.Admit(t.Context(), push, time.Now())
		equal(t, err, nil)
		b.agent.Push("", "{}").OK()
		b.agent.Push("", "{}").Refused(429, "daily_limit")
		b.agent.Push("&alert=1", "{}").OK()
		b.agent.Push("&alert=1", "{}").Refused(429, "daily_limit")
	})
}

func TestAnAlertOrAGoodbyePassesAFloodAndNotifies(t *testing.T) {
	onBench(t, func(t *testing.T, b *bench) {
		b.api.cfg.PushRate = 1
		b.subscribe("")
		notified(b.agent, "")
		for range 2 * dailyAlerts {
			b.agent.Push("", "{}").Refused(429, "rate_limited")
		}
		equal(t, []any{notified(b.agent, "&alert=1"), notified(b.agent, "&id=goodbye"), len(b.phone.sent)}, []any{true, true, 3})
	})
}

// failingPut fails each Put of the id "lost", after during has run.
type failingPut struct {
	store.Store
	during func()
}

func (f *failingPut) Put(ctx context.Context, box store.Mailbox, message store.Message) error {
	if message.ID == "lost" && f.during != nil {
		f.during()
		f.during = nil
		return errors.New("the store failed")
	}
	return f.Store.Put(ctx, box, message)
}

// slowToForget lets before run ahead of each ForgetNotice.
type slowToForget struct {
	store.Store
	before func()
}

func (s *slowToForget) ForgetNotice(ctx context.Context, id string) (store.Notice, error) {
	s.before()
	return s.Store.ForgetNotice(ctx, id)
}

func TestAPushThatIsNotStoredCoversNoOther(t *testing.T) {
	t.Run("another comes after it", func(t *testing.T) {
		onBench(t, func(t *testing.T, b *bench) {
			b.subscribe("")
			b.api.cfg.Store = &failingPut{b.db, func() {}}
			b.agent.Push("&id=lost", "{}").Refused(503, "unavailable")
			equal(t, len(b.phone.sent), 0)
			equal(t, []any{notified(b.agent, "&id=other"), notified(b.agent, "&id=lost"), len(b.phone.sent)}, []any{true, true, 1})
		})
	})
	t.Run("another comes while it fails", func(t *testing.T) {
		onBench(t, func(t *testing.T, b *bench) {
			b.subscribe("")
			b.api.cfg.Store = &failingPut{b.db, func() { equal(t, notified(b.agent, "&id=other"), true) }}
			b.agent.Push("&id=lost", "{}").Refused(503, "unavailable")
			equal(t, len(b.phone.sent), 1)
		})
	})
	t.Run("another comes while it is refused", func(t *testing.T) {
		onBench(t, func(t *testing.T, b *bench) {
			b.subscribe("")
			b.api.cfg.DailyBytes = 1
			b.api.cfg.Store = &slowToForget{b.db, func() { equal(t, notified(b.agent, "&id=other"), true) }}
			b.agent.Push("", object(maxSmall+1)).Refused(429, "daily_limit")
			equal(t, len(b.phone.sent), 1)
		})
	})
	t.Run("it is over a limit", func(t *testing.T) {
		onBench(t, func(t *testing.T, b *bench) {
			b.subscribe("")
			b.api.cfg.DailyBytes = 1
			b.agent.Push("", object(maxSmall+1)).Refused(429, "daily_limit")
			equal(t, []any{len(b.phone.sent), notified(b.agent, ""), len(b.phone.sent)}, []any{0, true, 1})
		})
	})
}

// stalled is a client that neither takes its answer nor finishes its body until it leaves.
type stalled struct {
	*httptest.ResponseRecorder
	leave <-chan struct{}
}

func (s stalled) Write(p []byte) (int, error) {
	if s.Code == http.StatusOK {
		<-s.leave
	}
	return len(p), nil
}

func (s stalled) Read([]byte) (int, error) {
	<-s.leave
	return 0, io.ErrUnexpectedEOF
}

// stall starts n requests, and returns how many the relay is left holding.
func stall(b *bench, from apitest.End, method, route string, n int, leave <-chan struct{}) int {
	answered := make(chan struct{}, n)
	for range n {
		client := stalled{httptest.NewRecorder(), leave}
		request := httptest.NewRequest(method, fmt.Sprint("/channel/", from.Channel, route, "role=", from.Role), client)
		request.Header.Set("Authorization", "Bearer "+from.Token)
		go func() {
			b.Handler.ServeHTTP(client, request)
			answered <- struct{}{}
		}()
	}
	synctest.Wait()
	return n - len(answered)
}

func TestClientsThatStallHoldBoundedMemoryAndLoseNothing(t *testing.T) {
	for method, route := range map[string]string{"GET": "/pull?ack=manual&", "POST": "/push?"} {
		onBench(t, func(t *testing.T, b *bench) {
			b.api.cfg.MemoryLimit = 4 * (2*wire.MaxMessage + 1024)
			b.agent.Push("", object(wire.MaxMessage)).OK()
			stalling, leave := context.WithCancel(t.Context())
			defer leave()
			var apps []apitest.End
			for range 5 {
				app, agent := b.Pair()
				agent.Push("", object(wire.MaxMessage)).OK()
				apps = append(apps, app)
			}
			var held []int
			for _, app := range apps {
				held = append(held, stall(b, app, method, route, 20, stalling.Done()))
			}
			equal(t, held, []int{2, 2, 2, 2, 0})
			b.app.Push("", "{}").OK()
			equal(t, len(b.agent.Items("")), 1)

			leave()
			synctest.Wait()
			equal(t, []int{b.api.memory.total, len(b.api.memory.byEnd), len(b.app.Items(""))}, []int{0, 0, 1})
		})
	}
}

func TestAPlainPullThatFindsNoMemoryDeletesNothing(t *testing.T) {
	b := newBench(t)
	b.agent.Push("", object(wire.MaxMessage)).OK()
	b.api.cfg.MemoryLimit = 1
	b.app.Pull("").Refused(503, "unavailable")
	stranger := b.agent
	stranger.Token = "wrong"
	stranger.Push("", object(wire.MaxMessage)).Refused(401, "unauthorized")
	b.api.cfg.MemoryLimit = 0
	equal(t, len(b.app.Items("")), 1)
}
