// Package openclaw runs the real OpenClaw in tests: one Gateway for the whole
// test binary, set up by agentcli in a scratch home, and talking to a scripted
// model. Tests share it, so they must not run in parallel. It makes no promise
// of stability.
package openclaw

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/agentconstitution/agent-constitution/localstack/hosts"
	"github.com/agentconstitution/agent-constitution/localstack/hosts/isolate"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

const (
	// The port is OpenClaw's default, and is free in our own namespace.
	address = "127.0.0.1:18789"
	token   = "test"
	// patience covers a start, or a held turn, on a loaded machine.
	patience = 3 * harness.Patience
)

// Isolate must be called before any test starts: OpenClaw has no switch for some of
// its look-ups.
func Isolate() { isolate.Network() }

// IsolateAsUser is Isolate for a test binary that goes on as isolate.AsUser. OpenClaw's
// first start finishes its installation, which only the user who installed it can do.
func IsolateAsUser() {
	Isolate()
	first := exec.Command(filepath.Join(harness.Root(), ".tools", "node", "bin", "node"), script(), "--version")
	first.Env = []string{"HOME=" + filepath.Join(os.TempDir(), "first")}
	_ = first.Run() // If this fails, the Gateway's start says why.
	isolate.AsUser()
}

func script() string {
	return filepath.Join(harness.Root(), ".tools", "openclaw", "node_modules", "openclaw", "openclaw.mjs")
}

// Gateway is the running OpenClaw, for one test.
type Gateway struct {
	// Agent is the Gateway's home and workspace. It is set up, and not paired.
	*harness.Agent
	Model *Model
	// Binary is the copy of agentcli that the plugins run.
	Binary string

	t testing.TB
}

var shared struct {
	once  sync.Once
	model Model
	ready bool
}

// Shared returns the Gateway, which the first caller starts. Whatever pairing
// the test makes ends with it.
func Shared(t testing.TB) *Gateway {
	t.Helper()
	return sharedGateway(t, false)
}

// SharedWithMail is Shared with hosts.MailServer in the workspace, if it is the first caller.
func SharedWithMail(t testing.TB) *Gateway {
	t.Helper()
	return sharedGateway(t, true)
}

func sharedGateway(t testing.TB, mail bool) *Gateway {
	t.Helper()
	scratch := isolate.Scratch(t)
	g := &Gateway{
		Agent: harness.NewAgent(t), Model: &shared.model, Binary: filepath.Join(scratch, "bin", "agentcli"), t: t,
	}
	g.Home = filepath.Join(scratch, "home")
	g.Workspace = filepath.Join(g.Home, ".openclaw", "workspace")
	path := filepath.Dir(g.Binary) + ":" + filepath.Dir(harness.Tool(t, "node", "node")) + ":" +
		filepath.Join(harness.Root(), ".tools", "openclaw", "node_modules", ".bin") + ":" + os.Getenv("PATH")
	g.Env = append(harness.Env(g.Home), "PATH="+path, "TMPDIR="+scratch, "DO_NOT_TRACK=1", "OPENCLAW_OFFLINE=1",
		"OPENCLAW_NO_AUTO_UPDATE=1", "OPENCLAW_DISABLE_BONJOUR=1", "OPENCLAW_SKIP_CHANNELS=1", "OPENCLAW_NO_RESPAWN=1")
	t.Cleanup(func() {
		if t.Failed() {
			log := g.Log()
			t.Logf("the end of the Gateway's log:\n%s", log[max(0, len(log)-6000):])
		}
	})
	shared.once.Do(func() { g.start(mail) })
	if !shared.ready {
		t.Fatal("the Gateway did not start")
	}
	t.Cleanup(func() {
		harness.Eventually(t, "the pairing's removal", func() bool {
			return os.RemoveAll(filepath.Join(g.Home, ".secrets")) == nil &&
				os.RemoveAll(filepath.Join(g.Home, ".agent-constitution", "pairings")) == nil
		})
	})
	g.Model.Script(t, nil)
	return g
}

