// Package wire holds what the relay and its clients both speak over HTTP:
// request and response bodies, limits and error codes. It knows nothing of
// keys or of what a message says.
package wire

import (
	"encoding/json"
	"time"
)

// Version is the protocol version that GET /health reports.
const Version = 1

// ProtocolHeader carries Version on every answer. The first release does not send it.
const ProtocolHeader = "Relay-Protocol"

// Limits that clients may rely on.
const (
	MaxMessage  = 256 << 10
	MaxDepth    = 200 // nesting of a message's objects and arrays
	MaxOffer    = 4 << 10
	MaxReceipts = 100
	MaxWait     = 30 * time.Second
	DefaultTTL  = 30 * time.Minute
	MaxTTL      = 7 * 24 * time.Hour
	CodeLife    = 5 * time.Minute
)

// One pull returns at most MaxPullItems messages, whose bodies come to at most
// MaxPullBytes.
const (
	MaxPullItems = 100
	MaxPullBytes = 1 << 20
)

// DefaultThread is the thread of a push or pull that names none.
const DefaultThread = "default"

// CodeAlphabet is Crockford's base 32, the characters of a pairing code.
const CodeAlphabet = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"

// SlotLength is how many characters of a pairing code the relay picks.
const SlotLength = 4

// Role is one end of a channel.
type Role string

// The two ends. The agent is called the gateway on the wire.
const (
	Gateway Role = "gateway"
	App     Role = "app"
)

// Peer returns the other end.
func (r Role) Peer() Role {
	if r == App {
		return Gateway
	}
	return App
}

// PairRequest is the body of POST /pair.
type PairRequest struct {
	Offer string `json:"offer"`
}

// PairResponse answers POST /pair.
type PairResponse struct {
	Slot      string `json:"slot"`
	ChannelID string `json:"channelId"`
	Token     string `json:"token"`
	ExpiresIn int    `json:"expiresIn"`
}

// ClaimResponse answers POST /pair/{slot}/claim.
type ClaimResponse struct {
	ChannelID string `json:"channelId"`
	Token     string `json:"token"`
	Offer     string `json:"offer"`
}

// PushResponse answers a push. Notified says that the owner's device was told
// of this message, or of one a moment before it.
type PushResponse struct {
	ID       string `json:"id"`
	Notified bool   `json:"notified"`
}

// Item is one message of a pull with ack=manual.
type Item struct {
	ID        string          `json:"id"`
	Receipt   string          `json:"receipt"`
	ExpiresIn int             `json:"expiresIn"`
	Body      json.RawMessage `json:"body"`
}

// AckRequest is the body of an ack.
type AckRequest struct {
	Receipts []string `json:"receipts"`
}

// Device is the body of PUT /channel/{id}/device: an APNs token, or a Web Push
// subscription as a browser's PushSubscription.toJSON gives it.
type Device struct {
	APNsToken string   `json:"apnsToken,omitempty"`
	Sandbox   bool     `json:"sandbox,omitempty"`
	Endpoint  string   `json:"endpoint,omitempty"`
	Keys      PushKeys `json:"keys,omitzero"`
}

// PushKeys are a Web Push subscription's keys, in base64url.
type PushKeys struct {
	P256dh string `json:"p256dh"`
	Auth   string `json:"auth"`
}

// DeviceStatus answers PUT and GET /channel/{id}/device. Kind is "apns",
// "webpush" or "none". Notified reports the test push of PUT with test=1.
type DeviceStatus struct {
	Kind     string `json:"kind"`
	Notified bool   `json:"notified"`
}

// Notification is all that a push notification says: which channel to pull.
type Notification struct {
	ChannelID string `json:"channelId"`
	Test      bool   `json:"test,omitempty"`
}

// Health answers GET /health. KeyValid is present when the request carried a
// bearer token, and says whether that is the relay key.
type Health struct {
	Status         string `json:"status"`
	Version        string `json:"version"`
	Protocol       int    `json:"protocol"`
	MaxWait        int    `json:"maxWait"`
	VAPIDPublicKey string `json:"vapidPublicKey,omitempty"`
	KeyValid       *bool  `json:"keyValid,omitempty"`
	// Error is set when Status is not "ok".
	*Error
}

// Error is the body of every answer that is not a success.
type Error struct {
	Code    string `json:"error"`
	Message string `json:"message"`
}

// Error codes that clients act on.
const (
	// CodeUnauthorized (401): the token is wrong, or its channel is gone.
	CodeUnauthorized = "unauthorized"
	// CodeUnknownCode (404): the pairing code is wrong, spent or expired.
	CodeUnknownCode = "unknown_code"
	// CodeDailyLimit (429): this end has pushed its bytes for the day. Small messages still pass.
	CodeDailyLimit = "daily_limit"
)
