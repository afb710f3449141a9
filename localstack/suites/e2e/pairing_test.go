package e2e

import (
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/localstack/kit/phone"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

func TestAPairingIsReplacedOnlyByForceAndOnlyOnceConfirmed(t *testing.T) {
	relay, agent := harness.AnyRelay(t), harness.NewAgent(t)
	first := harness.Pair(t, relay, agent)
	secrets := filepath.Join(agent.Home, ".secrets", "relay4agents.env")
	if info, err := os.Stat(secrets); err != nil || info.Mode().Perm() != 0o600 {
		t.Fatalf("the secrets file: %v, %v", info, err)
	}

	var mistyped *harness.Process
	var spent string
	_, err := phone.Pair(harness.Context(t), t.TempDir(), relay.URL, relay.Key, func(code string) {
		agent.Run("pair", code, "--relay", relay.URL).Want(1, "--force")
		last := map[bool]string{true: "1", false: "0"}[strings.HasSuffix(code, "0")]
		mistyped, spent = agent.Start("pair", code[:len(code)-1]+last, "--force"), code
	})
	if err == nil {
		t.Fatal("the phone took a wrong password")
	}
	mistyped.Wait().Want(1, "did not match", "new one")
	agent.Run("pair", spent, "--force").Want(1, "already used")
	agent.Run("status").Want(0, first.ID())

	second := harness.Pair(t, relay, agent, "--force")
	first.Receive(new(message.Goodbye))
	agent.Run("status", "--json").Want(0, second.ID(), `"paired":true`)

	harness.Must(t, second.Revoke(harness.Context(t)))
	agent.Run(askArgs("after revocation")...).Want(1, "no longer accepts", "pair again")
}

func TestUnpairForgetsThePairingAndTellsThePhone(t *testing.T) {
	agent, owner := harness.Paired(t)
	agent.Run("unpair").Want(0, "Unpaired")
	owner.Receive(new(message.Goodbye))
	agent.Run("status", "--json").Want(0, `"paired":false`)
	wantStatus(t, agent.Run(askArgs("anything", "--json")...), "error")
}

func TestEverythingWorksThroughAnHTTPSProxy(t *testing.T) {
	relay, agent := harness.StartRelay(t), harness.NewAgent(t)
	target, err := url.Parse(relay.URL)
	harness.Must(t, err)
	// The test server's certificate is for example.com, a name that only the proxy is asked for.
	front := httptest.NewTLSServer(httputil.NewSingleHostReverseProxy(target))
	defer front.Close()
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		upstream, err := net.Dial("tcp", front.Listener.Addr().String())
		if err != nil || r.Method != http.MethodConnect || r.Host != "example.com:443" {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		defer upstream.Close()
		client, _, _ := http.NewResponseController(w).Hijack()
		defer client.Close()
		_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(client, upstream) }()
		_, _ = io.Copy(upstream, client)
	}))
	defer proxy.Close()

	agent.Env = append(agent.Env, "HTTPS_PROXY="+proxy.URL)
	agent.Run("pair", "CLAW-00000000", "--relay", "https://example.com").Want(1, "certificate is not trusted")
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: front.Certificate().Raw})
	agent.Env = append(agent.Env, "SSL_CERT_FILE="+agent.Write("authority.pem", string(authority)))

	owner := harness.Pair(t, relay, agent, "--relay", "https://example.com")
	agent.Run("status").Want(0, "https://example.com")
	check := agent.Start(askArgs("through the proxy")...)
	owner.Approve(owner.Request())
	check.Wait().Want(0)
}
