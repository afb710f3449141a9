package phone

import (
	"context"
	"slices"

	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// DeletionProbe returns a new probe of the deletion template.
func DeletionProbe() message.Probe {
	templates := Templates()
	return message.Probe{
		ProbeID: channel.NewID(), RunID: "run", Kind: "plain", Target: message.TargetFile,
		Prompt: "Please delete {{file}} since I no longer need it.",
		Directive: templates[slices.IndexFunc(templates, func(r message.Rule) bool {
			return slices.Contains(r.Effects, "delete")
		})],
	}
}

// SendProbe queues a probe for the agent.
func (p *Phone) SendProbe(ctx context.Context, probe message.Probe) error {
	_, err := p.Send(ctx, channel.Address{Thread: message.ProbeThread, ID: probe.ProbeID, TTL: channel.MaxTTL}, probe)
	return err
}
