package webpush

import (
	"bytes"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/ecdh"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/hkdf"
	"crypto/sha256"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	reference "github.com/SherClockHolmes/webpush-go"
	"github.com/golang-jwt/jwt/v5"

	"github.com/agentconstitution/agent-constitution/shared/internal/notify"
	"github.com/agentconstitution/agent-constitution/shared/internal/wire"
)

// The example in RFC 8291, section 5 and appendix A.
const (
	rfcSenderKey  = "yfWPiYE-n46HLnH0KqZOF1fJJU3MYrct3AELtAQ-oRw"
	rfcBrowserKey = "q1dXpw3UpT5VOmu_cf_v6ih07Aems3njxI-JWgLcM94"
	rfcP256dh     = "BCVxsr7N_eNgVRqvHtD0zTZsEc6-VV-JvLexhqUzORcxaOzi6-AYWXvTBHm4bjyPjs7Vd8pZGH6SRpkNtoIAiw4"
	rfcAuth       = "BTBZMqHH6r4Tts7J_aSIgg"
	rfcSalt       = "DGv6ra1nlYgDCS1FRnbzlw"
	rfcPlaintext  = "When I grow up, I want to be a watermelon"
	rfcBody       = "DGv6ra1nlYgDCS1FRnbzlwAAEABBBP4z9KsN6nGRTbVYI_c7VJSPQTBtkgcy27mlmlMoZIIgDll6e3vCYLocInmYWAmS6TlzAC8wEqKK6PBru3jl7A_" +
		"yl95bQpu6cVPTpK4Mqgkf1CXztLVBSt2Ks3oZwbuwXPXLWyouBWLVWGNWQexSgSxsj_Qulcy4a-fN"
)

