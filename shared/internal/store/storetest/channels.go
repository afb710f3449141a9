package storetest

import (
	"slices"
	"strconv"
	"time"

	"github.com/agentconstitution/agent-constitution/shared/internal/notify"
	"github.com/agentconstitution/agent-constitution/shared/internal/store"
	"github.com/agentconstitution/agent-constitution/shared/internal/wire"
)

var (
	fromApp     = store.Push{Channel: channelID, From: wire.App, Token: appToken}
	fromGateway = store.Push{Channel: channelID, From: wire.Gateway, Token: gatewayToken}
	phone       = notify.Device{
		Kind: notify.WebPush, Address: "https://push.example/1", Keys: wire.PushKeys{P256dh: "p", Auth: "a"},
	}
)

func (f fixture) admit(push store.Push, now time.Time) store.Admission {
	f.Helper()
	admission, err := f.store.Admit(f.Context(), push, now)
	f.ok(err)
	return admission
}

var channelContract = map[string]func(fixture){
	"one of many racing claims wins, and its token is the one kept": func(f fixture) {
		f.ok(f.open("c2", "BBBB", start))
		winners := race(8, func(i int) store.Hash {
			token := store.HashOf(strconv.Itoa(i))
			if pairing, err := f.store.Claim(f.Context(), "BBBB", token, start); err != nil ||
				pairing.Offer != "offer c2" || pairing.Channel != "c2" {
				return ""
			}
			return token
		})
		channel, err := f.store.Channel(f.Context(), "c2", start)
		f.ok(err)
		f.equal(slices.DeleteFunc(winners, func(token store.Hash) bool { return token == "" }),
			[]store.Hash{channel.GatewayToken})
	},
	"an unknown, spent, expired or revoked slot cannot be claimed": func(f fixture) {
		f.ok(f.open("c2", "BBBB", start))
		f.ok(f.open("c3", "CCCC", start))
		f.ok(f.store.Delete(f.Context(), "c3"))
		for slot, now := range map[string]time.Time{
			"ZZZZ": start, "AAAA": start, "BBBB": start.Add(wire.CodeLife), "CCCC": start,
		} {
			_, err := f.store.Claim(f.Context(), slot, store.HashOf("late"), now)
			f.fails(err, store.ErrNotFound)
		}
	},
	"a slot is reserved until its code expires": func(f fixture) {
		f.fails(f.open("c2", "AAAA", start), store.ErrSlotTaken)
		_, err := f.store.Channel(f.Context(), "c2", start)
		f.fails(err, store.ErrNotFound)
		f.ok(f.open("c2", "AAAA", start.Add(wire.CodeLife)))
	},
	"failed claims are counted by source and window": func(f fixture) {
		count := func(source string, now time.Time) int {
			n, err := f.store.FailedClaims(f.Context(), source, now)
			f.ok(err)
			return n
		}
		f.equal(race(5, func(int) error { return f.store.FailClaim(f.Context(), "a", start) }), make([]error, 5))
		f.equal([]int{count("a", start.Add(59*time.Second)), count("b", start), count("a", start.Add(time.Minute))},
			[]int{5, 0, 0})
	},
	"a channel lapses although the agent pushes": func(f fixture) {
		f.admit(fromGateway, start)
		f.channel(lapse.Add(-time.Millisecond))
		_, err := f.store.Channel(f.Context(), channelID, lapse)
		f.fails(err, store.ErrNotFound)
		_, err = f.store.Admit(f.Context(), fromApp, lapse)
		f.fails(err, store.ErrNotFound)
	},
	"the app's push keeps a channel for good": func(f fixture) {
		f.admit(fromApp, start)
		f.equal(f.channel(start.AddDate(10, 0, 0)), store.Channel{
			ID: channelID, AppToken: appToken, GatewayToken: gatewayToken,
		})
	},
	"a push with the wrong token changes nothing": func(f fixture) {
		f.ok(f.open("unclaimed", "BBBB", start))
		for _, push := range []store.Push{
			{Channel: channelID, From: wire.App, Token: gatewayToken},
			{Channel: "absent", From: wire.App, Token: appToken},
			{Channel: "unclaimed", From: wire.Gateway},
		} {
			_, err := f.store.Admit(f.Context(), push, start)
			f.fails(err, store.ErrNotFound)
		}
		f.equal(f.channel(start).Lapses.Equal(lapse), true)
		f.equal(f.admit(fromApp, start).Earlier, 0)
	},
	"pushes are counted exactly, by role and window": func(f fixture) {
		counts := race(6, func(int) int {
			admission, _ := f.store.Admit(f.Context(), fromGateway, start)
			return admission.Earlier
		})
		f.equal(slices.Sorted(slices.Values(counts)), []int{0, 1, 2, 3, 4, 5})
		f.equal(f.admit(fromApp, start).Earlier, 0)
		f.equal(f.admit(fromGateway, start.Add(59*time.Second)).Earlier, 6)
		for _, later := range []time.Duration{time.Minute, time.Hour} {
			for want := range 3 {
				f.equal(f.admit(fromGateway, start.Add(later)).Earlier, want)
			}
		}
	},
	"usage is counted exactly, by role and day": func(f fixture) {
		f.admit(fromApp, start)
		large, alert := fromGateway, fromGateway
		large.Usage, alert.Usage = store.Usage{Large: 1 << 32}, store.Usage{Small: 7, Alerts: 1}
		f.equal(race(4, func(i int) error {
			_, err := f.store.Admit(f.Context(), []store.Push{large, alert}[i%2], start)
			return err
		}), make([]error, 4))
		f.equal(f.admit(fromApp, start).Today, store.Usage{})
		midnight := start.Truncate(store.Day).Add(store.Day)
		f.equal(f.admit(large, midnight.Add(-time.Second)).Today, store.Usage{Small: 14, Large: 2 << 32, Alerts: 2})
		for _, later := range []time.Time{midnight, midnight.AddDate(0, 0, 9)} {
			f.equal(f.admit(alert, later).Today, store.Usage{})
			f.equal(f.admit(alert, later).Today, alert.Usage)
		}
	},
	"an admission holds the device and the notice before it": func(f fixture) {
		f.ok(f.store.SetDevice(f.Context(), channelID, phone))
		noisy := fromGateway
		noisy.Notice = store.Notice{Window: 7, Message: "m1"}
		f.equal(f.admit(noisy, start), store.Admission{Device: phone})
		f.admit(fromGateway, start)
		f.equal(f.admit(fromGateway, start).LastNotice, noisy.Notice)
		forgotten, err := f.store.ForgetNotice(f.Context(), channelID)
		f.equal([]any{forgotten, err}, []any{noisy.Notice, nil})
		f.equal(f.admit(noisy, start).LastNotice, store.Notice{})
		f.ok(f.store.SetDevice(f.Context(), channelID, phone))
		f.equal(f.admit(noisy, start).LastNotice, store.Notice{})
	},
	"dropping a dead device spares its replacement": func(f fixture) {
		dead := notify.Device{Kind: notify.APNs, Address: "arn"}
		f.ok(f.store.SetDevice(f.Context(), channelID, dead))
		f.ok(f.store.SetDevice(f.Context(), channelID, phone))
		f.fails(f.store.DropDevice(f.Context(), channelID, dead), store.ErrNotFound)
		f.equal(f.channel(start).Device, phone)
		f.ok(f.store.DropDevice(f.Context(), channelID, phone))
		f.equal(f.channel(start).Device, notify.Device{})
	},
	"a deleted channel is gone with its messages, and nothing revives it": func(f fixture) {
		neighbour := store.Mailbox{Channel: channelID + "0", Recipient: wire.App, Thread: "t"}
		f.put(neighbour, "kept", "{}", time.Hour)
		for i := range 30 {
			f.put(inbox, strconv.Itoa(i), "{}", time.Hour)
		}
		f.ok(f.store.Delete(f.Context(), channelID))
		f.ok(f.store.Delete(f.Context(), channelID))
		f.fails(f.store.SetDevice(f.Context(), channelID, phone), store.ErrNotFound)
		f.fails(f.store.DropDevice(f.Context(), channelID, phone), store.ErrNotFound)
		_, _ = f.store.ForgetNotice(f.Context(), channelID)
		_, err := f.store.Channel(f.Context(), channelID, start)
		f.fails(err, store.ErrNotFound)
		f.holds(inbox, start)
		f.holds(neighbour, start, "kept")
	},
}
