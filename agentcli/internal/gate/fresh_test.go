package gate

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/ask"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// denies wants each command denied with these words, and no card sent.
func (r rig) denies(words string, commands ...string) {
	r.t.Helper()
	for _, command := range commands {
		harness.Contains(r.t, r.Decide(r.t.Context(), r.bash(command)), words)
	}
	if n := r.Phone.Waiting(message.Check{}); n != 0 {
		r.t.Fatalf("%d cards were sent", n)
	}
}

func (r rig) pause() message.Policy { return r.Phone.Edit(func(p *message.Policy) { p.Paused = true }) }

// relayAnswers stands in for the relay until the function that it returns is called.
func (r rig) relayAnswers(answer func(w http.ResponseWriter, req *http.Request, honest http.Handler)) (restore func()) {
	r.Tamper.Store(&answer)
	return func() { r.Tamper.Store(nil) }
}

func TestRulesThatWereHeldAndAreLostDenyEveryCall(t *testing.T) {
	for name, lose := range map[string]func(string) error{"emptied": func(path string) error { return os.Truncate(path, 0) }, "removed": os.Remove} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, message.Rule{ID: "t", Enabled: true, Triggers: []string{"payroll"}})
			harness.Must(t, lose(r.Agent.Path("policy.json")))
			r.denies("open the app", "payroll run", "ls", "ls")
			if r.flush(); r.Phone.Waiting(message.Alert{}) != 1 {
				t.Fatal("the owner was not told, once")
			}
			r.Phone.SetRules()
			r.allows("ls")
		})
	}
}

// rawPolicy is a policy that the phone signs as it is.
type rawPolicy map[string]any

func (rawPolicy) MessageType() string { return message.Policy{}.MessageType() }

func TestAPolicyWithAMalformedRuleDeniesAndIsReported(t *testing.T) {
	r := newRig(t)
	_, err := r.Phone.Send(t.Context(), channel.Address{Thread: message.PolicyThread},
		rawPolicy{"version": 9, "paused": true, "rules": []any{map[string]any{"triggers": "rm"}}})
	harness.Must(t, err)
	r.refresh()
	r.denies("not in a form", "ls")
	var beat message.Heartbeat
	if r.gate().Report(t.Context(), &beat); beat.PolicyVersion != 9 || len(beat.Faults) != 1 || !slices.Contains(beat.Can, message.CanNever) {
		t.Fatalf("the heartbeat says %+v", beat)
	}
}

func TestAPolicyThatCannotBeStoredStillApplies(t *testing.T) {
	r := newRig(t)
	unlock, err := state.Lock(t.Context(), r.Agent.Path("policy.lock"))
	harness.Must(t, err)
	defer unlock()
	r.pause()
	r.Advance(2 * time.Minute)
	r.denies("paused", "rm -rf photos", "rm -rf letters")
}

func TestAPauseStopsAnIdleAgentsNextEffect(t *testing.T) {
	r := newRig(t)
	r.pause()
	r.Advance(2 * time.Minute)
	var requests atomic.Int32
	r.relayAnswers(func(w http.ResponseWriter, req *http.Request, honest http.Handler) {
		requests.Add(1)
		honest.ServeHTTP(w, req)
	})
	if r.allows("cat src/main.go > copy.go"); requests.Load() != 0 {
		t.Fatal("a call with no effect used the network")
	}
	r.denies("paused", "npm publish")
}

func TestASlowRelayStillEndsAGrant(t *testing.T) {
	r := newRig(t, deleting)
	r.grant(r.asks("rm a"), 0)
	r.pause()
	r.relayAnswers(func(w http.ResponseWriter, req *http.Request, honest http.Handler) {
		if req.Method == http.MethodPost { // The ack never returns.
			_, _ = io.Copy(io.Discard, req.Body)
			<-req.Context().Done()
			return
		}
		time.Sleep(1100 * time.Millisecond)
		honest.ServeHTTP(w, req)
	})
	harness.Contains(t, r.Decide(t.Context(), r.bash("rm a")), "paused")
}

func TestAnApprovalIsJudgedAgainByTheNewestRules(t *testing.T) {
	forbid := deleting
	forbid.Action = message.ActionNever
	for want, meanwhile := range map[string]func(rig){
		"paused":    func(r rig) { r.pause() },
		"forbidden": func(r rig) { r.Phone.SetRules(forbid) },
		"changed":   func(r rig) { r.write("tidy.sh", "rm -r ~/photos") },
	} {
		r := newRig(t, deleting)
		r.write("tidy.sh", "rm src/a")
		card, done := r.waiting("sh tidy.sh")
		meanwhile(r)
		r.Phone.Approve(card)
		harness.Contains(t, <-done, want)
		if status := r.fate(card); status.State != message.StateWithdrawn || status.Why != want {
			t.Errorf("the phone was told %+v", status)
		}
	}
}

