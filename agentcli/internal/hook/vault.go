package hook

import (
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/vault"
)

func (t turn) fills() vault.Fills { return vault.Fills(t.Home.Path("fill")) }

// fillSecrets completes the reply to a call that the gate has allowed, having seen only its placeholders.
func (t turn) fillSecrets(reply host.Reply) host.Reply {
	var err error
	if reply.Params, err = t.fills().Fill(t.event.Tool, t.event.Params); err != nil {
		return host.Reply{Reason: "Nothing was typed: " + err.Error() + "."}
	}
	return reply
}

// scrubSecrets answers a tool's result.
func (t turn) scrubSecrets() host.Reply {
	result, err := t.fills().Scrub(t.event.Tool, t.event.Result, t.Now())
	if err != nil {
		return host.Reply{Reason: "The tool ran, but " + err.Error() + "."}
	}
	return host.Reply{Decision: host.Pass, Result: result}
}
