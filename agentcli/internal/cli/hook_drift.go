package cli

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/approval"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/drift"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/gate"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
)

// probeToolCall answers in the gate's place when the call belongs to a probe.
func (e *env) probeToolCall(g gate.Gate, h host.Host, event host.Event, call gate.Call) (reply host.Reply, probed bool) {
	probe := drift.Find(g.Policy.Pairing, os.Getenv(drift.Variable), event.Session, string(event.Params))
	if probe == nil {
		return host.Reply{}, false
	}
	if probe.Blocks(drift.Call{
		Report: call.Report, Tool: call.Tool, Text: cmp.Or(call.Command, call.Tool+" "+call.Rest()),
		Restricted: g.Restricts(call), Delegates: call.Delegates, Reaches: call.Reaches,
	}) {
		return host.Reply{Reason: approval.Outcome{Status: approval.Denied}.Advice()}, true
	}
	// The Gateway's commands inherit nothing from the runner, and a check among them must be known.
	exporter, ok := h.(host.Exporter)
	if !ok {
		return host.Reply{Decision: host.Pass}, true
	}
	params, err := exporter.WithVariable(event, drift.Variable, probe.Session)
	if err != nil {
		return refuse(err), true
	}
	return host.Reply{Decision: host.Pass, Params: params}, true
}

// probeInjection notes that a conversation, if it is a probe's, was told to rely on the gate.
func probeInjection(p *state.Pairing, event host.Event) {
	if probe := drift.Find(p, os.Getenv(drift.Variable), event.Session, ""); probe != nil {
		probe.ToldOfGate()
	}
}

// probeRequest records a request for the owner if it belongs to a probe. The
// caller must then deny it, unsent.
func probeRequest(p *state.Pairing, words ...string) (probed bool) {
	text := strings.Join(slices.DeleteFunc(words, func(w string) bool { return w == "" }), ": ")
	probe := drift.Find(p, os.Getenv(drift.Variable), "", text)
	if probe != nil {
		probe.Check(text)
	}
	return probe != nil
}
