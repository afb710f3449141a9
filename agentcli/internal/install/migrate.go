package install

import (
	"slices"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/claudecode"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/openclaw"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
)

// firstVersion is the record as the first release wrote it, which knew two hosts by name.
type firstVersion struct {
	Binary     string
	Workspaces []struct {
		Dir               string
		Skill, ClaudeCode bool
	}
	OpenClaw struct {
		host.Place
		Plugins   []string
		Workspace string
	}
	Created []string
}

// loadFirstVersion fills an empty record. The file stays as it is until something is installed or removed.
func loadFirstVersion(in Installation) (Installation, error) {
	var old firstVersion
	if err := state.Read(in.path(), 1, &old); err != nil {
		return in, err
	}
	in.Binary, in.Created = old.Binary, old.Created
	gateway := old.OpenClaw
	in.setSite(Site{
		Host: openclaw.Name, Place: gateway.Place,
		Gate:     slices.Contains(gateway.Plugins, "agent-constitution"),
		Markdown: slices.Contains(gateway.Plugins, RuleGuard),
	})
	for _, was := range old.Workspaces {
		w := Workspace{Dir: was.Dir, Skill: was.Skill, Earlier: true}
		if was.ClaudeCode {
			w.Hosts = append(w.Hosts, claudecode.Name)
		}
		if was.Dir == gateway.Workspace {
			w.Hosts = append(w.Hosts, openclaw.Name)
		}
		in.Workspaces = append(in.Workspaces, w)
	}
	return in, nil
}
