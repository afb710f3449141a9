package ask

import (
	"crypto/ecdh"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/pairtest"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/localstack/kit/phone"
	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

func request(key string, wait time.Duration) Request {
	return Request{Key: key, Card: func() message.Check { return message.Check{ActionDescription: key} }, Wait: wait}
}

func askerOf(p *pairtest.Pair) Asker { return Asker{Approver: p.Agent, Now: p.Now} }

// ask asks without waiting, and wants this status.
func ask(t *testing.T, p *pairtest.Pair, req Request, want Status) Outcome {
	t.Helper()
	out, err := askerOf(p).Ask(harness.Context(t), req)
	if err != nil || out.Status != want {
		t.Fatalf("got %+v, %v; want %s", out, err, want)
	}
	return out
}

func approvalOf(r phone.Request) message.Response {
	hash := sha256.Sum256(r.Data)
	return message.Response{RequestID: r.RequestID, RequestHash: hash[:], Decision: message.Approved}
}

// raw makes a request to the relay as either end, past the channel's sealing.
func raw(t *testing.T, p *pairtest.Pair, method, path, token, body string) (items []struct{ Body json.RawMessage }) {
	t.Helper()
	req, err := http.NewRequest(method, p.Agent.Relay().URL()+"/channel/"+p.Agent.ID()+path, strings.NewReader(body))
	harness.Must(t, err)
	req.Header.Set("Authorization", "Bearer "+token)
	resp, err := http.DefaultClient.Do(req)
	harness.Must(t, err)
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		t.Fatalf("%s %s: %s", method, path, resp.Status)
	}
	if method == http.MethodGet {
		harness.Must(t, json.NewDecoder(resp.Body).Decode(&items))
	}
	return items
}

func agentToken(t *testing.T, p *pairtest.Pair) string {
	data, err := os.ReadFile(p.Home.SecretsPath())
	harness.Must(t, err)
	_, rest, _ := strings.Cut(string(data), "CHANNEL_TOKEN=")
	return strings.Fields(rest)[0]
}

// A relay holds both tokens and every sealed message, and can put anything in any thread.
func TestAHostileRelayApprovesNothing(t *testing.T) {
	p := pairtest.New(t)
	ctx, token := harness.Context(t), agentToken(t, p)
	take := func(thread string) string {
		return string(raw(t, p, http.MethodGet, "/pull?role=gateway&ack=manual&thread="+thread, token, "")[0].Body)
	}
	plant := func(thread, id, body string) {
		raw(t, p, http.MethodPost, "/push?role=app&thread="+thread+"&id="+id, p.Phone.Credentials.Token, body)
	}

	// An earlier, identical request that was approved and spent.
	ask(t, p, request("pay", 0), Pending)
	earlier := p.Phone.Request()
	p.Phone.Approve(earlier)
	ask(t, p, request("pay", 0), Approved)
	spent := take(earlier.RequestID)

	ask(t, p, request("pay", 0), Pending)
	sealedRequest := string(raw(t, p, http.MethodGet, "/pull?role=app&ack=manual", p.Phone.Credentials.Token, "")[0].Body)
	r := p.Phone.Request()
	thread := r.RequestID
	send := func(from *channel.Channel, thread string, m message.Message) {
		_, err := from.Send(ctx, channel.Address{Thread: thread, ID: "decision"}, m)
		harness.Must(t, err)
	}

	for name, attack := range map[string]func(){
		"unencrypted": func() {
			data, _ := message.Marshal(approvalOf(r))
			plant(thread, "decision", string(data))
		},
		"repeated":  func() { plant(thread, "decision", spent) },
		"reflected": func() { plant(thread, r.RequestID, sealedRequest) },
		"moved from another thread": func() {
			send(p.Phone.Channel, "elsewhere", approvalOf(r))
			plant(thread, "decision", take("elsewhere"))
		},
		"altered": func() {
			send(p.Phone.Channel, thread, approvalOf(r))
			body := []byte(take(thread))
			at := len(body) - 20
			body[at] = map[bool]byte{true: 'B', false: 'A'}[body[at] == 'A']
			plant(thread, "decision", string(body))
		},
		"sealed with the agent's keys, signed by another": func() {
			forged := p.Phone.Credentials
			key, _ := ecdh.P256().GenerateKey(rand.Reader)
			forged.SigningKey = key.Bytes()
			forger, err := channel.New(forged)
			harness.Must(t, err)
			send(forger, thread, approvalOf(r))
		},
		"the phone's approval of other bytes": func() {
			send(p.Phone.Channel, thread, approvalOf(phone.Request{Check: r.Check, Data: earlier.Data}))
		},
		"the phone's approval of another request": func() { send(p.Phone.Channel, thread, approvalOf(earlier)) },
		"another type of message":                 func() { send(p.Phone.Channel, thread, message.Hello{Name: message.Approved}) },
	} {
		attack()
		if out, err := askerOf(p).Ask(ctx, request("pay", 0)); err != nil || out.Status != Pending || out.RequestID != thread {
			t.Errorf("%s: got %+v, %v", name, out, err)
		}
	}

	// None of it stands in the way of the real answer.
	p.Phone.Approve(r)
	ask(t, p, request("pay", 0), Approved)
}

