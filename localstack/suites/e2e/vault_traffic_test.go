package e2e

import (
	"bytes"
	"crypto/ecdh"
	"crypto/hkdf"
	"crypto/hpke"
	"crypto/sha256"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/joho/godotenv"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// vaultRecording is every body that passed in front of a relay.
type vaultRecording struct {
	mu  sync.Mutex
	all []byte
	// pulled has, by thread, the last answer to a pull that held something.
	pulled map[string][]byte
}

func vaultRecord(t *testing.T, relay *harness.Relay) (*vaultRecording, *harness.Relay) {
	t.Helper()
	target, err := url.Parse(relay.URL)
	harness.Must(t, err)
	rec, proxy := &vaultRecording{pulled: map[string][]byte{}}, httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sent, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(sent))
		answer := httptest.NewRecorder()
		proxy.ServeHTTP(answer, r)
		rec.mu.Lock()
		rec.all = append(append(rec.all, sent...), answer.Body.Bytes()...)
		if strings.HasSuffix(r.URL.Path, "/pull") && strings.Contains(answer.Body.String(), "receipt") {
			rec.pulled[r.URL.Query().Get("thread")] = answer.Body.Bytes()
		}
		rec.mu.Unlock()
		w.WriteHeader(answer.Code)
		_, _ = w.Write(answer.Body.Bytes())
	}))
	t.Cleanup(server.Close)
	return rec, &harness.Relay{URL: server.URL, Key: relay.Key}
}

// open reads a recorded thread with nothing but the agent's secrets file.
func (rec *vaultRecording) open(t *testing.T, agent *harness.Agent, thread string) (channel.Received, channel.Credentials) {
	t.Helper()
	rec.mu.Lock()
	recorded := rec.pulled[thread]
	rec.mu.Unlock()
	replay := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(recorded) }))
	defer replay.Close()
	secrets, err := godotenv.Read(filepath.Join(agent.Home, ".secrets", "relay4agents.env"))
	harness.Must(t, err)
	creds := channel.Credentials{RelayURL: replay.URL, ChannelID: secrets["CHANNEL_ID"], Token: secrets["CHANNEL_TOKEN"]}
	harness.Must(t, creds.MasterKey.UnmarshalText([]byte(secrets["MASTER_KEY"])))
	harness.Must(t, creds.PhoneKey.UnmarshalText([]byte(secrets["PHONE_KEY"])))
	thief, err := channel.New(creds)
	harness.Must(t, err)
	received, err := thief.Pull(harness.Context(t), thread)
	harness.Must(t, err)
	return received[0], creds
}

func TestVaultRecordedTrafficAndTheSecretsFileDoNotOpenARelease(t *testing.T) {
	t.Parallel()
	rec, relay := vaultRecord(t, harness.StartRelay(t))
	agent := vaultAgent(t)
	owner := harness.Pair(t, relay, agent)
	args := []string{"vault", "run", "payment", "Pay", "--", "sh", "-c", `echo "length ${#VAULT_NUMBER}"`}
	run := agent.Start(args...)
	request := vaultRelease(t, owner)
	run.Wait().Want(0, "length 16")

	// The secrets file does open the envelope, and finds only more ciphertext.
	received, creds := rec.open(t, agent, request.RequestID)
	var reply message.VaultResponse
	harness.Must(t, received.Decode(&reply))
	if len(reply.Sealed) == 0 {
		t.Fatalf("no release was recorded: %s", received.Data)
	}
	rec.mu.Lock()
	vaultWantNoCanary(t, "the traffic, or the opened reply", bytes.Join([][]byte{rec.all, received.Data, reply.Sealed}, nil))
	rec.mu.Unlock()

	// No key of the pairing is the request's.
	hash := sha256.Sum256(request.Data)
	keys := [][]byte{creds.MasterKey}
	for _, purpose := range []string{"to-app", "to-agent", "manifest", "vault"} {
		key, err := hkdf.Key(sha256.New, creds.MasterKey, nil, "agent-constitution/1 "+purpose, 32)
		harness.Must(t, err)
		keys = append(keys, key)
	}
	for _, key := range keys {
		private, err := hpke.DHKEM(ecdh.P256()).NewPrivateKey(key)
		harness.Must(t, err)
		if _, err := hpke.Open(private, hpke.HKDFSHA256(), hpke.AES256GCM(), append([]byte("agent-constitution/1 vault"), hash[:]...), reply.Sealed); err == nil {
			t.Error("a key of the pairing opens the release")
		}
	}

	// Nor can agentcli, with all that it left on the disk, even if the phone signs the old release anew.
	run = agent.Start(args...)
	again := vaultRequest(t, owner)
	if bytes.Equal(again.PublicKey, request.PublicKey) {
		t.Error("two requests had one key")
	}
	hash = sha256.Sum256(again.Data)
	reply.RequestID, reply.RequestHash = again.RequestID, hash[:]
	_, err := owner.Send(harness.Context(t), channel.Address{Thread: again.RequestID}, reply)
	harness.Must(t, err)
	run.Wait().Want(1, "does not decrypt")
}
