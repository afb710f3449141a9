// Package all lists the hosts. Adding one is a package, and a line here.
package all

import (
	"fmt"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/claudecode"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/codex"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/copilot"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/cursor"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/gemini"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/openclaw"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/opencode"
)

// Hosts returns every host.
func Hosts() []host.Host {
	return []host.Host{
		claudecode.Host{},
		openclaw.Host{},
		codex.Host{},
		gemini.Host{},
		opencode.Host{},
		copilot.Host{},
		cursor.Host{},
	}
}

// Names returns every host's name.
func Names() []string {
	var names []string
	for _, h := range Hosts() {
		names = append(names, h.Name())
	}
	return names
}

// Hooks returns what can switch off any host's hooks, since an agent on one can start another.
func Hooks() []effect.Hooks {
	var hooks []effect.Hooks
	for _, h := range Hosts() {
		hooks = append(hooks, h.Hooks())
	}
	return hooks
}

// Lookup returns the host of that name.
func Lookup(name string) (host.Host, error) {
	for _, h := range Hosts() {
		if h.Name() == name {
			return h, nil
		}
	}
	return nil, fmt.Errorf("no host is named %q: use one of %s", name, strings.Join(Names(), ", "))
}

// Sender returns the host that sent an event to the hook that was installed for named.
func Sender(named host.Host, in host.Input) host.Host {
	if named.Name() != claudecode.Name {
		return named // Only Claude Code's hooks are run by others.
	}
	for _, h := range Hosts() {
		if borrower, ok := h.(host.Borrower); ok && borrower.Sent(in) {
			return h
		}
	}
	return named
}

// Installers returns the hosts that the gate can be put into.
func Installers() []host.Installer {
	var installers []host.Installer
	for _, h := range Hosts() {
		if installer, ok := h.(host.Installer); ok {
			installers = append(installers, installer)
		}
	}
	return installers
}
