package channel

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/agentconstitution/agent-constitution/shared/internal/wire"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

const (
	// invitationOffer stands where a pairing's offer would, so no agent can pair with an invitation.
	invitationOffer = "invitation"
	joinMark        = "#join="
	// deviceCodeSize gives 80 bits.
	deviceCodeSize = 10
)

// ErrInvitation means that an invitation cannot be used.
var ErrInvitation = errors.New("this invitation is damaged, already used or over 5 minutes old; " +
	"ask the owner for a new one")

// guestOffer and guestChannel are the two messages of an invitation.
type guestOffer struct {
	Offer string `json:"offer"`
}

func (guestOffer) MessageType() string { return "guest_offer" }

type guestChannel struct {
	Slot      string `json:"slot"`
	ChannelID string `json:"channelId"`
	Token     string `json:"token"`
	Agent     string `json:"agent"`
}

func (guestChannel) MessageType() string { return "guest_channel" }

// Invitation is the owner's end of a short channel to a new device.
type Invitation struct {
	// Link is what the owner carries to that device.
	Link string

	line     *Channel
	relayKey string
	deadline time.Time
}

// Guest is a device that took an invitation, as its owner knows it.
type Guest struct {
	ChannelID string        `json:"channelId"`
	Key       message.Bytes `json:"key"`
	// Token lets the owner revoke the channel. It opens no message.
	Token string `json:"token"`
}

// DeviceCode returns what the owner compares on both screens before admitting a device.
func DeviceCode(channelID string, key []byte) string {
	sum := sha256.Sum256(append([]byte(label+" device\n"+channelID+"\n"), key...))
	code := base32.NewEncoding(wire.CodeAlphabet).EncodeToString(sum[:deviceCodeSize])
	return strings.Join([]string{code[:4], code[4:8], code[8:12], code[12:]}, " ")
}

// Invite opens an invitation, as the owner. Show its Link, then call Wait.
func (r *Relay) Invite(ctx context.Context, relayKey string) (*Invitation, error) {
	opened, err := r.openPairing(ctx, relayKey, invitationOffer)
	if err != nil {
		return nil, err
	}
	secret := make(message.Bytes, keySize)
	_, _ = rand.Read(secret) // It never fails.
	return &Invitation{
		Link: r.base + "/" + joinMark + opened.Slot + "." + secret.String(),
		line: r.invitationLine(wire.App, opened.ChannelID, opened.Token, secret), relayKey: relayKey,
		deadline: time.Now().Add(CodeLife),
	}, nil
}

// Wait takes the first device that holds the link, and opens a pairing with its
// offer. agent is the name that it is shown. A second call fails.
func (i *Invitation) Wait(ctx context.Context, agent string) (Guest, error) {
	ctx, cancel := context.WithDeadline(ctx, i.deadline)
	defer cancel()
	i.deadline = time.Time{}
	var offered guestOffer
	if err := i.line.receiveUnsigned(ctx, &offered); err != nil {
		return Guest{}, err
	}
	offer, err := parseOffer(offered.Offer)
	if err != nil || !offer.guest {
		return Guest{}, ErrInvitation
	}
	opened, err := i.line.Relay().openPairing(ctx, i.relayKey, offered.Offer)
	if err != nil {
		return Guest{}, err
	}
	err = i.line.sendUnsigned(ctx, guestChannel{opened.Slot, opened.ChannelID, opened.Token, agent})
	return Guest{opened.ChannelID, offer.key, opened.Token}, err
}

// Close drops the invitation's channel, once the device has shown its codes.
func (i *Invitation) Close(ctx context.Context) error { return i.line.Revoke(ctx) }

// Revoke ends a guest's channel.
func (r *Relay) Revoke(ctx context.Context, guest Guest) error {
	return mailbox{relay: r, id: guest.ChannelID, token: guest.Token, role: wire.App}.revoke(ctx)
}

// Join takes an invitation, as the new device. Show the pairing's Code and DeviceCode, then call Wait.
func Join(ctx context.Context, link string) (*Pairing, error) {
	r, err := NewRelay(link)
	if err != nil {
		return nil, err
	}
	_, fragment, _ := strings.Cut(strings.TrimSpace(link), joinMark)
	slot, text, _ := strings.Cut(fragment, ".")
	var secret message.Bytes
	if secret.UnmarshalText([]byte(text)) != nil || len(secret) != keySize || !plain(slot, "") {
		return nil, ErrInvitation
	}
	var claimed wire.ClaimResponse
	err = r.do(ctx, call{method: http.MethodPost, path: "/pair/" + slot + "/claim"}, &claimed)
	if hasCode(err, wire.CodeUnknownCode) {
		return nil, ErrInvitation
	}
	if err != nil {
		return nil, err
	}
	line := r.invitationLine(wire.Gateway, claimed.ChannelID, claimed.Token, secret)
	return r.offer(true, func(offer string) (wire.PairResponse, error) {
		var given guestChannel
		err := line.sendUnsigned(ctx, guestOffer{offer})
		if err == nil {
			err = line.receiveUnsigned(ctx, &given)
		}
		return wire.PairResponse{Slot: given.Slot, ChannelID: given.ChannelID, Token: given.Token}, err
	})
}

// DeviceCode is that of the device in this pairing.
func (p *Pairing) DeviceCode() string { return DeviceCode(p.creds.ChannelID, p.creds.PhoneKey) }

// invitationLine is sealed by the link's secret alone: neither end has a key that the other knows yet.
func (r *Relay) invitationLine(role wire.Role, id, token string, secret []byte) *Channel {
	return &Channel{
		creds: Credentials{ChannelID: id, MasterKey: derive(secret, "invitation", keySize)},
		box:   mailbox{relay: r, id: id, token: token, role: role},
	}
}

// sendUnsigned uses the message's type as its id.
func (c *Channel) sendUnsigned(ctx context.Context, m message.Message) error {
	data, err := message.Marshal(m)
	if err != nil {
		return err
	}
	body, err := c.encrypt(c.box.role.Peer(), DefaultThread, m.MessageType(), data)
	if err != nil {
		return err
	}
	_, err = c.box.push(ctx, Address{ID: m.MessageType()}, body)
	return err
}

func (c *Channel) receiveUnsigned(ctx context.Context, m message.Message) error {
	items, err := c.box.await(ctx, DefaultThread)
	if err != nil {
		return err
	}
	data, err := c.decrypt(DefaultThread, m.MessageType(), items[0].Body)
	if err != nil || message.Unmarshal(data, m) != nil {
		return ErrInvitation
	}
	return nil
}
