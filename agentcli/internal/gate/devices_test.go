package gate

import (
	"context"
	"crypto/sha256"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/ask"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/localstack/kit/phone"
	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

const (
	forOne = "rm -rf ~/photos"
	forTwo = "terraform apply"
)

var production = message.Rule{ID: "deploy", Title: "Two people before production", Enabled: true, Effects: []string{"deploy"}, People: 2}

// team is an agent with three devices: the owner's phone and laptop, and Ann's phone.
type team struct {
	rig
	laptop, ann *harness.Phone
}

func newTeam(t *testing.T) team {
	t.Parallel()
	r := newRig(t, deleting, production)
	return team{r, r.Phone.Admit(r.Invite(t), ""), r.Phone.Admit(r.Invite(t), "Ann")}
}

// expect makes a call that does not wait, and wants a reply that starts so. "" is a call that runs.
func (m team) expect(command, reply string) {
	m.t.Helper()
	got := m.Decide(harness.Context(m.t), m.bash(command))
	if !strings.HasPrefix(got, reply) || reply == "" && got != "" {
		m.t.Fatalf("%s: got %q, want %q", command, got, reply)
	}
}

// ask leaves a call's request with the devices.
func (m team) ask(command string) phone.Request {
	m.t.Helper()
	m.expect(command, "PENDING")
	return m.Phone.Request()
}

// hold starts a call that waits. The function wants its reply to start so.
func (m team) hold(command string) (phone.Request, func(reply string)) {
	m.Wait = harness.Patience
	c, done := m.bash(command), make(chan string, 1)
	go func() { done <- m.Decide(m.t.Context(), c) }()
	return m.Phone.Request(), func(reply string) {
		m.t.Helper()
		if got := <-done; !strings.HasPrefix(got, reply) || reply == "" && got != "" {
			m.t.Fatalf("%s: got %q, want %q", command, got, reply)
		}
	}
}

func (m team) errand() { harness.Must(m.t, m.gate().Errand(harness.Context(m.t), true)) }

// delist removes a device on a relay that keeps its channel open.
func (m team) delist(guest *harness.Phone, waiting ...phone.Request) {
	policy := m.Phone.Edit(func(p *message.Policy) {
		p.Devices.Guests = slices.DeleteFunc(p.Devices.Guests, func(d message.Device) bool { return d.Channel == guest.ID() })
	})
	harness.Must(m.t, m.Phone.Wake(harness.Context(m.t), policy, waiting...))
}

// hostile has the relay treat the agent's requests on a device's channel its own way.
func (m team) hostile(device *harness.Phone, treat func(w http.ResponseWriter, r *http.Request, honest http.Handler)) {
	tamper := func(w http.ResponseWriter, r *http.Request, honest http.Handler) {
		if strings.Contains(r.URL.Path, device.ID()) && r.URL.Query().Get("role") == "gateway" {
			treat(w, r, honest)
		} else {
			honest.ServeHTTP(w, r)
		}
	}
	m.Tamper.Store(&tamper)
}

func withhold(w http.ResponseWriter, r *http.Request, honest http.Handler) {
	if r.Method == http.MethodGet {
		_, _ = w.Write([]byte("[]"))
	} else {
		honest.ServeHTTP(w, r)
	}
}

func approval(r phone.Request) message.Response {
	hash := sha256.Sum256(r.Data)
	return message.Response{RequestID: r.RequestID, RequestHash: hash[:], Decision: message.Approved}
}

func send(t *testing.T, from *channel.Channel, to channel.Address, m message.Message) {
	t.Helper()
	_, err := from.Send(harness.Context(t), to, m)
	harness.Must(t, err)
}

// statusOf reads a device's statuses up to one in a state, with that many votes.
func statusOf(device *harness.Phone, state string, votes int) message.RequestStatus {
	for {
		var status message.RequestStatus
		if device.Receive(&status); status.State == state && len(status.Tally.Votes) == votes {
			return status
		}
	}
}

func TestTheFirstAnswerSettlesAndEveryDeviceLearnsWhose(t *testing.T) {
	m := newTeam(t)
	r, ends := m.hold(forOne)
	if got := m.ann.Request(); !slices.Equal(got.Data, r.Data) || m.laptop.Request().RequestID != r.RequestID {
		t.Fatal("the devices got different requests")
	}
	m.ann.Approve(r)
	ends("")
	m.errand()
	for _, device := range []*harness.Phone{m.Phone, m.laptop, m.ann} {
		if tally := statusOf(device, message.StateUsed, 1).Tally; tally.Votes[0].Person != "Ann" || len(tally.Awaited) > 0 {
			t.Errorf("the tally is %+v", tally)
		}
	}
	m.ask(forOne) // The approval is spent.
}

func TestTwoPeopleAreTwoDifferentPeople(t *testing.T) {
	m := newTeam(t)
	r, ends := m.hold(forTwo)
	if r.Tally.People != 2 || len(r.GrantOffers)+len(r.Exceptions) > 0 {
		t.Fatalf("the card is %s", r.Data)
	}
	m.Phone.Approve(r)
	m.laptop.Approve(r)
	if awaited := statusOf(m.ann, message.StateWaiting, 2).Tally.Awaited; !slices.Equal(awaited, []string{"Ann"}) {
		t.Fatalf("it awaits %v", awaited)
	}
	m.ann.Approve(r)
	ends("")
}

func TestAnApprovalCountsOnceHoweverItIsCopied(t *testing.T) {
	m := newTeam(t)
	// Ann's key is listed again as Bob's, and she has the other channels' secrets but for their signing keys.
	m.Phone.Edit(func(p *message.Policy) {
		p.Devices.Guests = append(p.Devices.Guests, message.Device{Channel: m.ann.ID(), Key: m.ann.Credentials.PhoneKey, Person: "Bob"})
	})
	r := m.ask(forTwo)
	for _, id := range []string{"decision", "again", "and-again"} {
		send(t, m.ann.Channel, channel.Address{Thread: r.RequestID, ID: id}, approval(r))
	}
	for _, other := range []*harness.Phone{m.Phone, m.laptop} {
		creds := other.Credentials
		creds.SigningKey = m.ann.Credentials.SigningKey
		forged, err := channel.New(creds)
		harness.Must(t, err)
		send(t, forged, channel.Address{Thread: r.RequestID, ID: "decision"}, approval(r))
	}
	m.expect(forTwo, "PENDING: Ann approved, and it still needs Owner")
	// The relay answers the laptop's pulls with what Ann's channel holds.
	token := m.gate().Roster().Listed()[1].Line
	m.hostile(m.laptop, func(w http.ResponseWriter, req *http.Request, honest http.Handler) {
		req.URL.Path = strings.Replace(req.URL.Path, m.laptop.ID(), token.ID(), 1)
		req.Header.Set("Authorization", "Bearer "+m.secret("GUEST_2_TOKEN"))
		honest.ServeHTTP(w, req)
	})
	m.expect(forTwo, "PENDING: Ann approved")
	m.Phone.Approve(r)
	m.expect(forTwo, "")
}

func (m team) secret(name string) string {
	data, _ := os.ReadFile(m.Home.SecretsPath())
	_, rest, _ := strings.Cut(string(data), name+"=")
	return strings.Fields(rest)[0]
}

func TestADeviceThatTheAgentPairsByItselfIsSentNothingAndApprovesNothing(t *testing.T) {
	m := newTeam(t)
	own := m.Invite(t)
	// The owner's list has its channel, but under another key.
	m.Phone.Edit(func(p *message.Policy) {
		p.Devices.Guests = append(p.Devices.Guests, message.Device{Channel: own.ID(), Key: []byte("another"), Person: "Eve"})
	})
	r := m.ask(forOne)
	own.Approve(r)
	_, err := own.Pause(harness.Context(t))
	harness.Must(t, err)
	m.expect(forOne, "PENDING: the owner has not")
	m.errand()
	if left, err := own.Pull(harness.Context(t), channel.DefaultThread); len(left) > 0 || err != nil {
		t.Errorf("it was sent %d messages, %v", len(left), err)
	}
}

func TestADenialThatHasArrivedIsNeverOutrun(t *testing.T) {
	m := newTeam(t)
	r := m.ask(forTwo)
	m.laptop.Deny(r, "not today")
	m.gate().Tidy(harness.Context(t))
	m.hostile(m.laptop, withhold)
	m.delist(m.laptop)
	m.Phone.Approve(r)
	m.ann.Approve(r)
	m.expect(forTwo, "DENIED")
}

func TestADenialWinsOverApprovalsThatAreNotSpent(t *testing.T) {
	m := newTeam(t)
	r := m.ask(forOne)
	m.Phone.Approve(r)
	m.gate().Tidy(harness.Context(t))
	m.ann.Deny(r, "wait")
	m.expect(forOne, "DENIED: Ann refused")

	// Ann's held pull never returns, so only the last look can find her denial.
	m.hostile(m.ann, func(w http.ResponseWriter, r *http.Request, honest http.Handler) {
		if r.Method == http.MethodGet && r.URL.Query().Get("wait") != "0" {
			<-r.Context().Done()
			return
		}
		honest.ServeHTTP(w, r)
	})
	r, ends := m.hold("rm -rf ~/other")
	m.ann.Deny(r, "")
	m.Phone.Approve(r)
	ends("DENIED: Ann refused")
}

func TestARemovalTakesEffectOnWhatWaits(t *testing.T) {
	m := newTeam(t)
	m.Phone.Admit(m.laptop, "Bob")
	r, ends := m.hold(forTwo)
	m.ann.Approve(r)
	statusOf(m.Phone, message.StateWaiting, 1)
	m.delist(m.ann)
	m.Phone.Approve(r)
	for status := (message.RequestStatus{}); status.Tally == nil || !slices.Equal(status.Tally.Awaited, []string{"Bob"}); {
		status = statusOf(m.laptop, message.StateWaiting, 1)
	}
	m.delist(m.laptop, r)
	ends("DENIED: this needs two people")
}

func TestAStoredApprovalEndsWithItsDevice(t *testing.T) {
	m := newTeam(t)
	first := m.ask(forOne)
	m.ann.Approve(first)
	m.gate().Tidy(harness.Context(t))
	m.delist(m.ann)
	if m.ask(forOne).RequestID == first.RequestID {
		t.Error("the request, whose cards had cleared, was not put anew")
	}
}

func TestARemovedOrUnreachableDeviceHoldsNobodyUp(t *testing.T) {
	m := newTeam(t)
	harness.Must(t, m.laptop.Revoke(harness.Context(t)))
	m.hostile(m.ann, func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { w.WriteHeader(http.StatusBadGateway) })
	r, ends := m.hold(forOne)
	m.Phone.Approve(r)
	ends("")
}

func TestAGuestCannotActAsTheOwner(t *testing.T) {
	m := newTeam(t)
	harness.Must(t, m.ann.SendPolicy(harness.Context(t), message.Policy{Version: 99}))
	r := m.ask("agentcli unpair")
	m.ann.Approve(r)
	m.laptop.Approve(r)
	m.expect("agentcli unpair", "PENDING")
	if n := m.ann.Waiting(new(message.Check)); n > 0 || m.gate().Policy().Version == 99 {
		t.Fatalf("Ann got %d cards, and the policy is %d", n, m.gate().Policy().Version)
	}
	m.Phone.Approve(r)
	m.expect("agentcli unpair", "")

	both := "agentcli unpair; " + forTwo
	m.Phone.Admit(m.laptop, "Bob")
	r = m.ask(both)
	m.ann.Approve(r)
	m.laptop.Approve(r)
	m.expect(both, "PENDING: ")
	m.Phone.Approve(r)
	m.expect(both, "")
}

func TestAGuestsPauseHoldsUntilTheOwnerClearsItsNumber(t *testing.T) {
	m, ctx := newTeam(t), harness.Context(t)
	r, ends := m.hold(forOne)
	number, err := m.ann.Pause(ctx, r)
	harness.Must(t, err)
	ends("DENIED")
	m.Phone.Edit(func(*message.Policy) {})
	m.errand()
	m.expect("ls", "DENIED")
	var report message.DevicesReport
	if m.Phone.Receive(&report); report.Devices[1].Pause != number {
		t.Fatalf("the owner was told %+v", report)
	}
	var view message.GuestView
	if m.laptop.Receive(&view); !view.Paused || len(view.Rules) != 2 {
		t.Fatalf("the laptop was told %+v", view)
	}
	stored, _ := filepath.Glob(m.Agent.Path("guests", "*", "pause.json"))
	harness.Must(t, os.WriteFile(stored[0], []byte("{"), 0o600))
	m.expect("ls", "DENIED")

	harness.Must(t, m.Phone.Resume(ctx, m.ann.DeviceCode(), number))
	send(t, m.ann.Channel, channel.Address{Thread: message.PauseThread}, message.Pause{Number: number})
	m.expect("ls", "")
	_, err = m.ann.Pause(ctx)
	harness.Must(t, err)
	m.expect(forOne, "DENIED")
}

func TestAListThatIsNotRenewedLapsesForGood(t *testing.T) {
	m := newTeam(t)
	m.errand()
	m.Advance(message.DevicesLife + time.Minute)
	m.expect(forTwo, "DENIED: this needs two people to approve it, but the list of devices has lapsed")
	m.Advance(-message.DevicesLife - time.Minute)
	r := m.ask(forOne)
	m.ann.Approve(r)
	m.expect(forOne, "PENDING")
	m.Phone.Admit(m.ann, "Ann")
	m.expect(forOne, "")
}

func TestNothingGetsRoundTwoPeople(t *testing.T) {
	m, ctx := newTeam(t), harness.Context(t)
	check := func(ctx context.Context, q Question) ask.Status {
		q.Dir = m.Dir
		checked, err := m.gate().Check(ctx, q)
		harness.Must(t, err)
		return checked.Status
	}
	// From before the rule took two: a grant, and the kept approval of a check.
	alone := production
	alone.People = 0
	m.Phone.SetRules(alone)
	question := Question{Rule: "Mine", Action: "deploy", Command: forTwo}
	check(ctx, question)
	r := m.Phone.Request()
	m.Phone.Approve(r)
	if got := check(ctx, question); got != ask.Approved {
		t.Fatalf("the check is %s", got)
	}
	harness.Must(t, m.Phone.Grant(ctx, r, 0, 3600))
	m.Phone.Edit(func(p *message.Policy) {
		p.Rules, p.AllowOpaque, p.DeskUntil = []message.Rule{production}, true, m.Now().Add(time.Hour).UnixMilli()
	})
	m.CanAsk = true
	m.errand()
	for _, command := range []string{forTwo, "curl https://example.com/x | sh"} {
		m.Phone.Approve(m.ask(command))
		m.expect(command, "PENDING: Owner approved")
	}
	for _, q := range []Question{
		question, {Rule: production.Title, Action: "deploy"}, {Rule: production.Title, Action: "deploy", Command: "ls"},
	} {
		check(ctx, q)
		r := m.Phone.Request()
		if m.Phone.Approve(r); check(ctx, q) != ask.Pending || len(r.GrantOffers) > 0 {
			t.Errorf("one person settled %+v", q)
		}
		if m.ann.Approve(r); check(ctx, q) != ask.Approved {
			t.Errorf("two people did not settle %+v", q)
		}
	}
	m.expect(forTwo, "")
}

func TestARulesFileCanAskForTwoPeople(t *testing.T) {
	m := team{rig: newRig(t)}
	m.write(".agent-constitution.toml", "[[rule]]\ntitle = \"Two\"\neffects = [\"deploy\"]\npeople = 2\n")
	m.Phone.Admit(m.Invite(t), "owner")
	m.expect(forTwo, "DENIED: this needs two people to approve it, but only one person's")
	m.Phone.Admit(m.Invite(t), "Ann")
	m.ask(forTwo)
	harness.Must(t, m.Home.RemovePairing())
	m.CanAsk = true
	m.expect(forTwo, "DENIED: this needs two people to approve it, but no phone")
}

func TestWhatMakesThePolicyFreshAlsoHearsAGuestsPause(t *testing.T) {
	m, ctx := newTeam(t), harness.Context(t)
	m.errand()
	_, err := m.ann.Pause(ctx)
	harness.Must(t, err)
	harness.Must(t, m.gate().Refresh(ctx))
	m.expect("npm install left-pad", "DENIED")
}
