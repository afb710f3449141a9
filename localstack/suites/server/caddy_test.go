//go:build server

package server

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/browser"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

// The options keep Caddy on one loopback port, and out of the machine's trust store.
const caddyfile = `{
	admin off
	skip_install_trust
	auto_https disable_redirects
	servers {
		protocols h1 h2
	}
}
%s {
	bind 127.0.0.1
	tls internal
	reverse_proxy %s
}
`

// startCaddy returns Caddy's address, and the certificate of its local authority.
func startCaddy(t *testing.T, relay *harness.Relay) (url, authority string) {
	port, err := harness.FreePort()
	harness.Must(t, err)
	url, home := "https://localhost:"+port, t.TempDir()
	config := fmt.Appendf(nil, caddyfile, url, strings.Replace(relay.URL, "http://localhost", "127.0.0.1", 1))
	harness.Must(t, os.WriteFile(filepath.Join(home, "Caddyfile"), config, 0o600))
	cmd := exec.Command("caddy", "run")
	cmd.Dir, cmd.Env = home, append(harness.Env(home), "XDG_DATA_HOME="+home)
	harness.Start(t, cmd).Await("certificate obtained successfully")
	return url, filepath.Join(home, "caddy/pki/authorities/local/root.crt")
}

// launchTrusting starts a browser in a home whose certificate database holds an authority.
func launchTrusting(t *testing.T, authority string) *browser.Page {
	home := t.TempDir()
	database := filepath.Join(home, ".pki", "nssdb")
	harness.Must(t, os.MkdirAll(database, 0o700))
	harness.Start(t, exec.Command("certutil", "-d", "sql:"+database, "-N", "--empty-password")).Wait().Want(0)
	harness.Start(t, exec.Command("certutil", "-d", "sql:"+database, "-A", "-t", "C,,", "-n", "caddy", "-i", authority)).Wait().Want(0)
	t.Setenv("HOME", home)
	return browser.Launch(t)
}

func TestTheMainJobWorksBehindCaddy(t *testing.T) {
	relay, agent := harness.StartRelay(t, "--behind-proxy"), harness.NewAgent(t)
	url, authority := startCaddy(t, relay)
	front := &harness.Relay{URL: url, Key: relay.Key}
	harness.Eventually(t, "Caddy to serve its certificate", func() bool {
		return strings.Contains(harness.Curl(t, "GET", url+"/health", "").Body, "unknown authority")
	})
	agent.Run("pair", "CLAW-AAAAAAAA", "--relay", url).Want(1, "SSL_CERT_FILE")
	agent.Env = append(agent.Env, "SSL_CERT_FILE="+authority)

	app := launchTrusting(t, authority)
	app.SetUp(front)
	app.Pair(front, agent)
	app.WaitInstalled()
	app.WaitUntil(`location.protocol === "https:" && isSecureContext`)

	ask := func(action string, more ...string) *harness.Process {
		return agent.Start(append([]string{"check", "--rule", "Deploy", "--action", action, "--timeout", "120"}, more...)...)
	}
	check := ask("A long one", "--command", "echo "+strings.Repeat("0123456789", 6000))
	app.TapIn("A long one", "Approve")
	check.Wait().Want(0, "APPROVED")

	// While the relay is away Caddy answers 502, which neither end may take for the end of the pairing.
	check = ask("Across a restart")
	app.Wait("Across a restart")
	relay.Kill()
	app.TapIn("Across a restart", "Deny")
	app.Wait("not sent yet")
	relay.Restart()
	check.Wait().Want(1, "DENIED")
}
