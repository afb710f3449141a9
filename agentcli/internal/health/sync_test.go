package health

import (
	"bytes"
	"compress/gzip"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/health/export"
	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
	"github.com/agentconstitution/agent-constitution/shared/relay"
)

// A link is a store whose agent is paired with a phone, over a real relay.
type link struct {
	*Store
	t            *testing.T
	agent, phone *channel.Channel
	requests     atomic.Int32
	refusePushes atomic.Bool
	// holdings is the last that the phone was told.
	holdings message.HealthHoldings
}

func newLink(t *testing.T) *link {
	t.Helper()
	l := &link{Store: newStore(t), t: t}
	r, err := relay.Open(relay.Options{Dir: t.TempDir(), Key: "a-key-that-only-this-test-knows"})
	must(t, err)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		l.requests.Add(1)
		if l.refusePushes.Load() && strings.HasSuffix(request.URL.Path, "/push") {
			http.Error(w, "", http.StatusForbidden)
			return
		}
		if strings.Contains(request.URL.RawQuery, "id=health.") && request.URL.Query().Get("notify") != "0" {
			t.Error("a confirmation notified the phone")
		}
		r.ServeHTTP(w, request)
	}))
	t.Cleanup(func() { _ = r.Close(); server.Close() })
	client, err := channel.NewRelay(server.URL)
	must(t, err)
	offer, err := client.Offer(t.Context(), r.Key())
	must(t, err)
	claim, err := client.Claim(t.Context(), offer.Code)
	must(t, err)
	finish := func(p *channel.Pairing) *channel.Channel {
		creds, err := p.Wait(t.Context())
		must(t, err)
		ch, err := channel.New(creds)
		must(t, err)
		return ch
	}
	l.phone, l.agent = finish(offer), finish(claim)
	return l
}

func (l *link) send(messages ...message.HealthSync) {
	l.t.Helper()
	for _, m := range messages {
		_, err := l.phone.Send(l.t.Context(), channel.Address{Thread: Thread}, m)
		must(l.t, err)
	}
}

// sync runs a Sync, and returns the confirmations that the phone then has.
func (l *link) sync() ([]message.HealthAck, error) {
	l.t.Helper()
	_, syncErr := l.Sync(l.t.Context(), l.agent)
	received, err := l.phone.Pull(l.t.Context(), channel.DefaultThread)
	must(l.t, err)
	var acks []message.HealthAck
	for _, m := range received {
		var ack message.HealthAck
		if m.Decode(&ack) == nil {
			acks = append(acks, ack)
			continue
		}
		l.holdings = message.HealthHoldings{}
		must(l.t, m.Decode(&l.holdings))
	}
	must(l.t, l.phone.Ack(l.t.Context(), received...))
	return acks, syncErr
}

func (l *link) wantAcks(n int) []message.HealthAck {
	l.t.Helper()
	acks, err := l.sync()
	if err != nil || len(acks) != n {
		l.t.Fatalf("got %+v and error %v, want %d confirmations", acks, err, n)
	}
	return acks
}

func inParts(t testing.TB, transfer, from, document string) (parts []message.HealthSync) {
	t.Helper()
	var buf bytes.Buffer
	w := gzip.NewWriter(&buf)
	_, err := w.Write([]byte(document))
	must(t, err)
	must(t, w.Close())
	for i, data := range slices.Collect(slices.Chunk(buf.Bytes(), (buf.Len()+2)/3)) {
		parts = append(parts, message.HealthSync{Transfer: transfer, Part: i, Parts: 3, From: from, Data: data})
	}
	return parts
}

func finished(transfer string, sequence int64, days ...export.Snapshot) message.HealthSync {
	return message.HealthSync{Transfer: transfer, Sequence: sequence, Snapshots: days}
}

func TestAQuietBeatIsOneRequestAndWritesNothing(t *testing.T) {
	l := newLink(t)
	l.requests.Store(0)
	must(t, Beat(t.Context(), l.Workspace, l.agent))
	if entries, _ := os.ReadDir(l.Workspace); l.requests.Load() != 1 || len(entries) > 0 {
		t.Errorf("%d requests, files %v", l.requests.Load(), entries)
	}
}

func TestPartsComeInAnyOrderAndAreConfirmedWhenWhole(t *testing.T) {
	l := newLink(t)
	parts := inParts(t, "t1", "2024-03-02", appleFixture(t))
	l.send(parts[2], parts[0], parts[2])
	l.wantAcks(0)
	l.send(parts[1])
	if ack := l.wantAcks(1)[0]; ack.Transfer != "t1" || ack.Days != 2 || ack.First != "2024-03-02" || ack.Metrics["weight_kg"] != 1 {
		t.Errorf("got %+v", ack)
	}
	wantDashboard(t, l.Store, "| 2024-03-02 | 5321 |", "| 8.25 |")
	l.wantAcks(0)
}

