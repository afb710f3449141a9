package program

import (
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/argv"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/shell"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// This file finds the other machine that a wrapper runs its command on.

// daemonHost returns the other machine that a container's client talks to, or "".
func (c *call) daemonHost() word.Word {
	if !c.Is("docker podman nerdctl docker-compose") {
		return word.Word{}
	}
	o := argv.ParseLeading(c.Args, "-H -c --host --context --url --connection")
	address := o.Value("-H --host --url")
	if address.Empty() && c.IsSet("DOCKER_HOST") {
		address = c.Var("DOCKER_HOST")
	}
	if context := o.Value("-c --context --connection"); !context.Like("|default|desktop-*|colima*|orbstack|rootless") {
		return context.Doubt()
	}
	if host := hostOf(address); !isLoopback(host) {
		return host
	}
	return word.Word{}
}

// wrappedHost returns the machine, cluster or app that a wrapper names, or "".
func (c *call) wrappedHost(w wrapping) word.Word {
	l := argv.ReadLine(c.Args)
	switch c.Name {
	case "kubectl", "oc", "k":
		return word.Or(hostOf(l.Value("--server")), l.Value("--context"))
	case "heroku", "fly", "flyctl":
		return l.Value("-a --app")
	case "gcloud", "tsh", "tailscale":
		return hostOf(w.subject)
	}
	return c.daemonHost()
}

// reaches reports a command that runs on another machine.
func (c *call) reaches(place, host word.Word) {
	c.Found(reaches, "runs a command on "+place.Brief(), shell.Targets(effect.Host, host)...)
}
