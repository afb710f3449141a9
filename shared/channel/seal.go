package channel

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"strings"

	"github.com/agentconstitution/agent-constitution/shared/internal/wire"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// label starts every string that separates one use of a key from another.
const label = "agent-constitution/1"

const (
	nonceSize     = 12
	signatureSize = 64
)

var (
	// ErrTooLarge means that a message is over message.MaxSize.
	ErrTooLarge = errors.New("the message is too large to send")
	// ErrSignature means that the phone did not sign a message.
	ErrSignature = errors.New("the message is not signed by the paired phone")

	errMalformed = errors.New("the message is not an envelope")
	errVersion   = errors.New("the envelope is of an unknown version")
	errDecrypt   = errors.New("the message does not decrypt")
)

type envelope struct {
	Version int           `json:"v"`
	Nonce   message.Bytes `json:"nonce"`
	Sealed  message.Bytes `json:"sealed"`
}

// Signed is an opened message. One from the phone can be stored, and checked
// again with Verify.
type Signed struct {
	Thread    string        `json:"thread"`
	ID        string        `json:"id"`
	Data      message.Bytes `json:"data"`
	Signature message.Bytes `json:"signature,omitempty"`
}

// Verify returns ErrSignature unless the phone signed s for this channel.
func (c *Channel) Verify(s Signed) error {
	key, err := ecdsa.ParseUncompressedPublicKey(elliptic.P256(), c.creds.PhoneKey)
	if err != nil || len(s.Signature) != signatureSize {
		return ErrSignature
	}
	r, t := new(big.Int).SetBytes(s.Signature[:32]), new(big.Int).SetBytes(s.Signature[32:])
	if !ecdsa.Verify(key, c.digest(s.Thread, s.ID, s.Data), r, t) {
		return ErrSignature
	}
	return nil
}

// ManifestMAC returns the HMAC-SHA256 of data under the pairing's manifest key.
func (c *Channel) ManifestMAC(data []byte) []byte {
	h := hmac.New(sha256.New, derive(c.creds.MasterKey, "manifest", keySize))
	h.Write(data)
	return h.Sum(nil)
}

func (c *Channel) seal(thread, id string, data []byte) ([]byte, error) {
	if len(data) > message.MaxSize {
		return nil, fmt.Errorf("%w: %d bytes, and the limit is %d", ErrTooLarge, len(data), message.MaxSize)
	}
	if c.box.role == wire.App {
		signature, err := c.sign(thread, id, data)
		if err != nil {
			return nil, err
		}
		data = append(signature, data...)
	}
	return c.encrypt(c.box.role.Peer(), thread, id, data)
}

func (c *Channel) encrypt(to wire.Role, thread, id string, plaintext []byte) ([]byte, error) {
	aead, err := c.aead(to)
	if err != nil {
		return nil, err
	}
	out := aead.Seal(nil, nil, plaintext, c.associated(to, thread, id))
	return json.Marshal(envelope{wire.Version, out[:nonceSize], out[nonceSize:]})
}

func (c *Channel) decrypt(thread, id string, body []byte) ([]byte, error) {
	var e envelope
	switch err := json.Unmarshal(body, &e); {
	case err != nil || len(e.Nonce) != nonceSize || strings.Contains(id, "\n"):
		// The relay names the id, and a line break in it could move bytes between the signed fields.
		return nil, errMalformed
	case e.Version != wire.Version:
		return nil, errVersion
	}
	aead, err := c.aead(c.box.role)
	if err != nil {
		return nil, err
	}
	data, err := aead.Open(nil, nil, append(e.Nonce, e.Sealed...), c.associated(c.box.role, thread, id))
	if err != nil {
		return nil, errDecrypt
	}
	return data, nil
}

func (c *Channel) open(thread, id string, body []byte) (Signed, error) {
	data, err := c.decrypt(thread, id, body)
	if err != nil {
		return Signed{}, err
	}
	if c.box.role == wire.App {
		return Signed{Thread: thread, ID: id, Data: data}, nil
	}
	cut := min(signatureSize, len(data))
	signed := Signed{Thread: thread, ID: id, Signature: data[:cut], Data: data[cut:]}
	if err := c.Verify(signed); err != nil {
		return Signed{}, err
	}
	return signed, nil
}

func (c *Channel) sign(thread, id string, data []byte) ([]byte, error) {
	key, err := ecdsa.ParseRawPrivateKey(elliptic.P256(), c.creds.SigningKey)
	if err != nil {
		return nil, fmt.Errorf("reading the signing key: %w", err)
	}
	r, s, err := ecdsa.Sign(rand.Reader, key, c.digest(thread, id, data))
	if err != nil {
		return nil, fmt.Errorf("signing: %w", err)
	}
	return append(r.FillBytes(make([]byte, 32)), s.FillBytes(make([]byte, 32))...), nil
}

func (c *Channel) digest(thread, id string, data []byte) []byte {
	h := sha256.New()
	h.Write(append(c.associated(wire.Gateway, thread, id), '\n'))
	h.Write(data)
	return h.Sum(nil)
}

func (c *Channel) associated(to wire.Role, thread, id string) []byte {
	return []byte(strings.Join([]string{label, c.creds.ChannelID, direction(to), thread, id}, "\n"))
}

func (c *Channel) aead(to wire.Role) (cipher.AEAD, error) {
	block, err := aes.NewCipher(derive(c.creds.MasterKey, direction(to), keySize))
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

func direction(to wire.Role) string {
	if to == wire.App {
		return "to-app"
	}
	return "to-agent"
}

func derive(secret []byte, purpose string, size int) []byte {
	key, err := hkdf.Key(sha256.New, secret, nil, label+" "+purpose, size)
	if err != nil {
		panic(err) // Only a size of thousands of bytes can fail.
	}
	return key
}
