package harden

import (
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/copilot"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/plan"
)

// setCopilot writes a file of our own, which Copilot merges with the admin's others.
func setCopilot(p *plan.Plan, path string, site *host.Site, _ bool) {
	if site == nil {
		p.Delete(plan.File{Path: path})
		return
	}
	p.Write(plan.File{Path: path, Text: copilot.HooksFile(*site), Mode: 0o644})
}
