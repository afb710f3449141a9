package rig

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

// PushOrigin is the push service that a PushService plays.
const PushOrigin = "https://" + pushHost

const pushHost = "fcm.googleapis.com"

// Delivery is one Web Push request.
type Delivery struct {
	Header http.Header
	Body   []byte
}

// PushService receives the functions' Web Push. They have no switch for tests:
// they reach it as their HTTPS proxy, which leads every tunnel to one loopback server.
type PushService struct {
	proxy, certificate string

	mu         sync.Mutex
	status     int
	deliveries []Delivery
}

func startPushService(t testing.TB) *PushService {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	harness.Must(t, err)
	template := &x509.Certificate{DNSNames: []string{pushHost}, NotAfter: time.Now().Add(24 * time.Hour)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	harness.Must(t, err)
	p := &PushService{certificate: filepath.Join(t.TempDir(), "push.pem"), status: http.StatusCreated}
	harness.Must(t, os.WriteFile(p.certificate, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), 0o600))

	service := httptest.NewUnstartedServer(http.HandlerFunc(p.receive))
	service.TLS = &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: key}}}
	service.StartTLS()
	t.Cleanup(service.Close)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		tunnel(w, service.Listener.Addr())
	}))
	t.Cleanup(proxy.Close)
	p.proxy = proxy.URL
	return p
}

func tunnel(w http.ResponseWriter, to net.Addr) {
	server, err := net.Dial(to.Network(), to.String())
	if err != nil {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	defer server.Close()
	client, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer client.Close()
	// Either end's error only ends the tunnel.
	_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
	go func() { _, _ = io.Copy(client, server) }()
	_, _ = io.Copy(server, client)
}

func (p *PushService) receive(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // A short one fails to decrypt.
	p.mu.Lock()
	defer p.mu.Unlock()
	p.deliveries = append(p.deliveries, Delivery{r.Header, body})
	w.WriteHeader(p.status)
}

// Answer sets the status that later requests get.
func (p *PushService) Answer(status int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.status = status
}

// Deliveries returns every request so far.
func (p *PushService) Deliveries() []Delivery {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.deliveries)
}
