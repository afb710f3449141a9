package ask

import (
	"sync"
	"testing"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/pairtest"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// dawdler is an approver that is slow to queue news, which it does with a request in hand.
type dawdler struct {
	Approver
	began func()
}

func (d dawdler) QueueNews(id string, m message.Message) error {
	d.began()
	time.Sleep(100 * time.Millisecond)
	return d.Approver.QueueNews(id, m)
}

func TestARetryTakesOverTheRequestThatAnotherProcessIsBurying(t *testing.T) {
	p := pairtest.New(t)
	first := ask(t, p, request("pay", 0), Pending)
	a := askerOf(p)
	(&ticket{base: a.base("pay." + first.RequestID)}).attend() // As a check that was killed leaves it.

	began := make(chan struct{})
	var burial sync.WaitGroup
	defer burial.Wait()
	burial.Go(func() { Asker{Approver: dawdler{p.Agent, func() { close(began) }}, Now: p.Now}.Bury() })
	<-began

	if again := ask(t, p, request("pay", 0), Pending); again.RequestID != first.RequestID || a.Open() != 1 {
		t.Fatalf("the retry is %s, the first was %s, and %d are open", again.RequestID, first.RequestID, a.Open())
	}
}

func TestATurnThatIsNeverGivenUpStopsNoRequest(t *testing.T) {
	p := pairtest.New(t)
	first := ask(t, p, request("pay", 0), Pending)
	p.Phone.Approve(p.Phone.Request())
	defer askerOf(p).turn()()

	out, err := askerOf(p).Ask(harness.Context(t), request("pay", 0))
	if err != nil || out.Status != Approved || out.RequestID != first.RequestID {
		t.Fatalf("got %+v, %v", out, err)
	}
}

func TestARetryThatLosesADenialToAnotherTakesOverWhatIsLeft(t *testing.T) {
	p := pairtest.New(t)
	a := askerOf(p)
	denied := ask(t, p, request("pay", 0), Pending)
	card := p.Phone.Request()
	held := a.adopt("pay", "")
	defer held.close()
	left := ask(t, p, request("pay", 0), Pending)
	p.Phone.Deny(card, "")

	if again := ask(t, p, request("pay", 0), Pending); again.RequestID != left.RequestID {
		t.Fatalf("the retry is %s; %s was denied, and %s left", again.RequestID, denied.RequestID, left.RequestID)
	}
}
