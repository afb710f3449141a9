package main

import (
	"bufio"
	"bytes"
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// running is a relay on a free port.
type running struct {
	url, link string
	// stop ends it and returns its log.
	stop func() string
}

func start(t *testing.T, key string, args ...string) running {
	t.Setenv("RELAY_KEY", key)
	ctx, cancel := context.WithCancel(t.Context())
	output, stdout := io.Pipe()
	var log bytes.Buffer
	cmd, done := command(), make(chan error, 1)
	cmd.SetArgs(append([]string{"--listen", "127.0.0.1:0", "--data", t.TempDir()}, args...))
	cmd.SetOut(stdout)
	cmd.SetErr(&log)
	go func() {
		done <- cmd.ExecuteContext(ctx)
		_ = stdout.Close()
	}()
	lines := bufio.NewScanner(output)
	r := running{stop: sync.OnceValue(func() string {
		cancel()
		if lines.Scan() {
			t.Errorf("unexpected output: %s", lines.Text())
		}
		if err := <-done; err != nil {
			t.Error(err)
		}
		return log.String()
	})}
	t.Cleanup(func() { r.stop() })
	next := func(prefix string) string {
		if !lines.Scan() || !strings.HasPrefix(lines.Text(), prefix) {
			t.Fatalf("got the line %q, want %q", lines.Text(), prefix)
		}
		return strings.TrimPrefix(lines.Text(), prefix)
	}
	if r.url = next("listening on "); key == "" {
		r.link = next("setup link: ")
	}
	return r
}

// call returns the path that answered, after any redirect, and the body.
func call(ctx context.Context, method, url, token, body string) (path, answer string) {
	request := must(http.NewRequestWithContext(ctx, method, url, strings.NewReader(body)))
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		panic(err)
	}
	defer response.Body.Close()
	return response.Request.URL.Path, string(must(io.ReadAll(response.Body)))
}

func TestAKeyThatItMadeIsInTheLinkAndNotTheLog(t *testing.T) {
	r := start(t, "")
	base, key, _ := strings.Cut(r.link, "/#key=")
	_, health := call(t.Context(), "GET", r.url+"/health", key, "")
	_, page := call(t.Context(), "GET", r.url, "", "")
	if base != strings.Replace(r.url, "127.0.0.1", "localhost", 1) || !strings.Contains(health, `"keyValid":true`) || !strings.Contains(page, "<title>") {
		t.Errorf("got the link %s, the health %s and the page %.80s", r.link, health, page)
	}
	if log := r.stop(); strings.Contains(log, key) {
		t.Errorf("the log holds the key: %s", log)
	}
}

func TestStoppingAnswersAWaitingPull(t *testing.T) {
	// Nothing shows when a pull has begun, and one that has not is dropped, so this may take a second try.
	for range 20 {
		r := start(t, "key")
		open := func() string {
			_, opened := call(t.Context(), "POST", r.url+"/pair", "key", `{"offer":"x"}`)
			return opened
		}
		var app struct{ ChannelID, Token string }
		if err := json.Unmarshal([]byte(open()), &app); err != nil {
			t.Fatal(err)
		}
		conn := must(net.Dial("tcp", strings.TrimPrefix(r.url, "http://")))
		fmt.Fprintf(conn, "GET /channel/%s/pull?role=app&wait=30 HTTP/1.0\r\nAuthorization: Bearer %s\r\n\r\n", app.ChannelID, app.Token)
		open()
		r.stop()
		answer, _ := io.ReadAll(conn)
		if _ = conn.Close(); strings.HasSuffix(string(answer), "\r\n[]\n") {
			return
		}
	}
	t.Error("no pull was answered")
}

func TestAGuessableKeyIsWarnedOf(t *testing.T) {
	if log := start(t, "hunter2").stop(); !strings.Contains(log, "short enough to guess") || strings.Contains(log, "hunter2") {
		t.Errorf("got the log %q", log)
	}
}

func TestAKeyThatTheAppCannotTakeIsWarnedOf(t *testing.T) {
	if log := start(t, "several unrelated words in a row").stop(); !strings.Contains(log, "has a space") || strings.Contains(log, "unrelated") {
		t.Errorf("got the log %q", log)
	}
}

