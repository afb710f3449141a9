package cli

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/ask"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/gate"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/history"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/prompt"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

func approveCommand(e *env) *cobra.Command {
	return &cobra.Command{
		Use:   "approve",
		Short: "Answer the requests that wait on this computer, when no phone is paired",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			g, err := e.gate()
			if err != nil {
				return err
			}
			cards, err := g.Waiting()
			if err != nil {
				return err
			}
			if !e.atTerminal() {
				return errors.New("approve needs a terminal: the user runs it, in one of their own")
			}
			if len(cards) == 0 {
				e.printf("No request is waiting.")
			}
			for i, card := range cards {
				e.printf("\nRequest %d of %d", i+1, len(cards))
				if err := e.answerCard(cmd.Context(), g, card); err != nil {
					return err
				}
			}
			return nil
		},
	}
}

func (e *env) answerCard(ctx context.Context, g *gate.Gate, card ask.Card) error {
	e.printCard(card.Check)
	answer, err := e.readAnswer(ctx, "Approve it, once? [y]es, [n]o, or Enter to leave it: ")
	switch word := strings.ToLower(strings.TrimSpace(answer)); {
	case err != nil:
		return errors.New("no answer was given, so the request still waits")
	case isYes(word):
		if err = g.Answer(card, message.Approved); err == nil {
			e.printf("Approved. Tell the agent to try again: the same call runs once.")
		}
	case word == "n" || word == "no":
		if err = g.Answer(card, message.Denied); err == nil {
			e.printf("Denied.")
		}
	default:
		e.printf("Left waiting.")
	}
	return err
}

// printCard shows a whole request. Every line of the agent's text is set off by a bar,
// so that none can pass for one of ours.
func (e *env) printCard(card message.Check) {
	field := func(name, text string) {
		for line := range strings.Lines(text) {
			e.printf("  %-12s | %s", name, visible(strings.TrimSuffix(line, "\n")))
			name = ""
		}
	}
	if card.Source == message.SourceCheck {
		field("Agent's rule", card.RuleTitle)
		field("It wants to", card.ActionDescription)
		field("Its reason", card.Reason)
	} else if len(card.Directives) == 0 || card.Directives[0].Title != card.RuleTitle {
		field("Rule", card.RuleTitle)
	}
	for _, ref := range card.Directives {
		field("Rule", prompt.Title(rule.Rule{
			Rule: message.Rule{Title: ref.Title}, Source: rule.Source{File: ref.File, Project: ref.Project},
		}))
	}
	field("Asked", strings.TrimSpace(time.UnixMilli(card.CreatedAt).Format("15:04:05")+" "+card.Origin.Host))
	field("Folder", card.Cwd)
	field("Tool", card.Tool)
	field("Command", card.Command)
	field("Parameters", card.Params)
	for _, f := range card.Findings {
		field("Effect", f.Effect+": "+f.Summary)
	}
	field("At stake", strings.Join(card.Stakes, "\n"))
}

func historyCommand(e *env) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "history",
		Short: "Show what was forbidden, asked and answered on this computer while no phone was paired",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			home, err := e.home()
			if err != nil {
				return err
			}
			events, err := history.Local(home)
			if len(events) == 0 && !asJSON {
				e.printf("Nothing yet. With a phone, the history is in the app.")
			}
			for _, event := range events {
				if asJSON {
					err = cmp.Or(err, e.printJSON(event))
					continue
				}
				e.printf("%s  %-9s  %s", time.UnixMilli(event.At).Format("2006-01-02 15:04"), event.Kind,
					visible(event.Summary))
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print each entry as a line of JSON")
	return cmd
}
