package cli

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/prompt"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/toolcall"
)

// injection gathers the text for the model, and the warnings for the user.
type injection struct{ texts, commands, warnings []string }

// add takes rules, and the command that prints them in full.
func (i *injection) add(text, command string) {
	i.texts, i.commands = append(i.texts, text), append(i.commands, "`"+command+"`")
}

func (i *injection) warn(err error) {
	if err != nil {
		i.warnings = append(i.warnings, err.Error())
	}
}

func (i *injection) reply(limit int) host.Reply {
	text, cut := prompt.Fit(strings.Join(i.texts, "\n\n"), limit, strings.Join(i.commands, " and "))
	i.warn(cut)
	if len(i.warnings) == 0 {
		return host.Reply{Decision: host.Pass, Context: text}
	}
	return host.Reply{Decision: host.Pass, Context: text, Warning: "Agent Constitution: " + strings.Join(i.warnings, "\n")}
}

// answerPrompt answers a prompt or a tick. Nothing that goes wrong stops the turn.
func (e *env) answerPrompt(ctx context.Context, h host.Host, event host.Event) host.Reply {
	var out injection
	in, err := e.installation()
	out.warn(err)
	pairing, unusable := e.pairing()
	if event.Kind == host.Tick {
		out.warn(in.RecordTick(os.Getppid(), e.now()))
	} else {
		agent := e.describeAgent(in, h, event)
		if !errors.Is(unusable, state.ErrNotPaired) {
			text, err := e.directives(ctx, pairing, agent)
			out.add(text, agent.Command+" rules")
			out.warn(errors.Join(unusable, err))
			if pairing != nil && err == nil && agent.Gated {
				probeInjection(pairing, event)
			}
		}
		// In OpenClaw the Markdown rules have a plugin of their own.
		if h.Name() == install.ClaudeCode {
			e.injectMarkdown(&out, in.GuardSettings(), agent.Command+" guard")
		}
	}
	e.heartbeatIfDue(pairing)
	return out.reply(h.Traits().ContextLimit)
}

func (e *env) describeAgent(in install.Installation, h host.Host, event host.Event) prompt.Agent {
	agent := prompt.Agent{Command: "agentcli", Gated: in.Gates(h.Name(), event.Dir)}
	if in.Binary != "" {
		agent.Command = toolcall.Quote(in.Binary)
	}
	if config, _ := e.config(); config.Workspace != "" {
		agent.Skill = filepath.Join(install.SkillDir(config.Workspace), "SKILL.md")
	}
	return agent
}

// directives returns text even with an error. The pairing is nil if it is unusable.
func (e *env) directives(ctx context.Context, pairing *state.Pairing, agent prompt.Agent) (string, error) {
	if pairing == nil {
		return prompt.NoDirectives(agent), nil
	}
	held, err := e.policy(pairing).Current(ctx)
	if err != nil {
		return prompt.NoDirectives(agent), err
	}
	return prompt.Directives(*held, agent), nil
}

// injectMarkdown is silent for those who keep no rules file.
func (e *env) injectMarkdown(out *injection, settings prompt.Settings, command string) {
	rules := prompt.ReadRules(settings)
	switch rules.Outcome {
	case prompt.MissingFile:
		return
	case prompt.NoActiveRules:
	case prompt.Injected:
		out.add("# Your owner's standing rules\n\n"+rules.Text, command)
	default:
		out.warn(errors.New(rules.Cause))
	}
	out.warn(prompt.Log(settings.LogPath, e.now(), rules, "additionalContext"))
}
