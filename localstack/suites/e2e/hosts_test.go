package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

func TestGuardNeedsNoPairingAndFollowsItsSettings(t *testing.T) {
	t.Parallel()
	agent := installAgent(t)
	prints := func(want string, args ...string) {
		t.Helper()
		if got := agent.Run(append([]string{"guard"}, args...)...).Want(0).Stdout; got != want {
			t.Errorf("guard %v printed %q, want %q", args, got, want)
		}
	}
	prints("")
	agent.Run("setup", "--only", "rule-guard").Want(0, "rules.md does not exist")
	agent.Run("doctor").Want(1, "rules.md does not exist")
	agent.Write("../.openclaw/rules.md", agent.Read("../.openclaw/extensions/rule-guard/rules.example.md"))
	prints("- Answer in the language that I wrote in.\n- Say what you checked, and what you only assumed.\n")
	harness.Contains(t, agent.Read("../.openclaw/logs/rule-guard.log"), `"missing_file"`, `"injected","activeRules":2`)
	agent.Run("doctor").Want(0, "2 active")

	agent.Write("mine.md", "Be brief.\n")
	agent.Run("guard", "--rules-path", "mine.md").Want(0, "has no marker")
	prints("Be brief.\n", "--rules-path", "~/workspace/mine.md", "--rules-marker", "", "--log-path", "mine.log")
	harness.Contains(t, agent.Read("mine.log"), `"injectedChars":9`)
	const settings = `{"rulesPath": "~/workspace/mine.md", "rulesMarker": "", "injectAs": "appendContext"}`
	prints(`{"appendContext":"Be brief."}`+"\n", "--json", "--settings", settings)
	agent.Write("../.openclaw/openclaw.json", `{plugins: {entries: {"rule-guard": {config: `+settings+`}}}}`)
	prints("Be brief.\n")
	agent.Run("guard", "--inject-as", "sideways").Want(1, "prependSystemContext")
	agent.Run("guard", "--rules-path", agent.Write("big.md", strings.Repeat("a", 1<<20+1))).Want(1, "1 MiB")
}

func TestSetupRefusesBadFlagsAndRemovesItselfWhilePaired(t *testing.T) {
	t.Parallel()
	agent, owner := harness.Paired(t)
	agent.Run("setup", "--host", "emacs").Want(1, "claude-code")
	agent.Run("setup", "--only", "vault").Want(1, "rule-guard")
	agent.Run("setup", "--relay", "http://example.com").Want(1)
	owner.SetRules()
	agent.Run("refresh").Want(0)
	harness.Must(t, os.RemoveAll(filepath.Join(agent.Workspace, "skills")))
	agent.Run("setup", "--host", "claude-code").Want(0)
	harness.Contains(t, agent.Read("skills/agent-constitution/active-rules.json"), `"rules"`)
	agent.Run("setup").Want(0, "Nothing to change")
	agent.Run("setup", "--remove").Want(0)
	if left, err := os.ReadDir(agent.Workspace); err != nil || len(left) > 0 {
		t.Errorf("left %v (%v)", left, err)
	}
}

// hostsWithDevice stands before a relay, and says that a device is registered.
// A real registration would make the relay call a push service.
func hostsWithDevice(t *testing.T, relay *harness.Relay) *harness.Relay {
	t.Helper()
	target, err := url.Parse(relay.URL)
	harness.Must(t, err)
	mux := http.NewServeMux()
	mux.Handle("/", httputil.NewSingleHostReverseProxy(target))
	mux.HandleFunc("GET /channel/{id}/device", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"kind":"webpush"}`) })
	server := httptest.NewServer(mux)
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	return &harness.Relay{URL: server.URL, Key: relay.Key}
}

func TestDoctorNamesEachProblemAndItsFix(t *testing.T) {
	t.Parallel()
	relay, agent := harness.StartRelay(t), installAgent(t)
	agent.Run("doctor").Want(1, "not paired", "Fix: tap Pair agent", "Fix: run `agentcli setup")
	agent.Run("setup", "--host", "claude-code").Want(0)
	harness.Pair(t, relay, agent)
	agent.Run("doctor").Want(1, "Fix: turn on notifications", "no rules have arrived")
	owner := harness.Pair(t, hostsWithDevice(t, relay), agent, "--force")
	owner.SetRules()
	agent.Run("doctor").Want(0, "on this machine", "No problems")

	secrets := filepath.Join(agent.Home, ".secrets", "relay4agents.env")
	harness.Must(t, os.Chmod(secrets, 0o644))
	agent.Write("AGENTS.md", "Anything goes.\n")
	policies, _ := filepath.Glob(filepath.Join(agent.Home, ".agent-constitution", "pairings", "*", "policy.json"))
	harness.Must(t, os.WriteFile(policies[0], []byte(`{"version":1,"data":{}}`), 0o600))
	agent.Run("setup", "--host", "openclaw", "--workspace", filepath.Join(agent.Home, "other")).Want(0)
	agent.Run("doctor").Want(1, "chmod 600 "+secrets, "AGENTS.md is missing, changed", "cannot be trusted", "not loaded in a running Gateway", "Problems found: 4")
}

func TestAMovedBinaryBlocksCallsAndFailsDoctor(t *testing.T) {
	t.Parallel()
	agent := installAgent(t)
	installed := filepath.Join(agent.Home, "owner's tools")
	harness.Start(t, agent.Exec("cp", harness.Bin(t, "agentcli"), installed)).Wait().Want(0)
	harness.Start(t, agent.Exec(installed, "setup", "--host", "claude-code")).Wait().Want(0)
	list := map[string]any{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": map[string]string{"command": "ls"}}
	claudeFire(t, agent, list).Wait().Want(0)

	harness.Must(t, os.Rename(installed, installed+".moved"))
	claudeFire(t, agent, list).Wait().Want(2)
	agent.Run("doctor").Want(1, installed+", which is missing", "Fix: run `agentcli setup --host claude-code")
	agent.Run("setup").Want(0, "Restart Claude Code")
	claudeFire(t, agent, list).Wait().Want(0)
}

func TestTheFirstTickOfAGatewayTellsThePhoneThatThePluginIsLoaded(t *testing.T) {
	t.Parallel()
	agent := installAgent(t)
	owner := harness.Pair(t, harness.StartRelay(t), agent)
	agent.Run("setup", "--host", "openclaw").Want(0)
	await := func(problems int) {
		t.Helper()
		for beat := (message.Heartbeat{}); len(beat.Hooks) != 1 || len(beat.Hooks[0].Problems) != problems; {
			beat = message.Heartbeat{}
			owner.Receive(&beat)
		}
	}
	agent.Run("doctor").Want(1, "not loaded in a running Gateway")
	await(1)
	agent.StartWith(`{"event":"tick"}`, "hook", "openclaw").Wait().Want(0, "{}")
	await(0)
}
