package storetest

import (
	"testing"
	"time"

	"github.com/agentconstitution/agent-constitution/shared/internal/store"
	"github.com/agentconstitution/agent-constitution/shared/internal/wire"
)

// Fill puts one of each kind of record in an empty store, to make the fixture of a new format.
func Fill(t *testing.T, s store.Store) {
	f := fixture{t, s}
	f.pair(channelID, "AAAA")
	f.admit(fromApp, start)
	f.ok(s.SetDevice(t.Context(), channelID, phone))
	f.put(inbox, "m1", `{"kept": true}`, time.Hour)
	f.ok(f.open("c2", "BBBB", start))
}

// CheckFilled tests a store opened from what Fill left.
func CheckFilled(t *testing.T, s store.Store) {
	f := fixture{t, s}
	f.equal(f.channel(lapse), store.Channel{
		ID: channelID, AppToken: appToken, GatewayToken: gatewayToken, Device: phone,
	})
	f.equal(f.admit(fromGateway, start), store.Admission{Device: phone})

	f.holds(inbox, start, "m1")
	kept := f.list(inbox, start)
	f.equal([]any{string(kept[0].Body), kept[0].Expires.UTC()}, []any{`{"kept": true}`, start.Add(time.Hour)})
	f.ack(wire.App, kept)
	f.holds(inbox, start)

	pairing, err := s.Claim(t.Context(), "BBBB", gatewayToken, start)
	f.ok(err)
	f.equal(pairing.Offer, "offer c2")
	_, err = s.Channel(t.Context(), "c2", lapse)
	f.fails(err, store.ErrNotFound)
}
