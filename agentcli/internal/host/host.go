// Package host is what the gate needs of a program that runs an agent: its
// events, its tools and its replies, in neutral terms. Each host is a package
// below this one, and package all lists them.
package host

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/toolcall"
)

// MaxEventSize is the most bytes of an event. A tool result may carry pictures.
const MaxEventSize = 64 << 20

// A hook is given HookTimeout by its host, and waits DefaultWait for the owner.
// The difference lets it deny first: most hosts run the tool when a hook times
// out, and OpenClaw ends a run that is held much longer.
const (
	HookTimeout = 300 * time.Second
	DefaultWait = 270 * time.Second
)

// Host is one host's hook format.
type Host interface {
	// Name is what is typed on the command line.
	Name() string
	Traits() Traits
	// Hooks says what can switch this host's hooks off, for the classifier.
	Hooks() effect.Hooks
	// Parse reads an event. With an error it still returns an Event, a
	// ToolCall, so that the caller can Write a denial.
	Parse(Input) (Event, error)
	// Describe says what the tool of a ToolCall does. A tool's name means something only here.
	Describe(Event, *toolcall.Call)
	// Write answers the event, after which the process exits with 0.
	Write(io.Writer, Event, Reply) error
}

// A Borrower is a Host that also runs hooks which were installed for another,
// and sends them events of its own making.
type Borrower interface {
	// Sent reports whether an event that reached another host's hook is this host's.
	Sent(Input) bool
}

// An Exporter is a Host whose commands do not inherit the environment that it was started with.
type Exporter interface {
	// WithVariable returns a ToolCall's parameters with a variable added to the
	// command's environment, or nil for a tool that runs none.
	WithVariable(event Event, name, value string) (json.RawMessage, error)
}

// Traits are the facts about a host that hold for all its events.
type Traits struct {
	// ContextLimit is the most UTF-16 units of Reply.Context that reach the
	// model whole, or 0 when the host sets no limit.
	ContextLimit int
	// KeepsContext says that Reply.Context stays in the conversation, until an
	// event says otherwise. The rules are then given in full only once.
	KeepsContext bool
	// ContextAfterTools says that a ToolResult's reply can carry Context.
	ContextAfterTools bool
	// MarkdownPlugin says that the Markdown rules reach the model by another way.
	MarkdownPlugin bool
}

// Input is what a hook's process is given.
type Input struct {
	Data []byte
	// Event is the name given with --event, for a host whose events do not name themselves.
	Event  string
	Getenv func(string) string
}

// Kind says what an event is about.
type Kind int

// ToolCall is the zero Kind, so that an event that could not be understood is
// answered with the denial of a tool call.
const (
	ToolCall   Kind = iota // a tool is about to run
	Prompt                 // a turn, a session or a subagent is starting, or was compacted
	ToolResult             // a tool's result is about to reach the model
	Compacting             // the context is about to be dropped, and the reply cannot restore it
	Tick                   // the OpenClaw plugin's service is alive
	Other                  // needs no answer
)

// Event is a host's event in neutral terms.
type Event struct {
	Kind    Kind
	Name    string          // the host's own name for the event
	Tool    string          // the host's own name for the tool
	Params  json.RawMessage // the tool's parameters; an object in a ToolCall
	Result  json.RawMessage // in a ToolResult
	Dir     string          // the agent's working directory, if the host says
	Start   string          // the folder that the conversation began in, if the host says
	Session string
	CallID  string // the host's id for this call, if it has one
	// Blank says that a Prompt's model holds no earlier Context: it is new, or was compacted.
	Blank bool
	// CanAsk says that the host can safely put this ToolCall to the user: it
	// runs only on a yes, and is refused if nobody is there.
	CanAsk bool
}

// Decision is what becomes of a ToolCall or a ToolResult. The zero value denies.
type Decision int

// The decisions.
const (
	Deny    Decision = iota // the call must not run, or the result is withheld
	Pass                    // no objection: the host's own permission check still applies
	Ask                     // the host's own prompt decides; only for an event that CanAsk
	Approve                 // the owner approved it, which answers the host's own prompt too
)

// Reply is the answer to an event.
type Reply struct {
	Decision Decision
	Reason   string          // why: for the model with Deny, and otherwise for the user
	Context  string          // text for the model
	Params   json.RawMessage // ToolCall, OpenClaw only: the parameters to run with
	Result   json.RawMessage // ToolResult, OpenClaw only: the result to show
	Warning  string          // for the user, not the model
}

// Decode reads an event's JSON.
func Decode(data []byte, into any) error {
	if len(data) > MaxEventSize {
		return fmt.Errorf("the event is over %d MiB", MaxEventSize>>20)
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("the event is not the JSON that the host documents: %w", err)
	}
	return nil
}

// Checked refuses a tool call that does not say what would run, and one under a name that is not known.
func Checked(event Event) (Event, error) {
	if event.Kind == Other && len(event.Params) > 0 {
		return Event{}, fmt.Errorf("the event %.40q has a tool's parameters, and is not one that the host documents",
			event.Name)
	}
	if event.Kind == ToolCall && (event.Tool == "" || !bytes.HasPrefix(event.Params, []byte("{"))) {
		return Event{}, errors.New("the event names no tool, or its parameters are not an object")
	}
	return event, nil
}

// Call returns a ToolCall in neutral terms.
func Call(h Host, event Event) *toolcall.Call {
	call := toolcall.New(event.Tool, event.Params)
	h.Describe(event, call)
	return call
}

// WriteJSON writes a reply as one line.
func WriteJSON(w io.Writer, answer any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(answer)
}
