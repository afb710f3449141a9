package device

import (
	"context"
	"encoding/json"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

const (
	// retellAfter repeats what has not changed, in case the relay lost it.
	retellAfter = 24 * time.Hour
	// tellLimit leaves the caller time for the rest of its errand.
	tellLimit     = 5 * time.Second
	maxRulesBytes = 150_000
)

// Flush sends what is queued for the guests. What fails stays queued.
func (r Roster) Flush(ctx context.Context) {
	r.toGuests(ctx, func(ctx context.Context, guest *Guest) { _ = guest.Line.Flush(ctx) })
}

func (r Roster) toGuests(ctx context.Context, send func(context.Context, *Guest)) {
	ctx, cancel := context.WithTimeout(ctx, tellLimit)
	defer cancel()
	var all sync.WaitGroup
	for _, guest := range r.Answering() {
		all.Go(func() { send(ctx, guest) })
	}
	all.Wait()
}

// Tell sends the owner a report and each guest its view, where they have changed.
// What fails is tried again the next time. An agent that never had a list sends nothing.
func (r Roster) Tell(ctx context.Context, now time.Time, rules func() []message.Rule) {
	if r.owner == nil || r.policy == nil {
		return
	}
	r.report(ctx, now)
	if len(r.Answering()) == 0 {
		return
	}
	view := message.GuestView{
		PolicyVersion: r.policy.Version, People: r.People(), Until: r.policy.Devices.Until,
		Paused: r.policy.Paused || r.Paused(),
	}
	view.Rules, view.Omitted = fit(rules())
	r.toGuests(ctx, func(ctx context.Context, guest *Guest) {
		own := view
		own.Person, own.Pause = guest.Person, max(guest.pause, guest.Cleared)
		dated := own
		dated.At = now.UnixMilli()
		tell(ctx, guest.Line, now, channel.Address{ID: "view"}, own, dated)
		_ = guest.Line.Flush(ctx)
	})
}

func (r Roster) report(ctx context.Context, now time.Time) {
	if _, err := os.Stat(toldPath(r.owner)); err != nil && len(r.guests) == 0 {
		return
	}
	report := message.DevicesReport{PolicyVersion: r.policy.Version, Lapsed: r.Lapsed, Devices: []message.DeviceState{}}
	for _, guest := range r.guests {
		device := message.DeviceState{Channel: guest.Channel, State: guest.State()}
		if guest.paused() {
			device.Pause = guest.pause
		}
		report.Devices = append(report.Devices, device)
	}
	dated := report
	dated.At = now.UnixMilli()
	// A lapse notifies too: the app renews the list when it hears of one.
	urgent := r.Paused() || r.Lapsed
	sent := tell(ctx, r.owner, now, channel.Address{ID: "devices", Notify: urgent, Alert: urgent}, report, dated)
	if sent && len(r.guests) == 0 {
		_ = os.Remove(toldPath(r.owner)) // The last guest's removal is the last thing to tell.
	}
}

func toldPath(line *state.Pairing) string { return line.Path("devices-told.json") }

// tell sends dated, unless the same content went lately, and reports whether it did.
func tell(
	ctx context.Context, line *state.Pairing, now time.Time, to channel.Address, content, dated message.Message,
) bool {
	ctx, cancel := context.WithTimeout(ctx, tellLimit)
	defer cancel()
	// The lock keeps the record in step with what the relay holds.
	unlock, err := state.Lock(ctx, line.Path("devices-told.lock"))
	if err != nil {
		return false
	}
	defer unlock()
	data, _ := message.Marshal(content) // It holds only text and numbers.
	key, told := state.Key(string(data)), ""
	_ = state.Read(toldPath(line), formatVersion, &told) // Without it the same is said again.
	if told == key && state.Within(toldPath(line), now, retellAfter) {
		return false
	}
	to.TTL = channel.MaxTTL
	if _, err := line.Send(ctx, to, dated); err != nil {
		return false
	}
	_ = state.Write(toldPath(line), formatVersion, key) // Without it the same is said again.
	_ = state.Touch(toldPath(line), now)
	return true
}

func fit(rules []message.Rule) (kept []message.Rule, omitted int) {
	room := maxRulesBytes
	kept = slices.DeleteFunc(slices.Clone(rules), func(r message.Rule) bool {
		data, _ := json.Marshal(r) // It holds only text.
		room -= len(data)
		return room < 0
	})
	return kept, len(rules) - len(kept)
}
