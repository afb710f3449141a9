package cli

import (
	"context"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/vault"
)

func (e *env) fills() (vault.Fills, error) {
	home, err := e.home()
	return vault.Fills(home.Path("fill")), err
}

// fillSecrets answers a tool call that the gate has allowed, having seen only its placeholders.
func (e *env) fillSecrets(_ context.Context, event host.Event) (reply host.Reply) {
	fills, err := e.fills()
	if err == nil {
		reply.Params, err = fills.Fill(event.Tool, event.Params)
	}
	if err != nil {
		return host.Reply{Reason: "Nothing was typed: " + err.Error() + "."}
	}
	reply.Decision = host.Pass
	return reply
}

// scrubSecrets answers a tool's result.
func (e *env) scrubSecrets(_ context.Context, event host.Event) (reply host.Reply) {
	fills, err := e.fills()
	if err == nil {
		reply.Result, err = fills.Scrub(event.Tool, event.Result, e.now())
	}
	if err != nil {
		return host.Reply{Reason: "The tool ran, but " + err.Error() + "."}
	}
	reply.Decision = host.Pass
	return reply
}
