package message

import "time"

// PolicyThread carries policies to the agent.
const PolicyThread = "policy"

// LongestDesk is how far ahead Policy.DeskUntil may lie.
const LongestDesk = 12 * time.Hour

// Policy is everything that the owner has decided for one agent.
type Policy struct {
	Version     int64   `json:"version"`
	Paused      bool    `json:"paused,omitempty"`
	AllowOpaque bool    `json:"allowOpaque,omitempty"`
	Rules       []Rule  `json:"rules"`
	Grants      []Grant `json:"grants,omitempty"`
	// Requires lists the abilities that an agent must have, or else deny every call.
	Requires []string `json:"requires,omitempty"`
	// DeskUntil, in Unix milliseconds, is when the host's own prompt stops answering
	// for the owner. A time more than LongestDesk ahead does not count.
	DeskUntil int64 `json:"deskUntil,omitempty"`
	// Away denies a held call at once, and leaves its request for up to AwayLife.
	Away bool `json:"away,omitempty"`
	// SectionOnly guards only our section of an instruction file such as AGENTS.md.
	SectionOnly bool `json:"sectionOnly,omitempty"`
	// Devices are the others that may answer.
	Devices Devices `json:"devices,omitzero"`
}

// MessageType implements Message.
func (Policy) MessageType() string { return "constitution_rules_sync" }

// Rule is one of the owner's rules.
type Rule struct {
	ID          string   `json:"id"`
	Title       string   `json:"title"`
	Description string   `json:"description"`
	Category    string   `json:"category"`
	Enabled     bool     `json:"enabled"`
	Effects     []string `json:"effects,omitempty"`
	Triggers    []string `json:"triggers,omitempty"`
	Scope       Scope    `json:"scope,omitzero"`
	// Action is ActionAsk, which is also what "" means, or ActionNever.
	Action string `json:"action,omitempty"`
	// Only narrows the rule and Except excuses. With either, Scope.Only and
	// Scope.Except are just for agents that lack CanConditions.
	Only   Conditions `json:"only,omitzero"`
	Except Conditions `json:"except,omitzero"`
	// People is 2 if two different people must approve. Otherwise one is enough.
	People int `json:"people,omitempty"`
}

// The values of Rule.Action.
const (
	ActionAsk   = "ask"
	ActionNever = "never"
)

// Conditions name targets, each kind in its own list. A list counts only for the
// effects that have that kind of target.
type Conditions struct {
	Paths      []string `json:"paths,omitempty"`
	Branches   []string `json:"branches,omitempty"`
	Hosts      []string `json:"hosts,omitempty"`
	Recipients []string `json:"recipients,omitempty"`
	// OutsideProject names every path that is neither in the project nor temporary.
	OutsideProject bool `json:"outsideProject,omitempty"`
}

// IsZero reports whether c names nothing.
func (c Conditions) IsZero() bool {
	return len(c.Paths)+len(c.Branches)+len(c.Hosts)+len(c.Recipients) == 0 && !c.OutsideProject
}

// Enforced reports whether the gate acts on r. A rule that is enabled but not
// enforced is advisory.
func (r Rule) Enforced() bool {
	return r.Enabled && len(r.Effects)+len(r.Triggers) > 0
}

// Scope narrows a Rule's effects to some of their targets.
type Scope struct {
	Free   []string `json:"free,omitempty"`
	Except []string `json:"except,omitempty"`
	Only   []string `json:"only,omitempty"`
}

// The values of Scope.Free.
const (
	FreeTemporary    = "temporary"
	FreeBuildOutput  = "build-output"
	FreeSideBranches = "side-branches"
	// FreeRecoverable frees deleting what git can restore, or the conversation made.
	FreeRecoverable = "recoverable"
	// FreeOwnRepository frees comments and reviews in the project's own repository.
	FreeOwnRepository = "own-repository"
)

// Grant lets calls run unasked for a while.
type Grant struct {
	ID    string `json:"id"`
	Cover Cover  `json:"cover"`
	// From is the CreatedAt of the Check that the grant answered.
	From    int64 `json:"from"`
	Seconds int64 `json:"seconds"`
}

// The kinds of Cover.
const (
	CoverExact     = "exact"
	CoverDirectory = "directory"
	CoverBranch    = "branch"
)

// Cover says which calls a Grant lets through.
type Cover struct {
	Kind        string `json:"kind"`
	Fingerprint string `json:"fingerprint,omitempty"`
	DirectiveID string `json:"directiveId,omitempty"`
	Directory   string `json:"directory,omitempty"`
	Branch      string `json:"branch,omitempty"`
}

// PolicyChanged makes a waiting agent fetch the policy and look at its call again.
type PolicyChanged struct {
	Version int64 `json:"version"`
}

// MessageType implements Message.
func (PolicyChanged) MessageType() string { return "policy_changed" }

// RulesOffer proposes the rules of the agent's own rules file to the owner. The
// agent takes them out of the file once a signed policy has their ids.
type RulesOffer struct {
	Rules []Rule `json:"rules"`
}

// MessageType implements Message.
func (RulesOffer) MessageType() string { return "rules_offer" }
