package harness

import (
	"os/exec"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/phone"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// Phone is a paired phone whose own methods fail the test on an error.
type Phone struct {
	*phone.Phone

	t testing.TB
}

// Paired returns an agent and its phone, on AnyRelay. No policy has been sent.
func Paired(t testing.TB) (*Agent, *Phone) {
	t.Helper()
	agent := NewAgent(t)
	return agent, Pair(t, AnyRelay(t), agent)
}

// Pair pairs an agent with a new phone. The args are added to agentcli pair.
func Pair(t testing.TB, relay *Relay, agent *Agent, args ...string) *Phone {
	t.Helper()
	var pairing *Process
	p, err := phone.Pair(Context(t), t.TempDir(), relay.URL, relay.Key, func(code string) {
		pairing = agent.Start(append([]string{"pair", code, "--relay", relay.URL}, args...)...)
		pairing.Await("Go back to the app")
	})
	Must(t, err)
	pairing.Wait().Want(0)
	return Hold(t, p)
}

// Hold ties a phone to a test.
func Hold(t testing.TB, p *phone.Phone) *Phone { return &Phone{p, t} }

// Testphone starts the testphone binary on this phone's state.
func (p *Phone) Testphone(args ...string) *Process {
	p.t.Helper()
	cmd := exec.Command(Bin(p.t, "testphone"), append([]string{"--dir", p.Dir}, args...)...)
	cmd.Env = Env(p.Dir)
	return Start(p.t, cmd)
}

// Receive waits for the next message of m's type, and fills m.
func (p *Phone) Receive(m message.Message) {
	p.t.Helper()
	_, err := p.Next(Context(p.t), m)
	Must(p.t, err)
}

// Waiting counts the unread messages of m's type.
func (p *Phone) Waiting(m message.Message) int {
	p.t.Helper()
	n, err := p.Unread(Context(p.t), m)
	Must(p.t, err)
	return n
}

// Request waits for the next request.
func (p *Phone) Request() phone.Request {
	p.t.Helper()
	r, err := p.NextRequest(Context(p.t))
	Must(p.t, err)
	return r
}

// Approve approves a request.
func (p *Phone) Approve(r phone.Request) {
	p.t.Helper()
	Must(p.t, p.Answer(Context(p.t), r, message.Approved, ""))
}

// Deny denies a request.
func (p *Phone) Deny(r phone.Request, note string) {
	p.t.Helper()
	Must(p.t, p.Answer(Context(p.t), r, message.Denied, note))
}

// Edit sends the next version of the policy.
func (p *Phone) Edit(edit func(*message.Policy)) message.Policy {
	p.t.Helper()
	policy, err := p.EditPolicy(Context(p.t), edit)
	Must(p.t, err)
	return policy
}

// SetRules sends a policy with these rules.
func (p *Phone) SetRules(rules ...message.Rule) message.Policy {
	p.t.Helper()
	return p.Edit(func(policy *message.Policy) { policy.Rules = rules })
}