func TestAGrantDoesNotOutrunADenial(t *testing.T) {
	r := newRig(t, deleting)
	denied, covered := r.asks("rm src/b"), r.asks("rm src/c")
	r.Phone.Deny(denied, "Not that one")
	r.grant(r.asks("rm src/a"), 1)
	r.gate().Tidy(t.Context())
	if status := r.fate(covered); status.Why != message.WhyGranted {
		t.Fatalf("the phone was told %+v", status)
	}
	r.denies("Not that one", "rm src/b")
	r.allows("rm src/b")
}

func TestAChecksGrantCoversOnlyThatQuestion(t *testing.T) {
	r := newRig(t, deleting)
	tidy := Question{Rule: "r", Action: "Tidy up", Command: "rm src/a"}
	r.check(tidy, ask.Pending)
	r.grant(r.Phone.Request(), 0)
	r.check(tidy, ask.Approved)
	r.allows("rm src/a")
	r.check(Question{Rule: "r", Action: "Buy a laptop", Command: "rm src/a"}, ask.Pending)
}

func TestAnExactGrantDoesNotFollowALink(t *testing.T) {
	r := newRig(t, deleting)
	point := func(at string) {
		_ = os.Remove(r.Dir + "/cur")
		harness.Must(t, os.Symlink(at, r.Dir+"/cur"))
	}
	point("src")
	r.grant(r.asks("rm -rf cur/"), 0)
	r.allows("rm -rf cur/")
	point(string(r.Home) + "/photos")
	r.asks("rm -rf cur/")
}

func TestAGrantThatEndedStaysEnded(t *testing.T) {
	r := newRig(t, deleting)
	r.grant(r.asks("rm src/a"), 1)
	r.Phone.SetRules()
	r.refresh()
	r.allows("ls")
	r.Phone.SetRules(deleting)
	r.refresh()
	r.grant(r.asks("rm src/b"), 1)

	r.Advance(11 * time.Minute)
	r.allows("ls")
	r.Advance(-10 * time.Minute)
	r.asks("rm src/c")
}

func TestParallelFlushesPushEachUseOnce(t *testing.T) {
	r := newRig(t, deleting)
	r.grant(r.asks("rm src/a"), 1)
	var pushes atomic.Int32
	r.relayAnswers(func(w http.ResponseWriter, req *http.Request, honest http.Handler) {
		if strings.HasPrefix(req.URL.Query().Get("id"), "use.") {
			pushes.Add(1)
		}
		honest.ServeHTTP(w, req)
	})
	var calls sync.WaitGroup
	for i := range 24 {
		calls.Go(func() {
			if denial := r.Decide(t.Context(), r.bash(fmt.Sprint("rm src/f", i))); denial != "" || r.Agent.Flush(t.Context()) != nil {
				t.Error("not granted and flushed: ", denial)
			}
		})
	}
	if calls.Wait(); pushes.Load() != 24 {
		t.Fatalf("%d pushes", pushes.Load())
	}
}

func TestACaptivePortalLosesNoUse(t *testing.T) {
	r := newRig(t, deleting)
	r.grant(r.asks("rm a"), 0)
	r.allows("rm a")
	restore := r.relayAnswers(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		_, _ = io.WriteString(w, `{"login":true}`)
	})
	brief, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	if r.Agent.Flush(brief) == nil {
		t.Fatal("the portal passed for the relay")
	}
	restore()
	if r.flush(); r.Phone.Waiting(message.GrantUse{}) != 1 {
		t.Fatal("the use was lost")
	}
}

func TestADamagedPairingDoesNotLetThisComputerAnswer(t *testing.T) {
	r := newRig(t, deleting)
	r.write(".agent-constitution.toml", "faulty")
	harness.Must(t, os.Truncate(r.Home.SecretsPath(), 0))
	r.denies("pair again", "ls", "echo > .agent-constitution.toml")
}

func TestAnApprovalWaitsForRulesThatAreKnownToHaveChanged(t *testing.T) {
	r := newRig(t, deleting)
	a, b := r.asks("rm a"), r.asks("rm b")
	harness.Must(t, r.Phone.Wake(t.Context(), r.Phone.Edit(func(*message.Policy) {}), a, b))
	r.Phone.Approve(a)
	r.Phone.Approve(b)
	restore := r.relayAnswers(func(w http.ResponseWriter, req *http.Request, honest http.Handler) {
		if req.URL.Query().Get("thread") == message.PolicyThread {
			_, _ = io.WriteString(w, "[]")
		} else {
			honest.ServeHTTP(w, req)
		}
	})
	r.denies("could not be fetched", "rm a")
	r.gate().Tidy(t.Context())
	r.denies("could not be fetched", "rm a", "rm b")
	restore()
	r.allows("rm a", "rm b")
}