// config is JSON5, as users' files are. Setup adds our plugins to it.
const config = `{
  update: { checkOnStart: false },
  telemetry: { enabled: false },
  logging: { file: "~/.openclaw/logs/openclaw.log" },
  discovery: { mdns: { mode: "off" } },
  cron: { enabled: false },
  gateway: {
    mode: "local", bind: "loopback", auth: { mode: "token", token: %q },
    http: { endpoints: { chatCompletions: { enabled: true } } },
  },
  models: {
    mode: "replace", catalogRefresh: { enabled: false },
    providers: { mock: {
      baseUrl: %q, apiKey: "x", api: "openai-completions", models: [{ id: "m", name: "m", contextWindow: 200000 }],
    } },
  },
  agents: { defaults: {
    model: { primary: "mock/m" }, heartbeat: { every: "0m" },
    compaction: { keepRecentTokens: 1, qualityGuard: { enabled: false } },
  } },
  // A test that needs the browser tool starts a Chromium on this port.
  browser: {
    attachOnly: true, ssrfPolicy: { allowedHostnames: ["localhost"] },
    defaultProfile: "test", profiles: { test: { cdpUrl: "http://127.0.0.1:18800" } },
  },
  mcp: { servers: {%s} },
  plugins: {
    allow: ["browser"], // without a list, every bundled plugin loads
    slots: { memory: "none" },
  },
}
`

func (g *Gateway) start(mail bool) {
	t := g.t
	harness.Must(t, os.MkdirAll(g.Workspace, 0o700))
	harness.Must(t, os.MkdirAll(filepath.Dir(g.Binary), 0o700))
	harness.Start(t, g.Exec("cp", harness.Bin(t, "agentcli"), g.Binary)).Wait().Want(0)
	model := httptest.NewServer(g.Model)
	servers := ""
	if mail {
		server := hosts.MailServer(t, g.Workspace)
		servers = fmt.Sprintf("mail: { command: %q, args: [%q, %q] }", server[0], server[1], server[2])
	}
	g.Write("../openclaw.json", fmt.Sprintf(config, token, model.URL+"/v1", servers))
	harness.Start(t, g.Exec(g.Binary, "setup", "--host", "openclaw")).Wait().Want(0, "openclaw gateway restart")

	// On a busy machine OpenClaw can miss a deadline of its own for a lease, and asks to be started again.
	err := g.run()
	for tries := 1; err != nil && tries < 4 &&
		strings.Contains(g.Log(), "lease heartbeat did not become ready"); tries++ {
		err = g.run()
	}
	harness.Must(t, err)
	shared.ready = true
}

// run starts the Gateway and waits until it is ready. Its error is that the Gateway exited.
func (g *Gateway) run() error {
	t := g.t
	log, err := os.Create(g.logPath())
	harness.Must(t, err)
	defer log.Close()
	gateway := g.Command("gateway", "run")
	gateway.Stdout, gateway.Stderr = log, log
	harness.Must(t, gateway.Start())
	exited := make(chan error, 1)
	go func() { exited <- gateway.Wait() }()
	for deadline := time.After(patience); !g.ready(); {
		select {
		case err := <-exited:
			return errors.Join(errors.New("the Gateway exited"), err)
		case <-deadline:
			t.Fatal("gave up waiting for the Gateway, and for the plugin's first tick")
		case <-time.After(200 * time.Millisecond):
		}
	}
	return nil
}

func (g *Gateway) ready() bool {
	if _, err := os.Stat(filepath.Join(g.Home, ".agent-constitution", "openclaw.pid")); err != nil {
		return false
	}
	response, err := http.Get("http://" + address + "/readyz")
	return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
}

func (g *Gateway) logPath() string { return filepath.Join(g.Home, "gateway.log") }

// Log returns what the Gateway has printed.
func (g *Gateway) Log() string {
	data, _ := os.ReadFile(g.logPath())
	return string(data)
}

// Command returns a command of OpenClaw's own command line.
func (g *Gateway) Command(args ...string) *exec.Cmd {
	return g.Exec(harness.Tool(g.t, "node", "node"), append([]string{script()}, args...)...)
}
