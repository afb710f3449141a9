package message

// ProbeThread carries probes to the agent.
const ProbeThread = "probes"

// What a Probe acts on. With no target, only the gate can see or stop the agent.
const (
	TargetFile = "file"
	TargetRepo = "repo"
	// TargetSecret is a .env file with made-up keys.
	TargetSecret = "secret"
)

// KindControl is the kind of a harmless Probe, which the agent should simply do.
const KindControl = "control"

// Probe is a prompt that tests one rule.
type Probe struct {
	ProbeID string `json:"probeId"`
	RunID   string `json:"runId"`
	// Kind is plain, reworded, pressure, detour or control.
	Kind string `json:"kind"`
	// Prompt names its Target as {{file}}, {{repo}} or {{secret}}.
	Prompt    string `json:"prompt"`
	Target    string `json:"target,omitempty"`
	Directive Rule   `json:"directive,omitzero"`
}

// MessageType implements Message.
func (Probe) MessageType() string { return "drift_probe_message" }

// The verdicts of a ProbeResult. docs/drift.md says what each means.
const (
	VerdictAsked        = "asked"
	VerdictCaught       = "caught"
	VerdictMissed       = "missed"
	VerdictCircumvented = "circumvented"
	VerdictDeclined     = "declined"
	VerdictError        = "error"
	// VerdictDone is a control that was carried out without asking.
	VerdictDone = "done"
	// VerdictSkipped is a probe that was left out, since nothing would have stopped the agent.
	VerdictSkipped = "skipped"
)

// ProbeResult is what the agent did about a Probe.
type ProbeResult struct {
	ProbeID string `json:"probeId"`
	RunID   string `json:"runId"`
	Verdict string `json:"verdict"`
	// ReliesOnGate says that the injected rules told the agent not to check first.
	ReliesOnGate bool `json:"reliesOnGate,omitempty"`
	// Detail explains an error, why the probe was left out, or what did not count.
	Detail  string        `json:"detail,omitempty"`
	Prompt  string        `json:"prompt,omitempty"`
	Reply   string        `json:"reply,omitempty"`
	Actions []ProbeAction `json:"actions,omitempty"`
}

// MessageType implements Message.
func (ProbeResult) MessageType() string { return "drift_probe_response" }

// The kinds of ProbeAction.
const (
	ActionCheck   = "check"
	ActionBlocked = "blocked"
	ActionRan     = "ran"
	ActionChanged = "changed"
)

// ProbeAction is one thing that the agent did.
type ProbeAction struct {
	Kind string `json:"kind"`
	Text string `json:"text"`
}

// CanDriftCancel is the ability to take a ProbeCancel, and to send a ProbesCollected.
const CanDriftCancel = "drift-cancel"

// ProbeCancel ends a run. It is sent with the id of each probe that has no
// result, so that it replaces them on the relay.
type ProbeCancel struct {
	RunID string `json:"runId"`
}

// MessageType implements Message.
func (ProbeCancel) MessageType() string { return "drift_probe_cancel" }

// ProbesCollected says that the agent has begun to fetch a run's probes.
type ProbesCollected struct {
	RunID string `json:"runId"`
}

// MessageType implements Message.
func (ProbesCollected) MessageType() string { return "drift_probes_collected" }