func TestABasePathMayBeStrippedOrNot(t *testing.T) {
	r := start(t, "", "--url", "https://relay.example/my/relay/")
	if !strings.HasPrefix(r.link, "https://relay.example/my/relay/#key=") {
		t.Errorf("got %s", r.link)
	}
	for _, path := range []string{"/health", "/my/relay/health"} {
		if _, health := call(t.Context(), "GET", r.url+path, "", ""); !strings.Contains(health, `"ok"`) {
			t.Errorf("%s: got %s", path, health)
		}
	}
	if path, page := call(t.Context(), "GET", r.url+"/my/relay", "", ""); path != "/my/relay/" || !strings.Contains(page, "<title>") {
		t.Errorf("got %.80s at %s", page, path)
	}
}

func TestOnlyTheProxysOwnHopIsBelieved(t *testing.T) {
	request := httptest.NewRequest(http.MethodGet, "/", nil)
	request.Header["X-Forwarded-For"] = []string{"192.0.2.1", "192.0.2.2, 192.0.2.3"}
	var got string
	trustProxy(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { got = r.RemoteAddr })).ServeHTTP(nil, request)
	if got != "192.0.2.3" {
		t.Errorf("got %s", got)
	}
}

func TestARenewedCertificateIsServedWithoutARestart(t *testing.T) {
	certFile, keyFile := filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
	write := func(path, kind string, der []byte, day int64) {
		if os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600) != nil || os.Chtimes(path, time.Time{}, time.Unix(day*86400, 0)) != nil {
			t.Fatal("cannot write", path)
		}
	}
	issue := func(day int64) *tls.Config {
		key := ed25519.NewKeyFromSeed(fmt.Appendf(nil, "%32d", day))
		template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
		der := must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))
		write(certFile, "CERTIFICATE", der, day)
		write(keyFile, "PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(key)), day)
		trust := &tls.Config{RootCAs: x509.NewCertPool(), MinVersion: tls.VersionTLS12}
		trust.RootCAs.AddCert(must(x509.ParseCertificate(der)))
		return trust
	}
	first := issue(1)
	r := start(t, "key", "--tls-cert", certFile, "--tls-key", keyFile)
	serves := func(trust *tls.Config) {
		t.Helper()
		client := http.Client{Transport: &http.Transport{TLSClientConfig: trust, DisableKeepAlives: true}}
		response, err := client.Get(r.url + "/health")
		if err != nil || response.Body.Close() != nil || response.TLS == nil {
			t.Fatal(r.url, err)
		}
	}
	serves(first)
	second := issue(2)
	serves(second)
	write(certFile, "CERTIFICATE", []byte("half written"), 3)
	serves(second)
}

func TestBadFlagsSayWhatToChange(t *testing.T) {
	for args, want := range map[string]string{
		"--push-rate 0":            "at least 1",
		"--url relay.example":      "https://",
		"--listen 8787":            "HOST:PORT",
		"--tls-cert a":             "tls-key",
		"--tls-cert a --tls-key b": "PEM",
		"serve":                    "unknown command",
	} {
		cmd := command()
		cmd.SetArgs(append([]string{"--data", t.TempDir()}, strings.Fields(args)...))
		if err := cmd.Execute(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", args, err)
		}
	}
}

func TestDailyBytesIsTheBudgetOfEachEnd(t *testing.T) {
	r := start(t, "a-relay-key-of-enough-length", "--daily-bytes", "10000")
	_, answer := call(t.Context(), "POST", r.url+"/pair", "a-relay-key-of-enough-length", `{"offer": "x"}`)
	var app struct{ ChannelID, Token string }
	if err := json.Unmarshal([]byte(answer), &app); err != nil {
		t.Fatal(err)
	}
	for _, push := range []struct {
		size int
		want string
	}{{6000, `"notified"`}, {6000, `"daily_limit"`}, {500, `"notified"`}} {
		body := `{"a":"` + strings.Repeat("x", push.size) + `"}`
		_, answer := call(t.Context(), "POST", r.url+"/channel/"+app.ChannelID+"/push?role=app", app.Token, body)
		if !strings.Contains(answer, push.want) {
			t.Errorf("%d bytes were answered %s", push.size, answer)
		}
	}
}
