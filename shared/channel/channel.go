// Package channel is the client side of the protocol in docs/protocol.md, for
// both the agent and the phone: it pairs, then seals, sends, receives and
// verifies messages through a relay that it does not trust.
package channel

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/agentconstitution/agent-constitution/shared/internal/wire"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// DefaultThread carries everything for the phone.
const DefaultThread = wire.DefaultThread

// MaxTTL is the longest that a relay keeps a message.
const MaxTTL = wire.MaxTTL

const keySize = 32

// Credentials are what one end keeps of a pairing. They are secret.
type Credentials struct {
	RelayURL  string        `json:"relayUrl"`
	ChannelID string        `json:"channelId"`
	Token     string        `json:"token"`
	MasterKey message.Bytes `json:"masterKey"`
	// PhoneKey is the public key that signs all that the phone sends.
	PhoneKey message.Bytes `json:"phoneKey"`
	// SigningKey is PhoneKey's private half. Having it makes this end the phone.
	SigningKey message.Bytes `json:"signingKey,omitempty"`
}

// Channel is one end of a pairing. It is safe for concurrent use.
type Channel struct {
	creds Credentials
	box   mailbox
}

// New checks credentials and returns their channel. It uses no network.
func New(creds Credentials) (*Channel, error) {
	relay, err := NewRelay(creds.RelayURL)
	if err != nil {
		return nil, err
	}
	if !plain(creds.ChannelID, "") || !plain(creds.Token, "") || len(creds.MasterKey) != keySize ||
		len(creds.PhoneKey) == 0 {
		return nil, errors.New("the credentials are incomplete or malformed")
	}
	role := wire.Gateway
	if creds.SigningKey != nil {
		role = wire.App
	}
	return &Channel{creds, mailbox{relay: relay, id: creds.ChannelID, token: creds.Token, role: role}}, nil
}

// plain reports whether s is letters, digits, ". _ -" and extra. The relay
// picks a channel's id and token, and they end up in a file that shells source.
func plain(s, extra string) bool {
	return s != "" && strings.Trim(s, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789._-"+extra) == ""
}

// ID returns the channel's id, which is no secret.
func (c *Channel) ID() string { return c.creds.ChannelID }

// Relay returns the relay that the channel is on.
func (c *Channel) Relay() *Relay { return c.box.relay }

// Sparing returns the channel for a caller that waits on several at once. Its pulls are
// short, since all but one will be abandoned, and a Lambda waits on without its caller. On a relay
// that holds pulls only briefly, it polls without being held, and leaves its few workers to the others.
func (c *Channel) Sparing() *Channel {
	sparing := *c
	sparing.box.sparing = true
	return &sparing
}

// NewID returns a random id for a message or a thread.
func NewID() string { return rand.Text() }

// Address says where a message goes, and how.
type Address struct {
	// Thread defaults to DefaultThread.
	Thread string
	// ID defaults to a random one. A message replaces a waiting one of the same id.
	ID string
	// TTL defaults to 30 minutes.
	TTL time.Duration
	// Notify asks the relay to alert the owner's device.
	Notify bool
	// Alert sends a small message in the room that the relay keeps for alerts,
	// which other messages cannot use up. The first release's relay keeps none.
	Alert bool
}

// Send seals m and pushes it. It reports whether a device was notified.
func (c *Channel) Send(ctx context.Context, to Address, m message.Message) (notified bool, err error) {
	data, err := message.Marshal(m)
	if err != nil {
		return false, err
	}
	return c.SendBytes(ctx, to, data)
}

// SendBytes is Send for a message whose exact bytes matter.
func (c *Channel) SendBytes(ctx context.Context, to Address, data []byte) (notified bool, err error) {
	to.Thread, to.ID = cmp.Or(to.Thread, DefaultThread), cmp.Or(to.ID, NewID())
	body, err := c.seal(to.Thread, to.ID, data)
	if err != nil {
		return false, err
	}
	return c.box.push(ctx, to, body)
}

// Received is a message that opened and, if from the phone, verified. It stays
// on the relay until it is passed to Ack, and may come again even then.
type Received struct {
	Signed
	// ExpiresIn is the relay's word, which nothing vouches for.
	ExpiresIn time.Duration

	receipt string
}

// Type returns the message's type.
func (r Received) Type() string { return message.TypeOf(r.Data) }

// Decode fills m, and fails if the message is of another type.
func (r Received) Decode(m message.Message) error { return message.Unmarshal(r.Data, m) }

// Pull returns some of the messages in a thread without waiting; an empty result
// means that there are none. It discards those that do not open.
func (c *Channel) Pull(ctx context.Context, thread string) ([]Received, error) {
	return c.receive(ctx, thread, func() ([]wire.Item, error) { return c.box.pull(ctx, thread, 0) })
}

// Await is Pull, but waits until there is a message or the context ends.
func (c *Channel) Await(ctx context.Context, thread string) ([]Received, error) {
	return c.receive(ctx, thread, func() ([]wire.Item, error) { return c.box.await(ctx, thread) })
}

func (c *Channel) receive(ctx context.Context, thread string, fetch func() ([]wire.Item, error)) ([]Received, error) {
	var suspects []wire.Item
	for pause := time.Duration(0); ; pause = min(2*pause+time.Millisecond, pollPause) {
		items, err := fetch()
		if err != nil || len(items) == 0 {
			return nil, err
		}
		var opened []Received
		var junk []string
		for _, item := range items {
			if signed, err := c.open(thread, item.ID, item.Body); err == nil {
				opened = append(opened, Received{signed, time.Duration(item.ExpiresIn) * time.Second, item.Receipt})
			} else if slices.ContainsFunc(suspects, func(s wire.Item) bool {
				return s.ID == item.ID && bytes.Equal(s.Body, item.Body)
			}) {
				// Only what fails twice is deleted: once may be damage on the way here.
				junk = append(junk, item.Receipt)
			}
		}
		if len(opened) > 0 {
			return opened, nil
		}
		if err := cmp.Or(c.box.ack(ctx, junk...), sleep(ctx, pause)); err != nil {
			return nil, err
		}
		suspects = items
	}
}

// Ack deletes messages from the relay. Store what they say first.
func (c *Channel) Ack(ctx context.Context, messages ...Received) error {
	receipts := make([]string, len(messages))
	for i, m := range messages {
		receipts[i] = m.receipt
	}
	return c.box.ack(ctx, receipts...)
}

// HasDevice reports whether the phone has told the relay where to notify it.
func (c *Channel) HasDevice(ctx context.Context) (bool, error) {
	var status wire.DeviceStatus
	if err := c.box.do(ctx, call{method: http.MethodGet, path: "/device"}, &status); err != nil {
		return false, fmt.Errorf("asking about notifications: %w", err)
	}
	return status.Kind != "none", nil
}

// Revoke ends the pairing for both ends. Only the phone can.
func (c *Channel) Revoke(ctx context.Context) error { return c.box.revoke(ctx) }