var phone = notify.Device{
	Kind: notify.WebPush, Address: "https://fcm.googleapis.com/fcm/send/capability",
	Keys: wire.PushKeys{P256dh: rfcP256dh, Auth: rfcAuth},
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// service stands in for every push service. It opens no socket.
type service struct {
	status   int // 0 is a network failure
	requests []*http.Request
}

func (s *service) RoundTrip(r *http.Request) (*http.Response, error) {
	s.requests = append(s.requests, r)
	if s.status == 0 {
		return nil, errors.New("unreachable")
	}
	w := httptest.NewRecorder()
	w.Header().Set("Location", "https://fcm.googleapis.com/elsewhere")
	w.WriteHeader(s.status)
	return w.Result(), nil
}

// decrypt does what a browser does.
func decrypt(r *http.Request) string {
	body := must(io.ReadAll(r.Body))
	salt, from, sealed := body[:16], body[21:86], body[86:]
	browser := must(ecdh.P256().NewPrivateKey(must(decode(rfcBrowserKey))))
	shared := must(browser.ECDH(must(ecdh.P256().NewPublicKey(from))))
	info := slices.Concat([]byte("WebPush: info\x00"), browser.PublicKey().Bytes(), from)
	secret := must(hkdf.Key(sha256.New, shared, must(decode(rfcAuth)), string(info), 32))
	derive := func(label string, size int) []byte {
		return must(hkdf.Key(sha256.New, secret, salt, "Content-Encoding: "+label+"\x00", size))
	}
	gcm := must(cipher.NewGCM(must(aes.NewCipher(derive("aes128gcm", 16)))))
	return string(bytes.TrimRight(must(gcm.Open(nil, derive("nonce", 12), sealed, nil)), "\x00"))
}

func TestEncryptionMatchesTheRFC(t *testing.T) {
	sender := must(ecdh.P256().NewPrivateKey(must(decode(rfcSenderKey))))
	body := must(encrypt([]byte(rfcPlaintext), must(parseKeys(phone.Keys)), sender, must(decode(rfcSalt))))
	if encode(body) != rfcBody {
		t.Errorf("got %s", encode(body))
	}
}

func TestARequestReadsTheSameAsAnotherImplementations(t *testing.T) {
	const payload = `{"channelId":"c1"}`
	private, public, err := reference.GenerateVAPIDKeys()
	if err != nil {
		t.Fatal(err)
	}
	push := &service{status: http.StatusCreated}
	sender := must(New(Config{Key: private, Transport: push}))
	if err := sender.Send(t.Context(), phone, wire.Notification{ChannelID: "c1"}); err != nil || sender.PublicKey() != public {
		t.Fatalf("got %v and the key %s, want %s", err, sender.PublicKey(), public)
	}
	response, err := reference.SendNotification([]byte(payload),
		&reference.Subscription{Endpoint: phone.Address, Keys: reference.Keys{P256dh: rfcP256dh, Auth: rfcAuth}},
		&reference.Options{
			HTTPClient: &http.Client{Transport: push}, VAPIDPrivateKey: private, VAPIDPublicKey: public,
			Subscriber: defaultSubject, TTL: 1800, Urgency: reference.UrgencyHigh,
		})
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()

	ours, theirs := push.requests[0], push.requests[1]
	for _, name := range []string{"Content-Encoding", "Content-Type", "TTL", "Urgency"} {
		if ours.Header.Get(name) != theirs.Header.Get(name) {
			t.Errorf("%s is %q, not %q", name, ours.Header.Get(name), theirs.Header.Get(name))
		}
	}
	for i, r := range push.requests {
		if got := decrypt(r); got != payload+"\x02" {
			t.Errorf("request %d holds %q", i, got)
		}
		signed, key, _ := strings.Cut(strings.TrimPrefix(r.Header.Get("Authorization"), "vapid t="), ", k=")
		token, err := jwt.Parse(signed,
			func(*jwt.Token) (any, error) {
				return ecdsa.ParseUncompressedPublicKey(elliptic.P256(), must(decode(key)))
			},
			jwt.WithAudience("https://fcm.googleapis.com"), jwt.WithSubject(defaultSubject), jwt.WithExpirationRequired())
		if err != nil || key != public || time.Until(must(token.Claims.GetExpirationTime()).Time) > 24*time.Hour {
			t.Errorf("request %d has a bad VAPID token: %v", i, err)
		}
	}
}

func TestOnlyADeadSubscriptionIsGoneAndNoRedirectIsFollowed(t *testing.T) {
	for status, gone := range map[int]bool{0: false, 302: false, 307: false, 403: false, 404: true, 410: true, 429: false, 500: false} {
		push := &service{status: status}
		err := must(New(Config{Key: must(NewKey()), Transport: push})).Send(t.Context(), phone, wire.Notification{})
		if err == nil || errors.Is(err, notify.ErrGone) != gone || len(push.requests) != 1 || strings.Contains(err.Error(), "capability") {
			t.Errorf("status %d: got %v after %d requests", status, err, len(push.requests))
		}
	}
}

func TestAnUnusableSubscriptionIsNeitherRegisteredNorSentTo(t *testing.T) {
	push := &service{}
	sender := must(New(Config{Key: must(NewKey()), Transport: push}))
	register := func(device notify.Device) (notify.Device, error) {
		return sender.Register(context.Background(), wire.Device{Endpoint: device.Address, Keys: device.Keys})
	}
	if got, err := register(phone); got != phone || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
	for _, device := range []notify.Device{
		{Address: "https://push.example/x", Keys: phone.Keys},
		{Address: phone.Address},
		{Address: phone.Address, Keys: wire.PushKeys{P256dh: rfcP256dh, Auth: "AAAA"}},
		{Address: phone.Address, Keys: wire.PushKeys{P256dh: "BA" + strings.Repeat("A", 85), Auth: rfcAuth}},
	} {
		if _, err := register(device); !errors.Is(err, notify.ErrInvalid) {
			t.Errorf("registering %v gave %v", device, err)
		}
		if err := sender.Send(t.Context(), device, wire.Notification{}); err == nil || len(push.requests) > 0 {
			t.Errorf("%v was sent to", device)
		}
	}
}

func TestATokenIsKeptForEachOriginAndRenewedBeforeItExpires(t *testing.T) {
	identity, start := must(newVAPID(rfcSenderKey, "")), time.Now()
	at := func(origin string, later time.Duration) string {
		return must(identity.authorization(origin, start.Add(later)))
	}
	apple, google := at("https://web.push.apple.com", 0), at("https://fcm.googleapis.com", 0)
	if apple == google || at("https://web.push.apple.com", time.Hour) != apple || at("https://fcm.googleapis.com", time.Hour) != google {
		t.Error("each origin does not keep a token of its own")
	}
	if at("https://web.push.apple.com", tokenLife-time.Hour) == apple {
		t.Error("a token near its end was sent")
	}
}
