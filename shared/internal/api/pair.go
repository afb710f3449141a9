package api

import (
	"crypto/rand"
	"errors"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"github.com/agentconstitution/agent-constitution/shared/internal/store"
	"github.com/agentconstitution/agent-constitution/shared/internal/wire"
)

const (
	// unusedChannelLife is how long a new channel waits for the app's first push.
	unusedChannelLife = 10 * time.Minute
	// maxFailedClaims is counted for each source alone: a limit shared by all
	// would let any stranger stop the owner from pairing.
	maxFailedClaims = 20
	slotAttempts    = 8
)

func (a *API) pair(w http.ResponseWriter, r *http.Request) error {
	if !a.cfg.KeyHash.Equal(bearer(r)) {
		return errRelayKey
	}
	request, err := readJSON[wire.PairRequest](w, r)
	if err != nil {
		return err
	}
	if request.Offer == "" || len(request.Offer) > wire.MaxOffer {
		return errBody.with(`Send {"offer": TEXT}, with 1 to %d bytes of text.`, wire.MaxOffer)
	}

	now, token := a.cfg.Now(), NewSecret()
	channel := store.Channel{ID: randomHex(16), AppToken: store.HashOf(token), Lapses: now.Add(unusedChannelLife)}
	pairing := store.Pairing{Channel: channel.ID, Offer: request.Offer, Expires: now.Add(wire.CodeLife)}
	for range slotAttempts {
		pairing.Slot = newSlot()
		if err = a.cfg.Store.Open(r.Context(), channel, pairing, now); !errors.Is(err, store.ErrSlotTaken) {
			break
		}
	}
	if err != nil {
		return err
	}
	a.cfg.Log.InfoContext(r.Context(), "pairing opened", "channel", channel.ID)
	return reply(w, wire.PairResponse{
		Slot: pairing.Slot, ChannelID: channel.ID, Token: token, ExpiresIn: seconds(wire.CodeLife),
	})
}

func newSlot() string {
	slot := make([]byte, wire.SlotLength)
	rand.Read(slot)
	for i, random := range slot {
		slot[i] = wire.CodeAlphabet[int(random)%len(wire.CodeAlphabet)]
	}
	return string(slot)
}

func (a *API) claim(w http.ResponseWriter, r *http.Request) error {
	ctx, now, from := r.Context(), a.cfg.Now(), source(r.RemoteAddr)
	failed, err := a.cfg.Store.FailedClaims(ctx, from, now)
	if err != nil {
		return err
	}
	if failed >= maxFailedClaims {
		return errClaimRate
	}

	slot, token := strings.ToUpper(r.PathValue("slot")), NewSecret()
	pairing, err := store.Pairing{}, store.ErrNotFound
	if len(slot) == wire.SlotLength && validName(slot) {
		pairing, err = a.cfg.Store.Claim(ctx, slot, store.HashOf(token), now)
	}
	if errors.Is(err, store.ErrNotFound) {
		if err = a.cfg.Store.FailClaim(ctx, from, now); err == nil {
			err = errUnknownCode
		}
	}
	if err != nil {
		return err
	}
	a.cfg.Log.InfoContext(ctx, "pairing claimed", "channel", pairing.Channel, "source", from)
	return reply(w, wire.ClaimResponse{ChannelID: pairing.Channel, Token: token, Offer: pairing.Offer})
}

// source names the network that a request came from, given an address with or
// without a port. One IPv6 subscriber commonly holds a whole /56.
func source(remote string) string {
	address, err := netip.ParseAddr(remote)
	if err != nil {
		withPort, err := netip.ParseAddrPort(remote)
		if err != nil {
			return "unknown"
		}
		address = withPort.Addr()
	}
	if address = address.Unmap(); address.Is4() {
		return address.String()
	}
	return netip.PrefixFrom(address, 56).Masked().String()
}

func (a *API) unpair(w http.ResponseWriter, r *http.Request) error {
	channel, err := a.authorizeAs(r, wire.App)
	if err != nil {
		return err
	}
	if err := a.cfg.Store.Delete(r.Context(), channel.ID); err != nil {
		return err
	}
	a.cfg.Log.InfoContext(r.Context(), "channel revoked", "channel", channel.ID)
	return reply(w, struct{}{})
}
