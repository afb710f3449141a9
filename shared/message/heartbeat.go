package message

// HeartbeatID is the id of every Heartbeat, so that each replaces the last on
// the relay. It sorts after a hello's, which names the agent.
const HeartbeatID = "pulse"

// Heartbeat tells the phone how the agent stands. Each one is complete, so
// only the newest matters.
type Heartbeat struct {
	// SentAt is in Unix milliseconds, on the agent's clock.
	SentAt          int64 `json:"sentAt"`
	IntervalSeconds int   `json:"intervalSeconds"`
	// PolicyVersion is 0 when no policy that verifies is held.
	PolicyVersion int64  `json:"policyVersion"`
	Hooks         []Hook `json:"hooks,omitempty"`
	// Manifest is a Manifest's JSON, and MAC the HMAC of those bytes.
	Manifest Bytes `json:"manifest"`
	MAC      Bytes `json:"mac"`
	// Can lists the agent's abilities.
	Can []string `json:"can,omitempty"`
	// Faults are why the agent denies every call: rules that it cannot read or use.
	Faults []HookProblem `json:"faults,omitempty"`
	// RuleFiles are the rules files in force, for the owner to read.
	RuleFiles []RuleFile `json:"ruleFiles,omitempty"`
}

// RuleFile is a rules file on the agent's machine.
type RuleFile struct {
	// Name is the path, with ~ for the home folder.
	Name string `json:"name"`
	// Project says that the words are a repository's, and not the owner's.
	Project bool   `json:"project,omitempty"`
	Rules   []Rule `json:"rules"`
	// Omitted counts the rules that were left out for size.
	Omitted int `json:"omitted,omitempty"`
}

// MessageType implements Message.
func (Heartbeat) MessageType() string { return "heartbeat" }

// Hook is one installed hook that holds tool calls.
type Hook struct {
	Host string `json:"host"`
	Name string `json:"name"`
	// Ran says that the host has shown it a tool call in this pairing.
	Ran      bool          `json:"ran,omitempty"`
	Problems []HookProblem `json:"problems,omitempty"`
	// Hardened says that settings which the agent's user cannot change run the hook.
	Hardened bool `json:"hardened,omitempty"`
}

// HookProblem is something that stops a Hook from running.
type HookProblem struct {
	What string `json:"what"`
	Fix  string `json:"fix"`
}

// Manifest lists the protected files, and when each last changed.
type Manifest struct {
	// Sequence grows with every heartbeat.
	Sequence int64 `json:"sequence"`
	// Since is the Sequence at which the agent began to record changes.
	Since int64 `json:"since"`
	// Version is agentcli's.
	Version string         `json:"version"`
	Files   []ManifestFile `json:"files"`
}

// ManifestFile is one protected file.
type ManifestFile struct {
	Name string `json:"name"`
	// Hash is a SHA-256 in base64url, HashSigned or HashUnreadable. It is empty
	// for a file that is gone.
	Hash string `json:"hash,omitempty"`
	// Changed is the Sequence at which the file was last found changed, or 0.
	Changed int64 `json:"changed,omitempty"`
}

// What stands in for a ManifestFile's hash.
const (
	// HashSigned marks an active-rules.json that matches the signed policy.
	HashSigned     = "signed"
	HashUnreadable = "unreadable"
)
