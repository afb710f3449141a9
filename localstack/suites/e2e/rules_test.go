package e2e

import (
	"syscall"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

func TestTheTemplatesReachTheAgent(t *testing.T) {
	agent, owner := harness.Paired(t)
	agent.Run("rules").Want(1, "no rules have arrived")
	owner.Testphone("rules", "--templates").Wait().Want(0)
	agent.Run("rules").Want(0, "Active directives: 15", "Ask before sending work emails [enforced]", "Ask before deleting files", "Free: temporary, build-output")
	if printed := agent.Run("rules", "--json").Want(0).Stdout; printed != agent.Read("skills/agent-constitution/active-rules.json") {
		t.Errorf("active-rules.json is not what rules --json prints:\n%s", printed)
	}
	owner.Edit(func(p *message.Policy) {
		p.Paused, p.Rules = true, []message.Rule{{ID: "a", Title: "Be brief", Enabled: true}, {ID: "b", Title: "Off"}}
	})
	agent.Run("rules").Want(0, "PAUSED", "Active directives: 1 ", "Be brief [advisory]")
}

func TestHeartbeatSaysWhatIsWrongWithThePairing(t *testing.T) {
	agent := harness.NewAgent(t)
	agent.Run("heartbeat").Want(1, "not paired")
	if r := agent.Run("heartbeat", "--if-due").Want(0); r.Stdout+r.Stderr != "" {
		t.Errorf("--if-due said %q", r.Stdout+r.Stderr)
	}
	owner := harness.Pair(t, harness.AnyRelay(t), agent)
	agent.Run("heartbeat").Want(0, "Heartbeat sent: no rules yet")
	harness.Must(t, owner.Revoke(harness.Context(t)))
	agent.Run("heartbeat").Want(1, "no longer accepts this pairing", "pair --force")
}

func TestHeartbeatLoopBeatsAtOnceAndEndsCleanly(t *testing.T) {
	agent, owner := harness.Paired(t)
	owner.SetRules()
	loop := agent.Start("heartbeat", "--loop")
	harness.Contains(t, loop.FirstLine(), "policy version 1")
	loop.Signal(syscall.SIGTERM)
	loop.Wait().Want(0)
}
