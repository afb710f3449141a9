package channel

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/agentconstitution/agent-constitution/shared/internal/wire"
)

const (
	maxAnswer    = 8 << 20
	attemptLimit = 15 * time.Second
	firstBackoff = 50 * time.Millisecond
	maxBackoff   = 3 * time.Second
)

var (
	// ErrRevoked means that the relay does not know the channel or its token.
	ErrRevoked = errors.New("the relay no longer accepts this pairing")
	// ErrUnreachable means that the context ended while the relay could not be
	// reached, or kept failing.
	ErrUnreachable = errors.New("cannot reach the relay")
)

// RelayError is a refusal by the relay, with its stable code.
type RelayError struct {
	Status  int
	Code    string
	Message string
}

// Error quotes and shortens the relay's words, since a model may read them.
func (e *RelayError) Error() string {
	if e.Code == "" {
		return fmt.Sprintf("the server answered HTTP %d, and not as a relay would; check the relay's address", e.Status)
	}
	return fmt.Sprintf("the relay answered %.40q: %.200q", e.Code, e.Message)
}

// Relay is a relay's address. Its calls retry network failures, 429 and 5xx
// until their context ends, so give each a deadline. The relay's daily limit
// is not waited out: it is a RelayError at once.
type Relay struct {
	base string
}

// NewRelay checks a relay's address as a person may type or paste it. It must
// be HTTPS, or HTTP on loopback. A fragment, as in a setup string, is dropped.
func NewRelay(address string) (*Relay, error) {
	address, _, _ = strings.Cut(strings.TrimSpace(address), "#")
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || !plain(address, ":/[]%~") {
		return nil, errors.New("the relay's address must look like https://relay.example.com/prod; " +
			"copy it from the app's pairing screen")
	}
	relay := &Relay{base: strings.TrimRight(u.String(), "/")}
	if u.Scheme != "https" && (u.Scheme != "http" || !relay.Local()) {
		return nil, fmt.Errorf("the relay's address %q is not HTTPS; use https://, or http:// only for localhost",
			relay.base)
	}
	return relay, nil
}

// URL returns the address, without a final slash.
func (r *Relay) URL() string { return r.base }

// Local reports whether the relay is on this machine.
func (r *Relay) Local() bool {
	u, err := url.Parse(r.base)
	if err != nil {
		return false
	}
	ip, err := netip.ParseAddr(u.Hostname())
	return strings.EqualFold(u.Hostname(), "localhost") || err == nil && ip.IsLoopback()
}

// Version asks the relay for its release, and fails if it speaks another protocol.
func (r *Relay) Version(ctx context.Context) (string, error) {
	var health wire.Health
	if err := r.do(ctx, healthCall(), &health); err != nil {
		return "", err
	}
	if health.Protocol != wire.Version {
		return "", fmt.Errorf("the relay speaks protocol %d and this program speaks %d; upgrade the older one",
			health.Protocol, wire.Version)
	}
	return health.Version, nil
}

// A call is one HTTP request. The body is JSON already.
type call struct {
	method, path, token string
	query               url.Values
	body                []byte
	wait                time.Duration
}

func healthCall() call { return call{method: http.MethodGet, path: "/health"} }

// transient is a failure that is worth another try, no sooner than after.
type transient struct {
	error
	after time.Duration
}

func (r *Relay) do(ctx context.Context, c call, answer any) error {
	var last error
	for backoff := firstBackoff; ; backoff = min(2*backoff, maxBackoff) {
		start := time.Now()
		err := r.attempt(ctx, c, answer)
		failure, again := errors.AsType[transient](err)
		if !again {
			return err
		}
		// An attempt that the caller cut short says nothing against the relay, and
		// a pull that was being held says that it is back.
		if ctx.Err() == nil {
			last = failure.error
		} else if c.wait > 0 && time.Since(start) > time.Second {
			last = nil
		}
		// Waits may be holding all of a small account's Lambdas, which would starve the pushes.
		if _, busy := errors.AsType[*RelayError](failure.error); busy && c.wait > 0 {
			c.wait = 0
			c.query.Set("wait", "0")
		}
		if sleep(ctx, failure.after+jitter(backoff)) == nil {
			continue
		}
		if last == nil {
			return fmt.Errorf("no answer from the relay at %s: %w", r.base, ctx.Err())
		}
		return fmt.Errorf("%w at %s: %w", ErrUnreachable, r.base, last)
	}
}

func (r *Relay) attempt(ctx context.Context, c call, answer any) error {
	ctx, cancel := context.WithTimeout(ctx, c.wait+attemptLimit)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, c.method, r.base+c.path, bytes.NewReader(c.body))
	if err != nil {
		return err
	}
	req.URL.RawQuery = c.query.Encode()
	req.Header.Set("Content-Type", "application/json")
	if c.token != "" {
		req.Header.Set("Authorization", "Bearer "+c.token)
	}
	// The transport alone, unlike a client, follows no redirect.
	resp, err := http.DefaultTransport.RoundTrip(req)
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return fmt.Errorf("the relay's certificate is not trusted; for a private authority set SSL_CERT_FILE: %w", err)
	}
	if err != nil {
		return transient{error: err}
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxAnswer))
	if err != nil {
		return transient{error: err}
	}
	if resp.StatusCode/100 != 2 {
		return refusal(resp, body)
	}
	if !decodeAnswer(c, body, answer) {
		return transient{error: &RelayError{Status: resp.StatusCode}}
	}
	// Anyone can say {}. A relay that does not name itself beside it is asked what it is.
	if answer == nil && resp.Header.Get(wire.ProtocolHeader) == "" {
		return r.attempt(ctx, healthCall(), new(wire.Health))
	}
	return nil
}

func refusal(resp *http.Response, body []byte) error {
	if resp.StatusCode/100 == 3 {
		return fmt.Errorf("the relay's address redirects to %.200q, and redirects are not followed; "+
			"use the relay's final address", resp.Header.Get("Location"))
	}
	var said wire.Error
	_ = json.Unmarshal(body, &said) // A proxy's error page has no code, which RelayError reports.
	err := &RelayError{Status: resp.StatusCode, Code: said.Code, Message: said.Message}
	if resp.StatusCode != http.StatusTooManyRequests && resp.StatusCode < 500 || said.Code == wire.CodeDailyLimit {
		return err
	}
	seconds, _ := strconv.ParseUint(resp.Header.Get("Retry-After"), 10, 16)
	return transient{error: err, after: time.Duration(seconds) * time.Second}
}

func hasCode(err error, code string) bool {
	refused, ok := errors.AsType[*RelayError](err)
	return ok && refused.Code == code
}

func jitter(d time.Duration) time.Duration { return d/2 + rand.N(d/2+1) }

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err()
}
