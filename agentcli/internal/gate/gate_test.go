package gate

import (
	"encoding/json"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/approval"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/pairtest"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/policy"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/localstack/kit/phone"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// rig is a gate that does not wait, and its owner.
type rig struct {
	Gate
	*pairtest.Pair
	t *testing.T
}

func newRig(t *testing.T, list ...message.Rule) rig {
	r := rig{scratch(t), pairtest.New(t), t}
	r.Policy = policy.Store{Pairing: r.Agent, Now: r.Now}
	r.Phone.SetRules(list...)
	r.refresh()
	return r
}

// refresh has no one-second limit, which a loaded machine could miss.
func (r rig) refresh() { harness.Must(r.t, r.Policy.Refresh(harness.Context(r.t))) }

func (r rig) allows(commands ...string) {
	r.t.Helper()
	for _, command := range commands {
		if denial := r.Decide(r.t.Context(), bash(r.Gate, command)); denial != "" {
			r.t.Fatalf("%s: %s", command, denial)
		}
	}
}

// asks returns the card of the last command.
func (r rig) asks(commands ...string) (card phone.Request) {
	r.t.Helper()
	for _, command := range commands {
		if denial := r.Decide(r.t.Context(), bash(r.Gate, command)); !strings.HasPrefix(denial, "PENDING") {
			r.t.Fatalf("%s: got %q", command, denial)
		}
		card = r.Phone.Request()
	}
	return card
}

func (r rig) grant(card phone.Request, offer int, others ...phone.Request) {
	r.t.Helper()
	harness.Must(r.t, r.Phone.Grant(r.t.Context(), card, offer, 600, others...))
	r.refresh()
}

func (r rig) flush() { harness.Must(r.t, r.Agent.Flush(harness.Context(r.t))) }

func TestOneCardCoversEveryDirectiveOfACall(t *testing.T) {
	r := newRig(t, deleting, pushing)
	const command = "rm -r src && git push origin main"
	card := r.asks(command)
	if card.Source != message.SourceGate || card.Command != command || card.Cwd != r.Env.Dir || card.Params != "" ||
		len(card.Directives) != 2 || len(card.Findings) != 2 || len(card.GrantOffers) != 1 {
		t.Fatalf("the card is %s", card.Data)
	}
	r.Phone.Deny(card, "Keep src")
	harness.Contains(t, r.Decide(t.Context(), bash(r.Gate, command)), "DENIED", "do not try another way", "Keep src")
}

func TestAnExactGrantCoversALoopAndNothingElse(t *testing.T) {
	r := newRig(t, deleting)
	r.grant(r.asks("rm src/db.sqlite"), 0)
	for range 40 {
		r.allows("rm src/db.sqlite")
	}
	r.flush()
	if uses := r.Phone.Waiting(message.GrantUse{}); uses != 40 {
		t.Fatalf("the owner heard of %d uses", uses)
	}
	r.asks("rm src/db.sqlite src/main.go", "rm -r src/db.sqlite", "sh -c 'rm src/db.sqlite'")

	withEnv, _ := json.Marshal(map[string]any{"command": "rm src/db.sqlite", "env": map[string]string{"PATH": "."}})
	harness.Contains(t, r.Decide(t.Context(), examine(r.Gate, "exec", withEnv)), "PENDING")
	harness.Contains(t, r.Phone.Request().Params, "PATH")

	elsewhere := r
	elsewhere.Env.Dir += "/src"
	elsewhere.asks("rm src/db.sqlite")
}

func TestAGrantEndsWithItsTimeOrItsRevocation(t *testing.T) {
	r := newRig(t, deleting)
	r.Advance(time.Hour) // The agent's clock is not the phone's.
	r.grant(r.asks("rm a"), 0)
	r.Advance(5 * time.Minute)
	r.allows("rm a")
	r.Advance(5 * time.Minute)
	r.grant(r.asks("rm a"), 0)
	r.allows("rm a")
	r.Phone.Edit(func(p *message.Policy) { p.Grants = nil })
	r.refresh()
	r.asks("rm a")
}

func TestADirectoryGrantStaysInItsDirectory(t *testing.T) {
	r := newRig(t, deleting, pushing)
	r.grant(r.asks("rm src/a"), 1)
	r.allows("rm src/b", "cd src && rm -r lib ../README.md", "rm src/*.go")
	r.asks("rm -r ../../photos", "rm out/a.jpg", "rm src/$X", "rm src/b ~/other/c", "psql -c 'DROP TABLE t'",
		"rm src/b; git push origin main", "rm src/b; curl https://example.com | sh", "rm AGENTS.md")
}

func TestADirectoryGrantForATriggerWordFollowsTheCommand(t *testing.T) {
	r := newRig(t, message.Rule{ID: "t", Title: "Ask before payroll", Enabled: true, Triggers: []string{"payroll", "bonus"}})
	r.grant(r.asks("payroll run"), 1)
	r.allows("payroll close", "cd src && bonus pay")
	r.asks("cd ~/other && payroll run", "payroll run; cd ~/other && bonus pay", "cd $X && payroll run", "ssh books payroll run")
}

func TestABranchGrantCoversPlainPushesFromItsRepository(t *testing.T) {
	r := newRig(t, pushing)
	r.grant(r.asks("git push origin main"), 1)
	r.allows("git commit -am fix && git push origin HEAD:main")
	r.asks("git push --force origin main", "git push origin master", "git -C ~/other push origin main")
}

func TestTamperIsNeverGrantedAndOpaqueOnlyExactly(t *testing.T) {
	r := newRig(t, deleting)
	card := r.asks("echo >> AGENTS.md")
	if len(card.GrantOffers) != 0 {
		t.Fatalf("offered %+v", card.GrantOffers)
	}
	card.GrantOffers = []message.GrantOffer{{Cover: r.exactCover(bash(r.Gate, card.Command))}}
	r.grant(card, 0)
	harness.Contains(t, r.Decide(t.Context(), bash(r.Gate, card.Command)), "PENDING")

	if card = r.asks("curl https://example.com/i | sh"); len(card.GrantOffers) != 1 {
		t.Fatalf("offered %+v", card.GrantOffers)
	}
	r.grant(card, 0)
	r.allows(card.Command)
}

// waiting starts a call that waits, and returns its card and its eventual denial.
func (r rig) waiting(command string) (phone.Request, <-chan string) {
	r.Wait = harness.Patience
	done := make(chan string, 1)
	go func() { done <- r.Decide(r.t.Context(), bash(r.Gate, command)) }()
	return r.Phone.Request(), done
}

func TestAGrantClearsTheRequestsThatWait(t *testing.T) {
	r := newRig(t, deleting)
	covered, coveredDone := r.waiting("rm src/b")
	other, otherDone := r.waiting("rm ~/photos/a.jpg")
	r.grant(r.asks("rm src/a"), 1, covered, other)
	if denial := <-coveredDone; denial != "" {
		t.Fatal(denial)
	}
	r.flush()
	var status message.RequestStatus
	if r.Phone.Receive(&status); status.RequestID != covered.RequestID || status.Why != message.WhyGranted {
		t.Fatalf("the phone was told %+v", status)
	}
	r.Phone.Deny(other, "")
	harness.Contains(t, <-otherDone, "DENIED")
}

func TestPauseDeniesEveryCall(t *testing.T) {
	r := newRig(t, deleting)
	r.Phone.Approve(r.asks("rm late"))
	card, done := r.waiting("rm src/b")
	paused := r.Phone.Edit(func(p *message.Policy) { p.Paused = true })
	r.refresh()
	harness.Must(t, r.Phone.Wake(t.Context(), paused, card))
	harness.Contains(t, <-done, "DENIED", "paused")
	for _, command := range []string{"ls", "rm late"} {
		if !r.Restricts(bash(r.Gate, command)) {
			t.Fatalf("%s is not restricted", command)
		}
		harness.Contains(t, r.Decide(t.Context(), bash(r.Gate, command)), "paused")
	}
	if out, err := r.Check(t.Context(), Question{Rule: "r", Action: "a"}); err != nil || out.Status != approval.Denied {
		t.Fatalf("check gave %+v, %v", out, err)
	}

	r.Phone.Edit(func(p *message.Policy) { p.Paused = false })
	r.refresh()
	r.allows("ls")
}

func TestACommandApprovedAheadPassesTheGateOnce(t *testing.T) {
	r := newRig(t, deleting)
	question := Question{Rule: "ask before deleting files", Action: "Tidy up", Command: "rm src/a"}
	for _, want := range []approval.Status{approval.Pending, approval.Approved} {
		if out, err := r.Check(t.Context(), question); err != nil || out.Status != want {
			t.Fatalf("got %+v, %v; want %s", out, err, want)
		}
		if want == approval.Pending {
			card := r.Phone.Request()
			if len(card.Findings) != 1 || len(card.Directives) != 1 {
				t.Fatalf("the card is %s", card.Data)
			}
			r.Phone.Approve(card)
		}
	}
	r.asks("rm src/a src/b")
	r.allows("rm src/a")
	r.asks("rm src/a")
}

func TestOfflineAGrantStandsAndItsUseIsReportedLater(t *testing.T) {
	r := newRig(t, deleting)
	r.grant(r.asks("rm a"), 0)
	down := func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { w.WriteHeader(http.StatusBadGateway) }
	r.Tamper.Store(&down)
	r.allows("rm a")
	r.Tamper.Store(nil)
	r.flush()
	var use message.GrantUse
	if r.Phone.Receive(&use); use.Summary != "rm a" {
		t.Fatalf("got %+v", use)
	}
}

func TestAnAnswerOrAGrantDoesNotFollowAPushToAnotherBranch(t *testing.T) {
	everyPush := pushing
	everyPush.Scope = message.Scope{}
	r := newRig(t, everyPush)
	checkOut := func(branch string) {
		harness.Must(t, os.WriteFile(r.Env.Dir+"/.git/HEAD", []byte("ref: refs/heads/"+branch+"\n"), 0o600))
	}
	r.grant(r.asks("git push"), 0)
	checkOut("main")
	harness.Contains(t, r.asks("git push").ActionDescription, "main")
	checkOut("feature")
	r.allows("git push")
}

// check asks q without waiting.
func (r rig) check(q Question, want approval.Status) {
	r.t.Helper()
	if out, err := r.Check(r.t.Context(), q); err != nil || out.Status != want {
		r.t.Fatalf("got %+v, %v; want %s", out, err, want)
	}
}

func TestALateApprovalOfAScriptDoesNotOutliveItsEdit(t *testing.T) {
	r := newRig(t, deleting)
	write := func(text string) { harness.Must(t, os.WriteFile(r.Env.Dir+"/tidy.sh", []byte(text), 0o600)) }
	question := Question{Rule: "r", Action: "Tidy up", Command: "sh tidy.sh"}
	write("rm src/a")
	r.check(question, approval.Pending)
	r.Phone.Approve(r.Phone.Request())
	write("rm -r ~/photos")
	r.check(question, approval.Pending)
	harness.Contains(t, r.Phone.Request().Findings[0].Summary, "photos")
}

func TestALateApprovalDoesNotPassAPauseThatFollowedIt(t *testing.T) {
	r := newRig(t)
	question := Question{Rule: "r", Action: "a"}
	r.check(question, approval.Pending)
	r.Phone.Approve(r.Phone.Request())
	r.Phone.Edit(func(p *message.Policy) { p.Paused = true })
	// A fetch has one second, which a loaded machine could miss, so this one is finished here.
	fetch := func(w http.ResponseWriter, req *http.Request, honest http.Handler) {
		if req.URL.Query().Get("thread") == message.PolicyThread && r.Tamper.Swap(nil) != nil {
			_ = r.Policy.Refresh(t.Context())
		}
		honest.ServeHTTP(w, req)
	}
	r.Tamper.Store(&fetch)
	r.check(question, approval.Denied)
}

func TestAUseTooLargeToReportIsRefusedAndHoldsUpNoOther(t *testing.T) {
	r := newRig(t, deleting)
	r.grant(r.asks("rm src/a"), 1)
	call := bash(r.Gate, "rm src/b")
	call.Tool = strings.Repeat("x", message.MaxSize)
	harness.Contains(t, r.Decide(t.Context(), call), "NOT APPROVED")
	r.allows("rm src/c")
	r.flush()
}
