// Package webpush notifies the web app through its browser's push service, with
// RFC 8291's encryption and RFC 8292's VAPID signature.
package webpush

import (
	"bytes"
	"context"
	"crypto/ecdh"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/agentconstitution/agent-constitution/shared/internal/notify"
	"github.com/agentconstitution/agent-constitution/shared/internal/wire"
)

// Config describes a Sender.
type Config struct {
	// Key is the VAPID private key, as NewKey returns it.
	Key string
	// Subject is an https: or mailto: address at which a push service can reach
	// the relay's owner. It defaults to the project's page.
	Subject string
	// Transport defaults to http.DefaultTransport, which honours HTTPS_PROXY.
	Transport http.RoundTripper
}

// Sender implements notify.Sender.
type Sender struct {
	vapid  *vapid
	client *http.Client
}

// New checks the key.
func New(cfg Config) (*Sender, error) {
	identity, err := newVAPID(cfg.Key, cfg.Subject)
	if err != nil {
		return nil, err
	}
	return &Sender{vapid: identity, client: &http.Client{
		Transport: cfg.Transport,
		// A redirect would lead past the list of hosts.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// PublicKey returns the applicationServerKey that a browser subscribes with.
func (s *Sender) PublicKey() string { return s.vapid.public }

// Register implements notify.Sender.
func (s *Sender) Register(_ context.Context, device wire.Device) (notify.Device, error) {
	if _, ok := serviceOrigin(device.Endpoint); !ok {
		return notify.Device{}, fmt.Errorf("%w: the endpoint must be an HTTPS address at Apple's, Google's, "+
			"Microsoft's or Mozilla's push service", notify.ErrInvalid)
	}
	if _, err := parseKeys(device.Keys); err != nil {
		return notify.Device{}, err
	}
	return notify.Device{Kind: notify.WebPush, Address: device.Endpoint, Keys: device.Keys}, nil
}

// Send implements notify.Sender.
func (s *Sender) Send(ctx context.Context, device notify.Device, notification wire.Notification) error {
	request, err := s.request(ctx, device, notification)
	if err != nil {
		return err
	}
	response, err := s.client.Do(request)
	if err != nil {
		// Unwrapping drops the endpoint, which is a capability.
		return fmt.Errorf("reach %s: %w", request.URL.Host, errors.Unwrap(err))
	}
	defer response.Body.Close()
	switch status := response.StatusCode; {
	case status/100 == 2:
		return nil
	case status == http.StatusNotFound || status == http.StatusGone:
		return notify.ErrGone
	default:
		return fmt.Errorf("%s answered %d", request.URL.Host, status)
	}
}

func (s *Sender) request(
	ctx context.Context, device notify.Device, notification wire.Notification,
) (*http.Request, error) {
	// What was stored is checked again, as the list of hosts may have shrunk since.
	origin, known := serviceOrigin(device.Address)
	to, err := parseKeys(device.Keys)
	if !known || err != nil {
		return nil, notify.ErrGone
	}
	payload, err := json.Marshal(notification)
	if err != nil {
		return nil, err
	}
	ephemeral, err := ecdh.P256().GenerateKey(rand.Reader)
	if err != nil {
		return nil, err
	}
	salt := make([]byte, saltLength)
	rand.Read(salt)
	body, err := encrypt(payload, to, ephemeral, salt)
	if err != nil {
		return nil, err
	}
	authorization, err := s.vapid.authorization(origin, time.Now())
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, device.Address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", authorization)
	request.Header.Set("Content-Encoding", "aes128gcm")
	request.Header.Set("Content-Type", "application/octet-stream")
	request.Header.Set("TTL", strconv.Itoa(int(wire.DefaultTTL/time.Second)))
	request.Header.Set("Urgency", "high")
	return request, nil
}
