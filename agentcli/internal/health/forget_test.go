package health

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/health/export"
	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

func (l *link) tell(m message.Message) {
	l.t.Helper()
	_, err := l.phone.Send(l.t.Context(), channel.Address{Thread: Thread}, m)
	must(l.t, err)
}

func wantNowhere(t *testing.T, s *Store, texts ...string) {
	t.Helper()
	for path, file := range tree(t, s) {
		_, content, _ := strings.Cut(file, "\n") // The first line has the file's time.
		for _, text := range texts {
			if strings.Contains(content, text) {
				t.Errorf("%s still holds %q", path, text)
			}
		}
	}
}

func TestThePhoneIsToldWhatIsHeldWhereverItCameFrom(t *testing.T) {
	l := newLink(t)
	importText(t, l.Store, metric("weight_body_mass", "kg", on("01", 70)))
	l.send(inParts(t, "t1", "", stepsJSON(on("02", 900), on("03", 800)))...)
	l.wantAcks(1)
	want := message.HealthSpan{Days: 2, First: "2024-03-02", Last: "2024-03-03"}
	if h := l.holdings; h.Days != 3 || h.Metrics["steps"] != want || h.Metrics["weight_kg"].Days != 1 {
		t.Errorf("got %+v", h)
	}
	told := l.holdings.Revision
	if l.wantAcks(0); l.holdings.Revision != told {
		t.Error("the phone was told again, though nothing changed")
	}
	must(t, os.Remove(l.snapshotPath("2024-03-01")))
	if l.wantAcks(0); l.holdings.Days != 2 || l.holdings.Revision <= told {
		t.Errorf("after a file was deleted, got %+v", l.holdings)
	}
	told = l.holdings.Revision
	l.Now = func() time.Time { return time.UnixMilli(told).Add(channel.MaxTTL - time.Hour) }
	if l.wantAcks(0); l.holdings.Revision == told {
		t.Error("the message was left to expire")
	}
}

func TestWithdrawnMetricsLeaveEveryFile(t *testing.T) {
	l := newLink(t)
	importText(t, l.Store, appleFixture(t))
	l.tell(message.HealthForget{Transfer: "f1", Sequence: 5, Metrics: []string{"weight_kg", "sleep_hours", "active_kcal"}})
	if ack := l.wantAcks(1)[0]; ack.Transfer != "f1" || ack.Error != "" {
		t.Errorf("got %+v", ack)
	}
	wantNowhere(t, l.Store, "74.84", "Weight", "8.25", "sleep_deep", "Deep sleep", `"active_kcal": 245`, "| 245 |")
	wantDashboard(t, l.Store, "5321", "| Running | 38 |  |")
	if _, held := l.holdings.Metrics["weight_kg"]; held || l.holdings.Metrics["steps"].Days != 3 {
		t.Errorf("the phone was told %+v", l.holdings)
	}

	put(t, l.historyDir(), "2024-02-01.json", `{"steps": 5321, damaged`)
	l.tell(message.HealthForget{Transfer: "f2", Sequence: 6})
	l.wantAcks(1)
	wantNowhere(t, l.Store, "5321", "Running")
	if _, err := os.Stat(l.DashboardPath()); err == nil || l.holdings.Days != 0 {
		t.Errorf("the dashboard stayed, or the phone was told %+v", l.holdings)
	}
}

func TestOnlyALaterShareBringsAMetricBack(t *testing.T) {
	l, dir := newLink(t), t.TempDir()
	must(t, l.Watch(t.Context(), dir))
	l.tell(message.HealthForget{Transfer: "f", Sequence: 5, Metrics: []string{"weight_kg"}})
	l.wantAcks(1)
	day := export.Snapshot{Date: "2024-03-02", Steps: new(9.0), WeightKg: new(70.0)}
	l.send(finished("earlier", 4, day))
	put(t, dir, "day.json", metric("weight_body_mass", "kg", on("02", 71)))
	l.wantAcks(1)
	wantDay(t, l.Store, "02", "steps:9")

	l.send(finished("later", 6, day))
	l.wantAcks(1)
	wantDay(t, l.Store, "02", "steps:9,weight_kg:70")
	must(t, l.Watch(t.Context(), dir))
	l.wantAcks(0)
	wantDay(t, l.Store, "02", "steps:9,weight_kg:71")
}

func TestForgetCoversWhatWasStillOnItsWay(t *testing.T) {
	l := newLink(t)
	l.send(inParts(t, "whole", "", stepsJSON(on("02", 4321)))...)
	half := inParts(t, "half", "", stepsJSON(on("03", 8765)))
	l.send(half[0])
	if days, err := l.Forget(t.Context(), l.agent, nil); days != 1 || err != nil {
		t.Fatalf("forgot %d days (%v)", days, err)
	}
	l.send(half...)
	l.wantAcks(2)
	wantNowhere(t, l.Store, "4321", "8765", `"data"`)
}

func TestForgetWorksWithoutThePhoneAndTellsItLater(t *testing.T) {
	l := newLink(t)
	importText(t, l.Store, stepsJSON(on("02", 4321)))
	l.wantAcks(0)
	_, err := l.Forget(t.Context(), l.agent, []string{"stairs"})
	wantError(t, err, "flights_climbed")
	l.refusePushes.Store(true)
	if days, err := l.Forget(t.Context(), l.agent, []string{"steps"}); days != 1 || !errors.Is(err, ErrUntold) {
		t.Fatalf("forgot %d days (%v)", days, err)
	}
	wantNowhere(t, l.Store, "4321")
	l.refusePushes.Store(false)
	if l.wantAcks(0); l.holdings.Days != 0 {
		t.Errorf("the phone was told %+v", l.holdings)
	}
}

func TestARecalledTransferIsNeverStored(t *testing.T) {
	l := newLink(t)
	parts := inParts(t, "t1", "", stepsJSON(on("02", 900)))
	l.send(parts[0])
	l.wantAcks(0)
	l.send(parts[1:]...)
	l.tell(message.HealthRecall{Transfer: "t1"})
	if ack := l.wantAcks(1)[0]; ack.Error == "" || l.holdings.Days != 0 {
		t.Errorf("got %+v and %+v", ack, l.holdings)
	}
	wantNowhere(t, l.Store, `"data"`)

	l.send(inParts(t, "t2", "", stepsJSON(on("02", 900)))...)
	l.wantAcks(1)
	l.tell(message.HealthRecall{Transfer: "t2"})
	if ack := l.wantAcks(1)[0]; ack.Error != "" || ack.Days != 1 {
		t.Errorf("a recall that came too late was answered with %+v", ack)
	}
}

func TestALedgerOfVersion1Opens(t *testing.T) {
	l, err := (&Store{Workspace: "testdata/ledger-v1"}).loadLedger()
	must(t, err)
	want := []string{"weight_kg"}
	if !slices.Equal(l.Unwatched, want) || !slices.Equal(l.withdrawnSince("c1", 1), want) || len(l.withdrawnSince("c2", 1)) > 0 {
		t.Errorf("got %+v", l)
	}
}
