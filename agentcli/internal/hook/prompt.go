package hook

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/policy"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/prompt"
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
	warning := "Agent Constitution: " + strings.Join(i.warnings, "\n")
	return host.Reply{Decision: host.Pass, Context: text, Warning: warning}
}

// promptFetch bounds the fetch of the policy that a turn waits for.
const promptFetch = time.Second

// prompt answers a prompt or a tick. Nothing that goes wrong stops the turn.
func (t turn) prompt(ctx context.Context) host.Reply {
	var out injection
	out.warn(t.InstallErr)
	if t.event.Kind == host.Tick {
		out.warn(t.Installed.RecordTick(os.Getppid(), t.Now()))
		return out.reply(0)
	}
	_ = t.Installed.NoteProject(cmp.Or(t.event.Start, t.event.Dir), t.Now()) // Unrecorded, it is not inspected.
	ctx, cancel := context.WithTimeout(ctx, promptFetch)
	defer cancel()
	t.Fetch(ctx)
	defer t.SendNews()

	place, agent, traits := t.At(t.host.Name(), t.event), t.describeAgent(), t.host.Traits()
	if set := place.Rules(); !set.Off {
		if t.event.Blank {
			place.Conversation.Forget()
		}
		text := prompt.Whole(set, agent)
		if traits.KeepsContext && !place.Conversation.Tell(text) {
			text = prompt.Titles(set, agent)
		}
		out.add(text, agent.Command+" rules")
		for _, fault := range set.Faults {
			out.warn(fault)
		}
		if set.NoPolicy {
			out.warn(policy.ErrNone)
		} else if t.Pairing != nil && len(set.Faults) == 0 && agent.Gated {
			t.probeInjection()
		}
	}
	out.warn(errors.Join(place.Warnings()...))
	if !traits.MarkdownPlugin {
		t.injectMarkdown(&out, agent.Command+" guard")
	}
	return out.reply(traits.ContextLimit)
}

// remind adds the rules to a tool result's reply, if they were dropped or have changed,
// for a host that has no other way to say so in mid-turn.
func (t turn) remind(reply host.Reply) host.Reply {
	traits := t.host.Traits()
	if !traits.ContextAfterTools {
		return reply
	}
	place, agent := t.At(t.host.Name(), t.event), t.describeAgent()
	set := place.Rules()
	if text := prompt.Whole(set, agent); !set.Off && place.Conversation != nil && place.Conversation.Tell(text) {
		var out injection
		out.add(text, agent.Command+" rules")
		t.injectMarkdown(&out, agent.Command+" guard")
		reply.Context = out.reply(traits.ContextLimit).Context
	}
	return reply
}

func (t turn) describeAgent() prompt.Agent {
	agent := prompt.Agent{Command: "agentcli", Gated: t.Installed.Gates(t.host.Name(), t.event.Dir), Local: t.Local()}
	if t.Installed.Binary != "" {
		agent.Command = toolcall.Quote(t.Installed.Binary)
	}
	if config, _ := t.Home.Config(); config.Workspace != "" {
		agent.Skill = filepath.Join(install.SkillDir(config.Workspace), "SKILL.md")
	}
	return agent
}

// injectMarkdown is silent for those who keep no rules file.
func (t turn) injectMarkdown(out *injection, command string) {
	settings := t.Installed.GuardSettings()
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
	out.warn(prompt.Log(settings.LogPath, t.Now(), rules, "additionalContext"))
}
