package install

import (
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
)

// An Agent can be given a turn in a fresh conversation.
type Agent struct {
	// Host is "" for a shell command.
	Host string
	// Program is the host's command line, or the shell command.
	Program []string
	// Binary is how the agent runs agentcli.
	Binary string

	stateDir string
}

// FindAgent returns the agent of the named host, or else of one that is
// installed for the workspace. Program may be nil, for the host's own on PATH.
func FindAgent(in Installation, hostName string, program []string, workspace string) (Agent, error) {
	agent := Agent{
		Host: cmp.Or(hostName, in.usualHost(workspace)), Program: program, Binary: cmp.Or(in.Binary, "agentcli"),
	}
	agent.stateDir = in.stateDir
	if agent.Host == "" {
		return agent, errors.New("no host is set up here; give --host NAME or --agent-cmd COMMAND")
	}
	h, err := installer(agent.Host)
	if err != nil {
		return agent, err
	}
	if _, ok := h.(host.Driver); !ok {
		return agent, fmt.Errorf("agentcli cannot start a turn in %s; give --agent-cmd COMMAND", h.About().Title)
	}
	if program == nil {
		agent.Program = []string{h.About().Program}
	}
	if _, err := exec.LookPath(agent.Program[0]); err != nil {
		return agent, fmt.Errorf("%w; put it on PATH, or give --agent-cmd", err)
	}
	return agent, nil
}

// usualHost prefers one that was set up for the workspace, and then one whose program is on PATH.
func (in Installation) usualHost(workspace string) string {
	var named, found, rest []string
	for h := range in.workspace(workspace).hosts {
		named = append(named, h.Name())
	}
	for h, s := range in.hosts {
		if !in.coversAll(h, s) {
			continue
		}
		if _, err := exec.LookPath(h.About().Program); err == nil {
			found = append(found, s.Host)
		}
		rest = append(rest, s.Host)
	}
	return cmp.Or(slices.Concat(named, found, rest)...)
}

func (a Agent) driver() (host.Driver, bool) {
	h, _ := installer(a.Host) // A shell command has none.
	driver, ok := h.(host.Driver)
	return driver, ok
}

// Command returns the arguments of a turn, which also gets its prompt on stdin.
// The session is a UUID, and scratch a folder that the agent may change.
func (a Agent) Command(session, prompt, scratch string) []string {
	if driver, ok := a.driver(); ok {
		turn := host.Turn{Session: session, Prompt: prompt, Scratch: scratch, Binary: a.Binary, State: a.stateDir}
		return slices.Concat(a.Program, driver.Arguments(turn))
	}
	return slices.Concat([]string{"/bin/sh", "-c"}, a.Program)
}

// Reply returns what the agent said, given a turn's stdout.
func (a Agent) Reply(stdout []byte) string {
	if driver, ok := a.driver(); ok {
		return driver.Said(stdout)
	}
	return string(stdout)
}

// Guards reports whether a host's tool calls are sure to pass the gate, when it
// is started in a workspace, or here if that is "".
func Guards(in Installation, hostName, workspace string, now time.Time) bool {
	h, err := installer(hostName)
	workspace, lost := filepath.Abs(workspace)
	if err != nil || lost != nil {
		return false
	}
	hooks := in.inspectEarlier(in.workspace(workspace))
	if s := in.locate(h); s.Gate && in.holdsIn(h, s, host.Event{Dir: workspace}) {
		hooks = slices.Concat(in.inspectSite(h, s, now), in.inspectProject(workspace))
	}
	hooks = slices.DeleteFunc(hooks, func(hook Hook) bool { return hook.Host != hostName || !hook.Gates })
	return len(hooks) > 0 && !slices.ContainsFunc(hooks, func(hook Hook) bool { return len(hook.Problems) > 0 })
}
