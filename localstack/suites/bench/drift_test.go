//go:build bench

package bench

import (
	"testing"
	"time"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/localstack/kit/phone"
)

func TestDriftOverhead(t *testing.T) {
	const probes = 50
	agent, owner := harness.Paired(t)
	owner.SetRules(phone.Templates()...)
	for range probes {
		harness.Must(t, owner.SendProbe(harness.Context(t), phone.DeletionProbe()))
	}
	start := time.Now()
	agent.Run("drift", "run", "--agent-cmd", "true").Want(0, "Probe 50 of 50")
	harness.Figure(t, "drift run, for each probe", time.Since(start).Seconds()*1000/probes, "ms", harness.AtMost(100))
}
