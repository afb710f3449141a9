package webpush

import (
	"cmp"
	"crypto/ecdh"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"sync"
	"time"
)

// defaultSubject stands in for a relay with no public address: Apple refuses a
// subject at localhost.
const defaultSubject = "https://github.com/agentconstitution/agent-constitution"

// tokenLife is half the longest that RFC 8292 allows, to leave room for clocks.
const tokenLife = 12 * time.Hour

// tokenReuse is how long one token is sent. Apple asks for a new one no more than once an hour.
const tokenReuse = tokenLife / 2

// maxOrigins bounds the tokens kept, since some push services have many hosts.
const maxOrigins = 256

// NewKey returns a VAPID private key: a P-256 scalar in base64url.
func NewKey() (string, error) {
	key, err := ecdh.P256().GenerateKey(rand.Reader)
	if err != nil {
		return "", err
	}
	return encode(key.Bytes()), nil
}

// vapid is the relay's identity towards push services.
type vapid struct {
	key             *ecdsa.PrivateKey
	public, subject string

	mu     sync.Mutex
	tokens map[string]token // by origin
}

type token struct {
	header string
	made   time.Time
}

func newVAPID(privateKey, subject string) (*vapid, error) {
	scalar, decodeErr := decode(privateKey)
	key, err := ecdsa.ParseRawPrivateKey(elliptic.P256(), scalar)
	if decodeErr != nil || err != nil {
		return nil, errors.New("the VAPID key must be a 32-byte P-256 private key in base64url")
	}
	public, err := key.PublicKey.Bytes()
	return &vapid{
		key: key, tokens: map[string]token{}, public: encode(public), subject: cmp.Or(subject, defaultSubject),
	}, err
}

// authorization returns the header for a request to the given origin.
func (v *vapid) authorization(origin string, now time.Time) (string, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	// By the wall clock, as a frozen Lambda's other clock may stand still.
	if kept, ok := v.tokens[origin]; ok && now.Round(0).Sub(kept.made).Abs() < tokenReuse {
		return kept.header, nil
	}
	header, err := v.sign(origin, now)
	if err != nil {
		return "", err
	}
	if len(v.tokens) >= maxOrigins {
		clear(v.tokens)
	}
	v.tokens[origin] = token{header, now}
	return header, nil
}

func (v *vapid) sign(origin string, now time.Time) (string, error) {
	claims, err := json.Marshal(map[string]any{"aud": origin, "exp": now.Add(tokenLife).Unix(), "sub": v.subject})
	if err != nil {
		return "", err
	}
	signed := encode([]byte(`{"typ":"JWT","alg":"ES256"}`)) + "." + encode(claims)
	digest := sha256.Sum256([]byte(signed))
	r, s, err := ecdsa.Sign(rand.Reader, v.key, digest[:])
	if err != nil {
		return "", err
	}
	signature := make([]byte, 64)
	r.FillBytes(signature[:32])
	s.FillBytes(signature[32:])
	return "vapid t=" + signed + "." + encode(signature) + ", k=" + v.public, nil
}
