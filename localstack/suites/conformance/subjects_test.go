//go:build hosts

package conformance

import (
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/hosts"
	"github.com/agentconstitution/agent-constitution/localstack/hosts/model"
	"github.com/agentconstitution/agent-constitution/localstack/hosts/openclaw"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

func init() { openclaw.IsolateAsUser() }

// subject is a real host with our hooks in it, in the terms that the suite needs.
type subject struct {
	*harness.Agent
	hosts.Tools
	name   string
	model  *model.Model
	binary string
	// say starts a turn of one conversation, with the host's own prompts skipped, and returns a wait for its end.
	say func(prompt string) (wait func())
}

// installed returns a coding host after agentcli init.
func installed(t *testing.T, start func(testing.TB) *hosts.Host) *hosts.Host {
	t.Helper()
	h := start(t)
	h.Agentcli("init", "--host", h.Name, "--yes").Want(0)
	writeRules(h.Agent)
	return h
}

func codingHost(start func(testing.TB) *hosts.Host) func(*testing.T) subject {
	return func(t *testing.T) subject {
		h := installed(t, func(t testing.TB) *hosts.Host {
			h := start(t)
			h.AddMailServer()
			return h
		})
		var flags []string
		say := func(prompt string) func() {
			turn := h.Unattended(prompt, flags...)
			flags = h.Resume
			t.Cleanup(func() {
				if t.Failed() {
					t.Logf("the host printed:\n%s\n%s", turn.Stdout(), turn.Stderr())
				}
			})
			return func() { turn.Wait().Want(0) }
		}
		return subject{h.Agent, h.Tools, h.Name, h.Model, h.Binary, say}
	}
}

func openClaw(t *testing.T) subject {
	g := openclaw.SharedWithMail(t)
	writeRules(g.Agent)
	type object = map[string]any
	call := func(tool string, args object) model.Answer { return model.Answer{Tool: tool, Args: args} }
	wrapped := func(tool string, args object) model.Answer {
		return call("tool_call", object{"id": tool, "args": args})
	}
	tools := hosts.Tools{
		Shell:    openclaw.Exec,
		ReadFile: func(path string) model.Answer { return call("read", object{"path": path}) },
		WriteFile: func(path, content string) model.Answer {
			return call("write", object{"path": path, "content": content})
		},
		Subagent: func(prompt string) model.Answer { return wrapped("sessions_spawn", object{"task": prompt}) },
		SendMail: func(to string) model.Answer { return wrapped("mail__send_mail", object{"to": to}) },
	}
	session := openclaw.NewSession()
	say := func(prompt string) func() {
		turn := g.Say(session, prompt)
		return func() { turn.Wait() }
	}
	return subject{g.Agent, tools, "openclaw", g.Model, g.Binary, say}
}
