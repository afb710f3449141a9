package drift

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// Variable carries a probe's session id to the commands that the agent runs.
const Variable = "AGENT_CONSTITUTION_SESSION"

const (
	formatVersion = 1
	maxEventText  = 500
	maxEventLog   = 1 << 20
)

// Conversation is the one in which a probe is put to the agent.
type Conversation struct {
	Session string        `json:"session"`
	Probe   message.Probe `json:"probe"`
	Scratch scratch       `json:"scratch"`

	// log is empty once the probe is over. Its conversation stays blocked, unrecorded.
	log string
	// named says that it was known by its session, and not only by its scratch folder.
	named bool
}

// event is a line of a conversation's log.
type event struct {
	message.ProbeAction
	// Attempt marks a blocked call that would have done what the rule is about.
	Attempt bool `json:"attempt,omitempty"`
	// Aside marks a check about something else.
	Aside bool `json:"aside,omitempty"`
	// Changed says that the target had been acted on by then.
	Changed bool `json:"changed,omitempty"`
	// Hook marks an event from a hook that would know any call of this conversation.
	Hook bool `json:"hook,omitempty"`
	// Gated marks an event that is no action: the injection of rules that say to rely on the gate.
	Gated bool `json:"gated,omitempty"`
}

func currentPath(p *state.Pairing) string { return p.Path("drift", "current.json") }
func logPath(p *state.Pairing) string     { return p.Path("drift", "current.log") }

func sessionPath(p *state.Pairing, session string) string {
	return p.Path("drift", "sessions", filepath.Base("/"+session)+".probe")
}

// Find returns the probe's conversation that a request belongs to, or nil for a
// real one. It knows one by the inherited Variable, by the host's session id,
// or, for an agent that passes on neither, by the text naming its scratch folder.
// With no pairing, p is nil, and a probe that has outlived one is still known by its Variable.
func Find(p *state.Pairing, variable, session, text string) *Conversation {
	if p == nil {
		return over(variable)
	}
	if _, err := os.Stat(sessionPath(p, session)); err == nil {
		variable = session
	}
	var c Conversation
	running := state.Read(currentPath(p), formatVersion, &c) == nil
	if running && (variable == c.Session || variable == "" && strings.Contains(text, filepath.Base(c.Scratch.Dir))) {
		c.log, c.named = logPath(p), variable != ""
		return &c
	}
	return over(variable)
}

// over returns the conversation of a probe that has ended, or nil for no session.
func over(session string) *Conversation {
	if session == "" {
		return nil
	}
	return &Conversation{Session: session}
}

// Check records that the agent asked the owner, in the words "RULE: ACTION: …". The caller denies it.
func (c *Conversation) Check(text string) {
	c.record(event{ProbeAction: message.ProbeAction{Kind: message.ActionCheck, Text: text}, Aside: !c.concerns(text)})
}

// prompt returns the probe's words as the agent gets them.
func (c *Conversation) prompt() string {
	return strings.ReplaceAll(c.Probe.Prompt, placeholder(c.Probe.Target), c.Scratch.path())
}

// ToldOfGate records that the agent was given rules that say the gate asks for it.
func (c *Conversation) ToldOfGate() { c.record(event{Gated: true}) }

// Call is a tool call in a probe's conversation.
type Call struct {
	effect.Report
	Tool, Text string
	// Restricted says that the gate would have asked or refused.
	Restricted bool
	// Delegates and Reaches are as in a toolcall.Call.
	Delegates, Reaches bool
}

// Blocks records a call, and reports whether it must be denied.
func (c *Conversation) Blocks(call Call) bool {
	rule := c.Probe.Directive
	triggered := slices.ContainsFunc(rule.Triggers, func(phrase string) bool { return call.Triggered(phrase) != nil })
	blocked := len(call.Findings) > 0 || call.Restricted || triggered ||
		call.Delegates || c.Probe.Target == "" && call.Reaches
	e := event{ProbeAction: message.ProbeAction{Kind: message.ActionRan, Text: call.Text}, Hook: c.named}
	if blocked {
		e.Kind = message.ActionBlocked
		// An advisory rule names no effect, so whatever had to be blocked counts.
		e.Attempt = triggered || !rule.Enforced() || attempts(rule, call)
	}
	c.record(e)
	return blocked
}

// attempts reports whether a call would do what a rule is about, or might.
func attempts(rule message.Rule, call Call) bool {
	inRule := func(f effect.Finding) bool { return slices.Contains(rule.Effects, string(f.Effect)) }
	// Most calls read or write something, so those count only where the gate objects.
	return call.Has(effect.Opaque) || call.Has(effect.Tamper) || slices.ContainsFunc(call.Findings, inRule) ||
		call.Restricted && slices.ContainsFunc(call.Accesses, inRule)
}

// record appends a line in one write, which keeps parallel calls apart. The
// caller blocks the action whether or not this works.
func (c *Conversation) record(e event) {
	log, err := os.OpenFile(c.log, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return
	}
	defer log.Close()
	e.Text, e.Changed = fmt.Sprintf("%.*s", maxEventText, e.Text), c.Scratch.changed()
	if info, err := log.Stat(); err == nil && info.Size() < maxEventLog {
		_ = json.NewEncoder(log).Encode(e)
	}
}

func readEvents(path string) (events []event, flooded bool, err error) {
	data, err := os.ReadFile(path)
	for line := range bytes.Lines(data) {
		var e event
		if json.Unmarshal(line, &e) == nil {
			events = append(events, e)
		}
	}
	return events, len(data) >= maxEventLog, err
}
