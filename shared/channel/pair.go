package channel

import (
	"context"
	"crypto/ecdh"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/agentconstitution/agent-constitution/shared/internal/spake2"
	"github.com/agentconstitution/agent-constitution/shared/internal/wire"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// CodeLife is how long a pairing code can be used.
const CodeLife = wire.CodeLife

// pairID is the id of both handshake messages, and the thread of the second.
const pairID = "pair"

var (
	// ErrUnknownCode means that the relay has no such pairing open.
	ErrUnknownCode = errors.New("this code is wrong, already used or over 5 minutes old; " +
		"tap Pair agent in the app for a new one")
	// ErrCodeMismatch means that the two ends did not hold the same code.
	ErrCodeMismatch = errors.New("the code did not match the phone's, or was cancelled there, " +
		"and a code allows one try; tap Pair agent in the app for a new one")

	errBadOffer = errors.New("the app's pairing offer is damaged or from a newer version; " +
		"upgrade agentcli and pair with a new code")
)

// handshake is a pair_answer or a pair_confirm.
type handshake struct {
	Type    string        `json:"type"`
	Version int           `json:"v"`
	Share   message.Bytes `json:"share,omitempty"`
	Confirm message.Bytes `json:"confirm"`
}

// Pairing is a handshake that waits for the other end.
type Pairing struct {
	// Code is what the owner carries from the phone to the agent.
	Code Code
	// Guest says that the device was invited. It guards against a slip, and is the relay's word.
	Guest bool

	box      mailbox
	creds    Credentials
	exchange *spake2.Exchange // the phone's
	result   spake2.Result    // the agent's
	deadline time.Time
}

// Offer starts a pairing as the phone. Show its Code, then call Wait.
func (r *Relay) Offer(ctx context.Context, relayKey string) (*Pairing, error) {
	return r.offer(false, func(offer string) (wire.PairResponse, error) { return r.openPairing(ctx, relayKey, offer) })
}

// offer makes a device's keys, and has open take its offer to the relay.
func (r *Relay) offer(guest bool, open func(offer string) (wire.PairResponse, error)) (*Pairing, error) {
	signer, err := ecdh.P256().GenerateKey(rand.Reader)
	if err != nil {
		return nil, fmt.Errorf("making a signing key: %w", err)
	}
	password, phoneKey := newPassword(), signer.PublicKey().Bytes()
	exchange, err := start(spake2.A, password)
	if err != nil {
		return nil, err
	}
	opened, err := open(offer{exchange.Share, phoneKey, guest}.String())
	if err != nil {
		return nil, err
	}
	p := r.pairing(Code{opened.Slot, password}, wire.App, opened.ChannelID, opened.Token, phoneKey)
	p.Guest, p.creds.SigningKey, p.exchange = guest, signer.Bytes(), exchange
	return p, nil
}

func (r *Relay) openPairing(ctx context.Context, relayKey, offer string) (opened wire.PairResponse, err error) {
	body, err := json.Marshal(wire.PairRequest{Offer: offer})
	if err != nil {
		return opened, err
	}
	opening := call{method: http.MethodPost, path: "/pair", token: relayKey, body: body}
	if err := r.do(ctx, opening, &opened); err != nil {
		return opened, fmt.Errorf("opening a pairing: %w", err)
	}
	return opened, nil
}

// Claim answers a code as the agent, which spends it. Then call Wait.
func (r *Relay) Claim(ctx context.Context, code Code) (*Pairing, error) {
	var claimed wire.ClaimResponse
	err := r.do(ctx, call{method: http.MethodPost, path: "/pair/" + code.slot + "/claim"}, &claimed)
	if hasCode(err, wire.CodeUnknownCode) {
		return nil, ErrUnknownCode
	}
	if err != nil {
		return nil, err
	}
	offered, err := parseOffer(claimed.Offer)
	if err != nil {
		return nil, err
	}
	exchange, err := start(spake2.B, code.password)
	if err != nil {
		return nil, err
	}
	p := r.pairing(code, wire.Gateway, claimed.ChannelID, claimed.Token, offered.key)
	p.Guest = offered.guest
	if p.result, err = finish(exchange, offered.share, offered.key, claimed.ChannelID); err != nil {
		return nil, errBadOffer
	}
	return p, p.send(ctx, DefaultThread, handshake{"pair_answer", wire.Version, exchange.Share, p.result.Confirmation})
}

func (r *Relay) pairing(code Code, role wire.Role, channelID, token string, phoneKey []byte) *Pairing {
	return &Pairing{
		Code:     code,
		box:      mailbox{relay: r, id: channelID, token: token, role: role},
		creds:    Credentials{RelayURL: r.base, ChannelID: channelID, Token: token, PhoneKey: phoneKey},
		deadline: time.Now().Add(CodeLife),
	}
}

// Wait finishes the handshake, or fails with ErrCodeMismatch. It makes one
// attempt, within CodeLife; a second call fails.
func (p *Pairing) Wait(ctx context.Context) (Credentials, error) {
	ctx, cancel := context.WithDeadline(ctx, p.deadline)
	defer cancel()
	p.deadline = time.Time{}
	confirm := p.confirmPhone
	if p.box.role == wire.App {
		confirm = p.confirmAgent
	}
	if err := confirm(ctx); errors.Is(err, ErrRevoked) {
		return Credentials{}, ErrCodeMismatch
	} else if err != nil {
		return Credentials{}, err
	}
	p.creds.MasterKey = derive(p.result.Key, "master", keySize)
	return p.creds, nil
}

func (p *Pairing) confirmPhone(ctx context.Context) error {
	got, err := p.receive(ctx, pairID)
	if err == nil && !p.result.Confirms(got.Confirm) {
		return ErrCodeMismatch
	}
	return err
}

func (p *Pairing) confirmAgent(ctx context.Context) error {
	got, err := p.receive(ctx, DefaultThread)
	if err != nil {
		return err
	}
	p.result, err = finish(p.exchange, got.Share, p.creds.PhoneKey, p.creds.ChannelID)
	if err != nil || !p.result.Confirms(got.Confirm) {
		return errors.Join(ErrCodeMismatch, p.box.revoke(ctx))
	}
	return p.send(ctx, pairID, handshake{Type: "pair_confirm", Version: wire.Version, Confirm: p.result.Confirmation})
}

func (p *Pairing) send(ctx context.Context, thread string, h handshake) error {
	body, err := json.Marshal(h)
	if err != nil {
		return err
	}
	_, err = p.box.push(ctx, Address{Thread: thread, ID: pairID}, body)
	return err
}

// receive takes the first message of a thread, whatever it is: looking further
// would give the relay another guess at the password.
func (p *Pairing) receive(ctx context.Context, thread string) (handshake, error) {
	items, err := p.box.await(ctx, thread)
	if err != nil {
		return handshake{}, err
	}
	var h handshake
	if json.Unmarshal(items[0].Body, &h) != nil || h.Version != wire.Version {
		h = handshake{}
	}
	return h, p.box.ack(ctx, items[0].Receipt)
}

func start(side spake2.Side, password string) (*spake2.Exchange, error) {
	secret, err := spake2.NewSecret()
	if err != nil {
		return nil, err
	}
	return spake2.Start(side, passwordScalar(password), secret)
}

// finish binds the run to the phone's signing key and to the channel.
func finish(e *spake2.Exchange, peerShare, phoneKey []byte, channelID string) (spake2.Result, error) {
	return e.Finish(peerShare, append([]byte("app "), phoneKey...), []byte("agent "+channelID),
		[]byte(label+" pairing"))
}

// guestMark ends the offer of a device that was invited.
const guestMark = ".guest"

// offer is what a device leaves on the relay for the agent.
type offer struct {
	share, key message.Bytes
	guest      bool
}

func (o offer) String() string {
	text := fmt.Sprintf("%d.%s.%s", wire.Version, o.share, o.key)
	if o.guest {
		text += guestMark
	}
	return text
}

func parseOffer(text string) (o offer, err error) {
	text, o.guest = strings.CutSuffix(text, guestMark)
	parts := strings.Split(text, ".")
	if len(parts) != 3 || parts[0] != fmt.Sprint(wire.Version) ||
		o.share.UnmarshalText([]byte(parts[1])) != nil || o.key.UnmarshalText([]byte(parts[2])) != nil {
		return offer{}, errBadOffer
	}
	if _, err := ecdh.P256().NewPublicKey(o.key); err != nil {
		return offer{}, errBadOffer
	}
	return o, nil
}
