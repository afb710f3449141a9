package message

import "time"

// RequestLife is how long a request can be answered, unless it says otherwise.
const RequestLife = 30 * time.Minute

// AwayLife is the longest Check.LifeSeconds.
const AwayLife = 24 * time.Hour

// Who made a Check.
const (
	SourceGate  = "gate"
	SourceCheck = "check"
)

// Check asks the owner to approve one action.
type Check struct {
	RequestID         string       `json:"requestId"`
	Source            string       `json:"source,omitempty"`
	RuleTitle         string       `json:"ruleTitle"`
	ActionDescription string       `json:"actionDescription"`
	Reason            string       `json:"reason,omitempty"`
	Tool              string       `json:"tool,omitempty"`
	Command           string       `json:"command,omitempty"`
	Params            string       `json:"params,omitempty"`
	Cwd               string       `json:"cwd,omitempty"`
	Findings          []Finding    `json:"findings,omitempty"`
	Directives        []RuleRef    `json:"directives,omitempty"`
	GrantOffers       []GrantOffer `json:"grantOffers,omitempty"`
	// CreatedAt is in Unix milliseconds, on the agent's clock.
	CreatedAt   int64 `json:"createdAt,omitempty"`
	WaitSeconds int   `json:"waitSeconds,omitempty"`
	// LifeSeconds, if set, takes the place of RequestLife.
	LifeSeconds int `json:"lifeSeconds,omitempty"`
	// Origin says where the call was made.
	Origin Origin `json:"origin,omitzero"`
	// Stakes are sentences about what the call would destroy, from a look at the machine.
	Stakes []string `json:"stakes,omitempty"`
	// Exceptions, added together to their rules, would let this call through for good.
	Exceptions []ExceptionOffer `json:"exceptions,omitempty"`
	// Tally is set if the request goes to several devices.
	Tally Tally `json:"tally,omitzero"`
}

// Origin is where a call was made. Each field is empty if it is not known.
type Origin struct {
	Host         string `json:"host,omitempty"`
	Project      string `json:"project,omitempty"`
	Branch       string `json:"branch,omitempty"`
	Conversation string `json:"conversation,omitempty"`
}

// ExceptionOffer is an exception that the owner may add to one of the policy's rules.
type ExceptionOffer struct {
	RuleID string     `json:"ruleId"`
	Except Conditions `json:"except"`
}

// MessageType implements Message.
func (Check) MessageType() string { return "constitution_check" }

// Finding is one effect that agentcli found in a tool call.
type Finding struct {
	Effect  string `json:"effect"`
	Summary string `json:"summary"`
}

// RuleRef names a rule.
type RuleRef struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// File and Project are those of the RuleFile that the rule is in, if any.
	File    string `json:"file,omitempty"`
	Project bool   `json:"project,omitempty"`
}

// GrantOffer is a grant that the owner may make while approving.
type GrantOffer struct {
	Label string `json:"label"`
	Cover Cover  `json:"cover"`
}

// The owner's decisions.
const (
	Approved = "approved"
	Denied   = "denied"
)

// Response is the owner's decision on one Check.
type Response struct {
	RequestID string `json:"requestId"`
	// RequestHash is the SHA-256 of the Check's bytes.
	RequestHash Bytes  `json:"requestHash"`
	Decision    string `json:"decision"`
	Note        string `json:"note,omitempty"`
}

// MessageType implements Message.
func (Response) MessageType() string { return "constitution_response" }

// The states of a RequestStatus, and the reasons for a withdrawal.
const (
	StateWaiting   = "waiting"
	StateWithdrawn = "withdrawn"
	// StateStopped: nothing waits now, but the same call again would take the answer.
	StateStopped = "stopped"
	// StateUsed: the agent took the owner's answer, and acted on it.
	StateUsed = "used"

	WhyGranted      = "granted"
	WhyUnrestricted = "unrestricted"
	WhyPaused       = "paused"
	// WhyForbidden: a never-rule, or rules that cannot be used, now deny the call.
	WhyForbidden = "forbidden"
	// WhyInterrupted: the process that waited was interrupted, or died.
	WhyInterrupted = "interrupted"
	// WhyChanged: the call's scripts, links or commits changed while it waited.
	WhyChanged = "changed"
	// WhyExpired: the request's life ended before an answer was used.
	WhyExpired = "expired"
)

// RequestStatus says what became of a request, for an approval or for the vault.
// StateUsed and StateWithdrawn are final; a withdrawn request's answer is never used.
type RequestStatus struct {
	RequestID   string `json:"requestId"`
	State       string `json:"state"`
	WaitSeconds int    `json:"waitSeconds,omitempty"`
	Why         string `json:"why,omitempty"`
	// At, in Unix milliseconds on the agent's clock, orders the states that are not final.
	At int64 `json:"at,omitempty"`
	// Tally is set if the request went to several devices. As a pointer, it lets statuses be compared with ==.
	Tally *Tally `json:"tally,omitempty"`
}

// MessageType implements Message.
func (RequestStatus) MessageType() string { return "request_status" }

// GrantUse tells the owner that a call ran under a grant.
type GrantUse struct {
	GrantID  string    `json:"grantId"`
	Tool     string    `json:"tool"`
	Summary  string    `json:"summary"`
	Cwd      string    `json:"cwd,omitempty"`
	Findings []Finding `json:"findings,omitempty"`
}

// MessageType implements Message.
func (GrantUse) MessageType() string { return "grant_use" }

// The kinds of GateEvent.
const (
	// EventForbidden: a never-rule denied the call.
	EventForbidden = "forbidden"
	// EventDesk: the call was handed to the host's own prompt. What was answered there is not known.
	EventDesk = "desk"
	// EventRepeat: the call was refused with no card, because the owner had just denied it.
	EventRepeat = "repeat"
	// EventFlood: the call was refused with no card, because too many cards waited.
	EventFlood = "flood"
	// EventTooFew: the call was denied, because it takes two people and there was one.
	EventTooFew = "too-few"
)

// GateEvents is a batch of entries for the owner's history. It notifies nobody.
type GateEvents struct {
	Events []GateEvent `json:"events"`
	// Dropped counts the entries that there was no room for.
	Dropped int `json:"dropped,omitempty"`
}

// MessageType implements Message.
func (GateEvents) MessageType() string { return "gate_events" }

// GateEvent is a call that was settled with no card.
type GateEvent struct {
	Kind string `json:"kind"`
	// At is in Unix milliseconds, on the agent's clock.
	At      int64     `json:"at"`
	Rules   []RuleRef `json:"rules,omitempty"`
	Tool    string    `json:"tool"`
	Summary string    `json:"summary"`
	Cwd     string    `json:"cwd,omitempty"`
	Origin  Origin    `json:"origin,omitzero"`
}

// The kinds of Alert.
const (
	// AlertRules: the agent cannot use its rules, and denies every call.
	AlertRules = "rules"
	// AlertFlood: so many cards wait that further calls are refused without one.
	AlertFlood = "flood"
)

// Alert notifies the owner of something that needs no answer.
type Alert struct {
	Kind string `json:"kind"`
	Text string `json:"text"`
}

// MessageType implements Message.
func (Alert) MessageType() string { return "agent_alert" }
