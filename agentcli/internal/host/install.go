package host

import (
	"strings"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/json5"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/plan"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/toolcall"
)

// InWorkspacesFlag makes a hook pass whatever happens outside the workspaces
// that were set up. Hooks go in the user's own settings, which alone hold in
// every folder of a project.
const InWorkspacesFlag = "in-workspaces"

// An Installer is a Host that the gate can be put into. It never starts the host.
type Installer interface {
	Host
	About() About
	// Locate returns where the host keeps the user's settings, going by its own variables.
	Locate(home string, getenv func(string) string) Place
	// Install plans the hooks. It plans nothing when they are as they should be,
	// which is also how a missing or changed one is found.
	Install(*plan.Plan, Site)
	// Remove plans to take out all that Install adds.
	Remove(*plan.Plan, Site)
	// Check finds what else would make the host skip the hooks: in the user's
	// settings if project is "", and otherwise when it is started in that folder.
	Check(site Site, project string) []Problem
	// Files returns what the hooks depend on, with project as for Check. Every
	// tool call asks, so it should not touch the disk.
	Files(site Site, project string) []File
}

// About is what people are told of a host, and how to try its hook.
type About struct {
	Title   string // "Claude Code"
	Program string // its name on PATH
	// Consent says what Install does in the user's name, such as trusting the
	// hooks. It is shown before the user agrees.
	Consent string
	// Notes are shown once the host's files have changed: a restart, a limit.
	Notes []string
	// Sample is a harmless tool call's event, which the hook must let pass.
	Sample string
	// Approves says that the host takes Approve as the answer to its own prompt.
	Approves bool
	// RulesAlone says that Install honours a Site without Gate.
	RulesAlone bool
}

// Place is where a host keeps a user's settings.
type Place struct {
	Dir string `json:"dir"`
	// Config is the settings file, for a host that lets it lie elsewhere.
	Config string `json:"config,omitempty"`
}

// Site is one installation in a host.
type Site struct {
	Place
	Home  string // the user's
	State string // agentcli's folder
	// Binary is agentcli's path, and Args what makes it this host's hook.
	Binary string
	Args   []string
	// Gate asks for tool calls to be held, and Markdown for the Markdown rules.
	// Both are set unless the host has RulesAlone.
	Gate, Markdown bool
}

// Command returns the hook as a shell command.
func (s Site) Command() string { return toolcall.Quote(s.Binary) + " " + strings.Join(s.Args, " ") }

// Problem is something wrong, and what to do about it.
type Problem struct{ What, Fix string }

// Unusable is the Problem of a settings file that cannot be read.
func Unusable(err error) Problem { return Problem{What: err.Error(), Fix: "correct the file"} }

// Stale is the Problem of a file that is not as it would be installed.
func Stale(path, fix string) Problem {
	return Problem{What: "what agentcli wrote in " + path + " is missing, changed, or from another version", Fix: fix}
}

// File is a file or folder that the hooks depend on. It need not exist: making it is a change.
type File struct {
	Path   string
	Folder bool
	// Part, for a file that is shared with the user, returns what in its text
	// bears on the hooks, as a value for JSON. Nothing else raises an alert.
	Part func(text []byte) (map[string]any, error)
}

// JSONPart makes a File's Part for settings in JSON.
func JSONPart(pick func(json5.Value) map[string]any) func([]byte) (map[string]any, error) {
	return func(text []byte) (map[string]any, error) {
		settings, err := plan.ParseJSON(text)
		return pick(settings), err
	}
}

// A Service is an Installer that keeps running and serves all its agents, so its
// hooks hold in every folder. A machine has one. Install and Remove act on the
// parts that the Site names, and leave the other alone.
type Service interface {
	// Workspace returns where its agent works.
	Workspace(Site) string
	// PartName names the gate or the Markdown rules, for people.
	PartName(Site) string
	// Running finds out whether the gate is loaded.
	Running(Site, time.Time) []Problem
}

// A ProjectInstaller is an Installer whose hooks an earlier release put in a project's own settings.
type ProjectInstaller interface {
	// InProject plans those hooks as that release wrote them.
	InProject(p *plan.Plan, site Site, project string)
	// RemoveFromProject plans to take them out.
	RemoveFromProject(p *plan.Plan, site Site, project string)
}

// A Driver is an Installer whose agent can be given a turn in a fresh conversation, for a drift run.
type Driver interface {
	// Arguments returns those of the host's program. It also gets the prompt on stdin.
	Arguments(Turn) []string
	// Said returns the agent's words, given the program's stdout.
	Said(stdout []byte) string
}

// Turn is one prompt of a drift run.
type Turn struct {
	Session string // a UUID
	Prompt  string
	Scratch string // a folder that the agent may change
	Binary  string // how the agent runs agentcli
	State   string // agentcli's folder, which its check writes to
}