func TestOneOfManyRacersSpendsALateAnswer(t *testing.T) {
	p := pairtest.New(t)
	ask(t, p, request("once", 0), Pending)
	p.Phone.Approve(p.Phone.Request())
	var approved atomic.Int32
	var racers sync.WaitGroup
	for range 16 {
		racers.Go(func() {
			if out, _ := askerOf(p).Ask(t.Context(), request("once", 0)); out.Status == Approved {
				approved.Add(1)
			}
		})
	}
	racers.Wait()
	if approved.Load() != 1 {
		t.Fatalf("%d were approved", approved.Load())
	}
}

func TestClocksNeedNotAgree(t *testing.T) {
	p := pairtest.New(t)
	for _, skew := range []time.Duration{3 * time.Minute, -3 * time.Minute, time.Hour, -time.Hour} {
		p.Advance(skew)
		ask(t, p, request("skewed", 0), Pending)
		p.Phone.Approve(p.Phone.Request())
		ask(t, p, request("skewed", 0), Approved)
		p.Advance(-skew)
	}
}

func TestAnAnswerIsNoGoodAfterTheRequestsLife(t *testing.T) {
	for _, jump := range []time.Duration{message.RequestLife, -message.RequestLife - time.Minute} {
		p := pairtest.New(t)
		first := ask(t, p, request("old", 0), Pending)
		p.Phone.Approve(p.Phone.Request())
		p.Advance(jump)
		if second := ask(t, p, request("old", 0), Pending); second.RequestID == first.RequestID {
			t.Fatal("the expired request was taken over")
		}
		if files, _ := filepath.Glob(p.Agent.Path("requests", "*"+first.RequestID+"*")); len(files) > 0 {
			t.Fatalf("left behind: %v", files)
		}
	}
}

func TestAWaitThatOutlastsTheRequestEndsAsExpired(t *testing.T) {
	p := pairtest.New(t)
	req := request("ignored", harness.Patience)
	req.Sent = func(bool) { p.Advance(message.RequestLife) }
	ask(t, p, req, Expired)
	if n := askerOf(p).Open(); n != 0 {
		t.Fatalf("%d requests are open", n)
	}
}

func TestEachOutcomeReadsDifferently(t *testing.T) {
	for _, status := range []Status{Approved, Denied, Pending, Expired} {
		if advice := (Outcome{Status: status}).Advice(); !strings.HasPrefix(advice, strings.ToUpper(string(status))+": ") {
			t.Errorf("%s reads %q", status, advice)
		}
	}
}

func TestAKeptApprovalAnswersOneLaterRequestOffline(t *testing.T) {
	p := pairtest.New(t)
	ahead := request("ahead", 0)
	ahead.KeepFor = "the call"
	ask(t, p, ahead, Pending)
	p.Phone.Approve(p.Phone.Request())
	ask(t, p, ahead, Approved)

	down := func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { w.WriteHeader(http.StatusBadGateway) }
	p.Tamper.Store(&down)
	ask(t, p, request("the call", 0), Approved)
	p.Tamper.Store(nil)
	ask(t, p, request("the call", 0), Pending)
}

func TestAForgedKeptApprovalIsRefused(t *testing.T) {
	p := pairtest.New(t)
	asker := askerOf(p)
	data, _ := message.Marshal(approvalOf(phone.Request{Check: message.Check{RequestID: "X"}, Data: []byte("{}")}))
	forged := channel.Signed{Thread: "X", ID: "decision", Data: data, Signature: make([]byte, 64)}
	kept, err := asker.create(keptKey("the call"), record{ID: "X", CreatedAt: p.Now(), Request: []byte("{}"), Decision: &forged})
	harness.Must(t, err)
	kept.close()
	if out, err := asker.Ask(t.Context(), request("the call", 0)); err == nil {
		t.Fatalf("got %+v", out)
	}
}

func TestARequestMadeOfflineIsSentByTheNextAttempt(t *testing.T) {
	p := pairtest.New(t)
	down := func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { w.WriteHeader(http.StatusBadGateway) }
	p.Tamper.Store(&down)
	if _, err := askerOf(p).Ask(t.Context(), request("offline", 0)); !errors.Is(err, channel.ErrUnreachable) {
		t.Fatalf("got %v", err)
	}
	p.Tamper.Store(nil)
	if out := ask(t, p, request("offline", 0), Pending); out.RequestID != p.Phone.Request().RequestID {
		t.Fatal("the phone has another request")
	}
}

func TestARequestTooLargeToShowIsRefusedWhole(t *testing.T) {
	p := pairtest.New(t)
	req := request("large", 0)
	req.Card = func() message.Check { return message.Check{Command: strings.Repeat("x", message.MaxSize)} }
	if _, err := askerOf(p).Ask(t.Context(), req); err == nil || !strings.Contains(err.Error(), "never cut") {
		t.Fatalf("got %v", err)
	}
	if n := p.Phone.Waiting(message.Check{}); n != 0 {
		t.Fatalf("%d cards", n)
	}
}

func TestAHalfWrittenRecordIsDroppedAndANewerOneLeftAlone(t *testing.T) {
	p := pairtest.New(t)
	half, newer := p.Agent.Path("requests", "k.HALF.json"), p.Agent.Path("requests", "k.NEWER.json")
	harness.Must(t, state.WriteFile(half, []byte(`{"version":1,"data":{"id":"HA`)))
	harness.Must(t, state.WriteFile(newer, []byte(`{"version":2,"data":{}}`)))
	ask(t, p, request("k", 0), Pending)
	if _, err := os.Stat(half); err == nil {
		t.Error("the damaged record stays")
	}
	if _, err := os.Stat(newer); err != nil {
		t.Error(err)
	}
}
