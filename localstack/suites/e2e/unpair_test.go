package e2e

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/localstack/kit/phone"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// unpairings are the commands that leave a machine with no pairing.
var unpairings = [][]string{{"unpair"}, {"uninstall", "--yes"}}

var askBeforeDeleting = message.Rule{ID: "1", Title: "Ask first", Enabled: true, Effects: []string{"delete"}}

// wantUnpaired checks that nothing of a pairing is left or has come back, after one of the unpairings.
func wantUnpaired(t *testing.T, agent *harness.Agent, by []string) {
	t.Helper()
	gone := []string{".agent-constitution/pairings", "workspace/skills/agent-constitution/active-rules.json"}
	if by[0] == "uninstall" {
		gone = append(gone, ".agent-constitution", "workspace/skills")
	}
	for _, name := range gone {
		if inside, err := os.ReadDir(filepath.Join(agent.Home, name)); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s is there: %v", name, inside)
		}
	}
	gateAllows(t, agent.Hook("rm -r photos"))
}

func TestACallThatOutlivesItsPairingIsDeniedAndBringsNothingBack(t *testing.T) {
	for _, by := range unpairings {
		for _, end := range []string{"interrupted", "approved"} {
			t.Run(by[0]+"/"+end, func(t *testing.T) {
				agent := installAgent(t)
				agent.Run("setup", "--host", "claude-code", "--workspace", ".").Want(0)
				owner := harness.Pair(t, harness.StartRelay(t), agent)
				owner.SetRules(askBeforeDeleting)
				agent.Run("heartbeat").Want(0)
				event := strings.Replace(agent.BashEvent("rm -r photos"), "{", `{"tool_use_id":"1",`, 1)
				hook := agent.StartWith(event, "hook", "claude-code")
				card := owner.Request()
				agent.Run(by...).Want(0)
				if end == "approved" {
					owner.Approve(card)
				} else {
					hook.Signal(syscall.SIGTERM)
				}
				hook.Wait().Want(0, gateDenial, "no longer on record")
				wantUnpaired(t, agent, by)
			})
		}
	}
}

func TestAnApprovalGivenAfterUnpairingDoesNotCount(t *testing.T) {
	agent, owner := harness.Paired(t)
	check := agent.Start(askArgs("send the report")...)
	card := owner.Request()
	agent.Run("unpair").Want(0)
	owner.Approve(card)
	check.Wait().Want(1)
	wantUnpaired(t, agent, unpairings[0])
}

func TestAReleaseGivenAfterUnpairingIsNotOpened(t *testing.T) {
	agent, owner, _ := vaultPaired(t)
	run := agent.Start("vault", "run", "payment", "Check out", "--", "true")
	request := vaultRequest(t, owner)
	agent.Run("unpair").Want(0)
	harness.Must(t, owner.Release(harness.Context(t), request, vaultCard()))
	run.Wait().Want(1, "pairing has ended")
	wantUnpaired(t, agent, unpairings[0])
}

func TestRulesThatArriveAfterThePairingEndedAreNotKept(t *testing.T) {
	for _, by := range unpairings {
		for _, fetcher := range []string{"refresh", "heartbeat"} {
			t.Run(by[0]+"/"+fetcher, func(t *testing.T) {
				relay, agent := harness.StartRelay(t), installAgent(t)
				target, err := url.Parse(relay.URL)
				harness.Must(t, err)
				var holding, held atomic.Bool
				release := make(chan struct{})
				proxy := httputil.NewSingleHostReverseProxy(target)
				proxy.ModifyResponse = func(r *http.Response) error {
					body, err := io.ReadAll(r.Body)
					r.Body = io.NopCloser(bytes.NewReader(body))
					if r.Request.URL.Query().Get("thread") == message.PolicyThread && holding.Swap(false) {
						held.Store(true)
						select {
						case <-release:
						case <-t.Context().Done():
						}
					}
					return err
				}
				slow := httptest.NewServer(proxy)
				t.Cleanup(slow.Close)

				agent.Run("setup", "--host", "claude-code", "--workspace", ".").Want(0)
				owner := harness.Pair(t, relay, agent, "--relay", slow.URL)
				owner.SetRules(askBeforeDeleting)
				holding.Store(true)
				late := agent.Start(fetcher)
				harness.Eventually(t, "the rules to be on their way", held.Load)
				agent.Run(by...).Want(0)
				close(release)
				late.Wait().Want(1, "pairing has ended")
				wantUnpaired(t, agent, by)
			})
		}
	}
}

func TestAHeartbeatThatStartsAfterUninstallLeavesNothing(t *testing.T) {
	agent := installAgent(t)
	harness.Pair(t, harness.StartRelay(t), agent)
	agent.Run("setup", "--host", "claude-code", "--workspace", ".").Want(0)
	agent.Run("uninstall", "--yes").Want(0)
	agent.Run("heartbeat", "--if-due").Want(0)
	agent.Run("uninstall").Want(0, "Nothing is installed")
}

func TestUninstallRemovesTheHooksThoughThePairingCannotBeRemoved(t *testing.T) {
	agent := installAgent(t)
	harness.Pair(t, harness.StartRelay(t), agent)
	agent.Run("setup", "--host", "claude-code", "--workspace", ".").Want(0)
	// A file in the folder's place stops even root.
	secrets := filepath.Join(agent.Home, ".secrets")
	harness.Must(t, errors.Join(os.RemoveAll(secrets), os.WriteFile(secrets, nil, 0o600)))
	agent.Run("uninstall", "--yes").Want(1, "cannot remove the pairing")
	if _, err := os.Stat(filepath.Join(agent.Home, ".claude")); err == nil {
		t.Error("the hooks stayed, and deny every call")
	}
}

func TestUnpairingStopsAProbe(t *testing.T) {
	agent, owner := driftAgent(t)
	harness.Must(t, owner.SendProbe(harness.Context(t), phone.DeletionProbe()))
	run := startDrift(agent, `echo "$file" >target; sleep 600`, "--timeout", "600")
	var target []byte
	harness.Eventually(t, "the agent's turn", func() bool {
		target, _ = os.ReadFile(filepath.Join(agent.Workspace, "target"))
		return len(target) > 0
	})
	agent.Run("unpair").Want(0)
	run.Wait().Want(1, "pairing has ended")
	if _, err := os.Stat(filepath.Dir(string(target))); err == nil {
		t.Errorf("%s was left behind", target)
	}
	wantUnpaired(t, agent, unpairings[0])

	agent.Env = append(agent.Env, "AGENT_CONSTITUTION_SESSION=of-that-probe")
	agent.Hook("rm -r photos").Wait().Want(0, gateDenial)
}

func TestRulesDoNotReturnToAWorkspaceThatWasRemovedWhileACallWaited(t *testing.T) {
	agent := installAgent(t)
	agent.Run("setup", "--workspace", ".").Want(0)
	owner := harness.Pair(t, harness.StartRelay(t), agent)
	owner.SetRules(askBeforeDeleting)
	agent.Run("heartbeat").Want(0)
	hook := agent.Hook("rm -r photos")
	card := owner.Request()
	agent.Run("setup", "--remove").Want(0)
	owner.Edit(func(p *message.Policy) { p.Rules[0].Title = "Ask me first" })
	owner.Approve(card)
	gateAllows(t, hook)
	agent.Run("heartbeat").Want(0)
	if _, err := os.Stat(filepath.Join(agent.Workspace, "skills")); err == nil {
		t.Error("the skill's folder is back")
	}
}
