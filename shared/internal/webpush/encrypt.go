package webpush

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/ecdh"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/shared/internal/notify"
	"github.com/agentconstitution/agent-constitution/shared/internal/wire"
)

const (
	saltLength = 16
	authLength = 16
	recordSize = 4096
	lastRecord = 2 // RFC 8188's delimiter
)

// recipient is a subscription's keys.
type recipient struct {
	public *ecdh.PublicKey
	auth   []byte
}

func parseKeys(keys wire.PushKeys) (recipient, error) {
	point, pointErr := decode(keys.P256dh)
	auth, authErr := decode(keys.Auth)
	public, err := ecdh.P256().NewPublicKey(point)
	if errors.Join(pointErr, authErr, err) != nil || len(auth) != authLength {
		return recipient{}, fmt.Errorf("%w: keys.p256dh must be a P-256 point and keys.auth %d bytes, "+
			"both in base64url", notify.ErrInvalid, authLength)
	}
	return recipient{public, auth}, nil
}

func decode(text string) ([]byte, error) {
	return base64.RawURLEncoding.DecodeString(strings.TrimRight(text, "="))
}

func encode(data []byte) string { return base64.RawURLEncoding.EncodeToString(data) }

// encrypt seals a payload as the single aes128gcm record of RFC 8291.
func encrypt(payload []byte, to recipient, ephemeral *ecdh.PrivateKey, salt []byte) ([]byte, error) {
	shared, err := ephemeral.ECDH(to.public)
	if err != nil {
		return nil, err
	}
	from := ephemeral.PublicKey().Bytes()
	secret, secretErr := hkdf.Key(sha256.New, shared, to.auth,
		"WebPush: info\x00"+string(to.public.Bytes())+string(from), 32)
	key, keyErr := hkdf.Key(sha256.New, secret, salt, "Content-Encoding: aes128gcm\x00", 16)
	nonce, nonceErr := hkdf.Key(sha256.New, secret, salt, "Content-Encoding: nonce\x00", 12)
	block, err := aes.NewCipher(key)
	if err := errors.Join(secretErr, keyErr, nonceErr, err); err != nil {
		return nil, err
	}
	gcm, err := cipher.NewGCM(block)
	if err != nil {
		return nil, err
	}
	header := slices.Concat(salt, binary.BigEndian.AppendUint32(nil, recordSize), []byte{byte(len(from))}, from)
	return gcm.Seal(header, nonce, slices.Concat(payload, []byte{lastRecord}), nil), nil
}
