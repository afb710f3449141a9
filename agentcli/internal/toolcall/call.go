// Package toolcall holds a tool call in terms that fit any host: it runs, reads,
// writes, fetches or sends, or it is a named tool with arguments. A host's
// package says which, and Examine finds the effects.
package toolcall

import (
	"encoding/json"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
)

// A Call is a tool call, and what its host says that it does. Until one of its
// methods says otherwise, it does nothing.
type Call struct {
	// Tool is the host's own name for the tool.
	Tool   string
	Params Params
	// Delegates says that it hands work to another conversation, now or later.
	Delegates bool
	// Reaches says that it can act in the world in ways that show in no effect.
	Reaches bool

	raw           json.RawMessage
	unreadable    bool
	wraps         bool
	leavesSandbox bool
	shell         *Shell
	steps         []func(effect.Tool)
}

// New returns a call of a tool. Parameters that cannot be read make it opaque.
func New(tool string, raw json.RawMessage) *Call {
	params, err := decode(raw)
	return &Call{Tool: tool, Params: params, raw: raw, unreadable: err != nil}
}

// Command returns the call of a shell that runs text.
func Command(tool, text string) *Call {
	return &Call{Tool: tool, Params: Params{"command": text}, shell: &Shell{Key: "command"}}
}

// Runs says that the call is a shell's. It then does nothing else.
func (c *Call) Runs(shell Shell) { c.shell = &shell }

// Wraps says that the host reports the call inside this one next, so only that one is judged.
func (c *Call) Wraps() { c.wraps = true }

// Does adds a step that none of the other methods can say.
func (c *Call) Does(step func(effect.Tool)) { c.steps = append(c.steps, step) }

// Reads says that files are read.
func (c *Call) Reads(files ...string) { c.each(files, effect.Tool.Reads) }

// Writes says that files are changed in part.
func (c *Call) Writes(files ...string) { c.each(files, effect.Tool.Writes) }

// Creates says that files are written whole, from the call's own text.
func (c *Call) Creates(files ...string) { c.each(files, effect.Tool.Creates) }

// Deletes says that files or folders are deleted.
func (c *Call) Deletes(files ...string) { c.each(files, effect.Tool.Deletes) }

// Fetches says that an address is fetched.
func (c *Call) Fetches(url string) { c.Does(func(t effect.Tool) { t.Requests("GET", url) }) }

// Sends says that text leaves the machine.
func (c *Call) Sends(text string) { c.Does(func(t effect.Tool) { t.Sends(text) }) }

// Uploads says that files, or else the call's own text, go to a host, which is "" if not known.
func (c *Call) Uploads(host string, files ...string) {
	if len(files) == 0 {
		c.Does(func(t effect.Tool) { t.Add(effect.Upload, effect.Describe(effect.Upload)+" with "+c.Tool) })
	}
	c.each(files, func(t effect.Tool, file string) { t.Uploads(file, host) })
}

// Named says that the tool is known only by a name, as in mcp__SERVER__TOOL, and by its parameters.
func (c *Call) Named(name string) {
	c.Reaches = c.Reaches || strings.Contains(name, "__")
	c.Does(func(t effect.Tool) { describeByName(t, name, c.Params) })
}

// A Search is a tool's look for text in a folder.
type Search = effect.Grep

// Searches says that a folder is searched.
func (c *Call) Searches(s Search) { c.Does(func(t effect.Tool) { t.Greps(s) }) }

// Patches says that a patch is applied, in the format that starts with "*** Begin Patch".
func (c *Call) Patches(patch string) { c.Does(func(t effect.Tool) { t.Patches(patch) }) }

// LeavesSandbox says that the call, whatever else it does, runs outside a sandbox that the admin requires.
func (c *Call) LeavesSandbox() { c.leavesSandbox = true }

func (c *Call) each(files []string, step func(effect.Tool, string)) {
	c.Does(func(t effect.Tool) {
		for _, file := range files {
			step(t, file)
		}
	})
}
