package store

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"time"

	"github.com/agentconstitution/agent-constitution/shared/internal/notify"
	"github.com/agentconstitution/agent-constitution/shared/internal/wire"
)

// Hash is the SHA-256 of a token or of the relay key, in lower-case hex.
type Hash string

// HashOf hashes a secret.
func HashOf(secret string) Hash {
	sum := sha256.Sum256([]byte(secret))
	return Hash(hex.EncodeToString(sum[:]))
}

// Equal compares in constant time. The empty Hash equals nothing.
func (h Hash) Equal(other Hash) bool {
	return h != "" && subtle.ConstantTimeCompare([]byte(h), []byte(other)) == 1
}

// Channel joins one agent to one phone.
type Channel struct {
	ID       string `json:"id"`
	AppToken Hash   `json:"appToken"`
	// GatewayToken is empty until the pairing is claimed.
	GatewayToken Hash `json:"gatewayToken,omitempty"`
	// Lapses is zero once the app has pushed.
	Lapses time.Time     `json:"lapses,omitzero"`
	Device notify.Device `json:"device,omitzero"`
}

// Token returns the hash of a role's token.
func (c Channel) Token(role wire.Role) Hash {
	if role == wire.App {
		return c.AppToken
	}
	return c.GatewayToken
}

// Lapsed reports whether the app left the channel unused for too long.
func (c Channel) Lapsed(now time.Time) bool {
	return !c.Lapses.IsZero() && !now.Before(c.Lapses)
}

// Pairing is a code's slot, waiting for the agent to claim it.
type Pairing struct {
	Slot    string    `json:"slot"`
	Channel string    `json:"channel"`
	Offer   string    `json:"offer"`
	Expires time.Time `json:"expires"`
}

// RateWindow is the period of the clock in which pushes and failed claims are counted.
const RateWindow = time.Minute

// Day is the period of the clock, from midnight UTC, in which Usage is counted.
const Day = 24 * time.Hour

// Usage is what one end has pushed, whether or not it was then stored.
type Usage struct {
	// Small and Large are bytes, by the size of the message that they were in.
	Small, Large int64
	Alerts       int64
}

// Plus returns the sum.
func (u Usage) Plus(more Usage) Usage {
	return Usage{u.Small + more.Small, u.Large + more.Large, u.Alerts + more.Alerts}
}

// Window numbers the period of the given length that holds now.
func Window(now time.Time, length time.Duration) int64 {
	return now.UnixNano() / int64(length)
}

// Push is a request to add to a channel.
type Push struct {
	Channel string
	From    wire.Role
	Token   Hash
	Usage   Usage
	// Notice is zero unless the push asks for a notification.
	Notice Notice
}

// Notice marks a push that asked for a notification.
type Notice struct {
	Window  int64
	Message string
}

// Admission is the state of a channel just before a push.
type Admission struct {
	// Earlier counts the same role's pushes in this RateWindow.
	Earlier int
	// Today is the same role's in this Day.
	Today      Usage
	LastNotice Notice
	Device     notify.Device
}
