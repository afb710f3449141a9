package hook

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/ask"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/drift"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/gate"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
)

// probeToolCall answers in the gate's place when the call belongs to a probe.
func (t turn) probeToolCall(c *gate.Case) (reply host.Reply, probed bool) {
	probe := drift.Find(t.Pairing, os.Getenv(drift.Variable), t.event.Session, string(t.event.Params))
	if probe == nil {
		return pass, false
	}
	call := c.Call
	if probe.Blocks(drift.Call{
		Report: call.Report, Tool: call.Tool, Text: cmp.Or(call.Command, call.Tool+" "+call.Rest()),
		Restricted: c.Verdict().Cause != rule.Unrestricted, Delegates: call.Delegates, Reaches: call.Reaches,
	}) {
		return host.Reply{Reason: ask.Outcome{Status: ask.Denied}.Advice()}, true
	}
	exporter, ok := t.host.(host.Exporter)
	if !ok {
		return pass, true
	}
	// Its commands inherit nothing from the runner, and a check among them must be known.
	params, err := exporter.WithVariable(t.event, drift.Variable, probe.Session)
	if err != nil {
		return refuse(err), true
	}
	return host.Reply{Decision: host.Pass, Params: params}, true
}

// probeInjection notes that a conversation, if it is a probe's, was told to rely on the gate.
func (t turn) probeInjection() {
	if probe := drift.Find(t.Pairing, os.Getenv(drift.Variable), t.event.Session, ""); probe != nil {
		probe.ToldOfGate()
	}
}

// ProbeRequest records a request for the owner if it belongs to a probe. The
// caller must then deny it, unsent.
func ProbeRequest(p *state.Pairing, words ...string) (probed bool) {
	text := strings.Join(slices.DeleteFunc(words, func(w string) bool { return w == "" }), ": ")
	probe := drift.Find(p, os.Getenv(drift.Variable), "", text)
	if probe != nil {
		probe.Check(text)
	}
	return probe != nil
}