func TestARepeatIsConfirmedAgainAndChangesNothing(t *testing.T) {
	l := newLink(t)
	parts := inParts(t, "t1", "", stepsJSON(on("02", 900)))
	l.send(parts...)
	l.wantAcks(1)
	importText(t, l.Store, stepsJSON(on("01", 1), on("02", 5), on("03", 1)))
	l.send(parts...)
	l.wantAcks(1)
	wantDay(t, l.Store, "02", "steps:5")
}

func TestAConfirmationThatFailsIsSentLater(t *testing.T) {
	l := newLink(t)
	l.send(inParts(t, "t1", "", stepsJSON(on("02", 900)))...)
	l.refusePushes.Store(true)
	_, err := l.sync()
	wantError(t, err, "confirming")
	l.refusePushes.Store(false)
	l.wantAcks(1)
}

func TestADelayedTransferDoesNotUndoALaterOne(t *testing.T) {
	l := newLink(t)
	l.send(finished("later", 2, export.Snapshot{Date: "2024-03-02", Steps: new(9000.4), WeightKg: new(70.0), HRVMs: new(0.0)}))
	if ack := l.wantAcks(1)[0]; len(ack.Warnings) != 1 {
		t.Errorf("a variability of 0 was not reported: %+v", ack)
	}
	l.send(finished("earlier", 1, export.Snapshot{Date: "2024-03-02", Steps: new(10.0), WeightKg: new(71.0), SleepHours: new(7.0)}))
	l.wantAcks(1)
	wantDay(t, l.Store, "02", "steps:9000,sleep_hours:7,weight_kg:70")
}

func TestBadTransfersAreRefusedWithTheCause(t *testing.T) {
	l := newLink(t)
	for want, messages := range map[string][]message.HealthSync{
		"cut short":        inParts(t, "cut", "", appleFixture(t)[:3000]),
		"not gzip":         {{Transfer: "raw", Data: []byte("<HealthData/>")}},
		"not YYYY-MM-DD":   {finished("path", 1, export.Snapshot{Date: "../../AGENTS", Steps: new(1.0)})},
		"upgrade agentcli": {finished("newer", 1, export.Snapshot{Version: 2, Date: "2024-03-02"})},
		"at most 600":      {{Transfer: "long", Parts: maxParts + 1}},
	} {
		l.send(messages...)
		acks, err := l.sync()
		wantError(t, err, want)
		if len(acks) != 1 || !strings.Contains(acks[0].Error, want) {
			t.Errorf("the phone heard %+v, want %q", acks, want)
		}
	}
	l.send(finished("../no/id", 1))
	l.wantAcks(0)
	if dates, _ := l.dates(); len(dates) > 0 {
		t.Errorf("stored %v", dates)
	}
}

func TestATransferWaitsOutAFaultOnThisMachine(t *testing.T) {
	l := newLink(t)
	damaged := put(t, l.historyDir(), "2024-03-02.json", "{")
	l.send(inParts(t, "t1", "", stepsJSON(on("02", 900)))...)
	acks, err := l.sync()
	if wantError(t, err, "is damaged"); len(acks) > 0 {
		t.Errorf("confirmed too soon: %+v", acks)
	}
	must(t, os.Remove(damaged))
	l.wantAcks(1)
	wantDay(t, l.Store, "02", "steps:900")
}

func TestAbandonedPartsAreRemoved(t *testing.T) {
	l := newLink(t)
	l.send(inParts(t, "t1", "", stepsJSON())[0])
	for _, c := range []struct {
		after time.Duration
		want  int
	}{{0, 1}, {abandonedAfter + time.Hour, 0}} {
		l.Now = func() time.Time { return time.Now().Add(c.after) }
		l.wantAcks(0)
		if entries, _ := os.ReadDir(l.inboxDir()); len(entries) != c.want {
			t.Errorf("after %v there are %d transfers", c.after, len(entries))
		}
	}
}

func FuzzHealthSync(f *testing.F) {
	f.Add([]byte(`{"type":"health_sync","transfer":"a","snapshots":[{"date":"2024-03-02","steps":1,"workouts":[{"type":"x"}]}]}`))
	f.Add([]byte(`{"type":"health_sync","transfer":"a","part":0,"parts":1,"from":"2024-03-02","data":"H4sI"}`))
	f.Add([]byte(`{"type":"health_forget","transfer":"a","sequence":2,"metrics":["steps"]}`))
	f.Add([]byte(`{"type":"health_recall","transfer":"a"}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		s := newStore(t)
		must(t, s.storePart("c", data))
		_, _ = s.applyTransfers(t.Context(), "c", &syncState{})
		_, err := s.History(lookBackDays)
		must(t, err)
	})
}
