package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/gate"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/policy"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule/rulefile"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

func rulesCommand(e *env) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "rules",
		Short: "Show the rules in force here, and where each comes from",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			g, err := e.gate()
			if err != nil {
				return err
			}
			e.refreshPolicy(cmd.Context(), g)
			place := g.At("", host.Event{})
			set, held := place.Rules(), g.Policy()
			if !asJSON {
				e.printRules(held, place)
			} else if held != nil || len(place.Files()) > 0 {
				err = e.printRulesJSON(held, place.Files())
			}
			switch {
			case set.Off:
				return fmt.Errorf("there is no rules file, which agentcli init writes, and this machine is %w",
					state.ErrNotPaired)
			case len(set.Faults) > 0:
				return set.Faults[0]
			case set.NoPolicy:
				return policy.ErrNone
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print what active-rules.json should hold, and any rules files")
	cmd.AddCommand(rulesCheckCommand(e))
	return cmd
}

func (e *env) refreshPolicy(ctx context.Context, g *gate.Gate) {
	const limit = 3 * time.Second
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if err := g.Refresh(ctx); err != nil {
		e.notef("Newer rules could not be fetched, so those already held stand: %v", err)
	}
}

func (e *env) printRulesJSON(held *message.Policy, files []rulefile.File) error {
	var listed []message.RuleFile
	for _, file := range files {
		listed = append(listed, file.Listed())
	}
	data, err := policy.ActiveRules(cmp.Or(held, &message.Policy{}), listed...)
	if err == nil {
		_, err = e.stdout.Write(data)
	}
	return err
}

func (e *env) printRules(held *message.Policy, place *gate.Place) {
	if held != nil {
		if held.Paused {
			e.printf("PAUSED: the owner has paused this agent, so every call is denied.\n")
		}
		rules := policy.Enabled(held)
		e.printf("Active directives: %d (policy version %d), from the phone", len(rules), held.Version)
		for _, r := range rules {
			e.printRule(rule.Rule{Rule: r})
		}
	}
	e.printFileRules(place.Files(), true)
	for _, warning := range place.Warnings() {
		e.notef("agentcli: %v", warning)
	}
}

func (e *env) printFileRules(files []rulefile.File, whole bool) {
	for _, file := range files {
		whose := ""
		if file.Source.Project {
			whose = ", in the repository's words"
		}
		e.printf("\nRules from %s%s: %d", visible(file.Source.File), whose, len(file.Rules))
		for _, r := range file.Rules {
			if whole {
				e.printRule(r)
			} else {
				e.printf("  %s", visible(r.Title))
			}
		}
	}
}

func (e *env) printRule(r rule.Rule) {
	label := "enforced"
	switch {
	case !r.Enforced():
		label = "advisory"
	case !r.Understood():
		label = "needs a newer agentcli"
	case rule.Check(r.Rule) != nil:
		label = "cannot be used"
	}
	e.printf("\n%s [%s]", visible(r.Title), label)
	for line := range strings.Lines(r.Description) {
		e.printf("  %s", visible(strings.TrimSpace(line)))
	}
	if r.Never() {
		e.printf("  Action: never")
	}
	for _, list := range r.Lists() {
		e.printf("  %s: %s", list.Name, visible(strings.Join(list.Values, ", ")))
	}
}

func rulesCheckCommand(e *env) *cobra.Command {
	return &cobra.Command{
		Use:   "check [FILE]",
		Short: "Test a rules file, or those that apply here; exits with 1 and FILE:LINE if one cannot be used",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			files, err := e.filesToCheck(args)
			if err != nil {
				return err
			}
			if len(files) == 0 {
				e.printf("No rules file applies here.")
			}
			for _, file := range files {
				if file.Err != nil {
					e.notef("%s", visible(file.Err.Error()))
					err = exitCode(1)
					continue
				}
				isAdvisory := func(r rule.Rule) bool { return !r.Enforced() }
				enforced := len(slices.DeleteFunc(slices.Clone(file.Rules), isAdvisory))
				e.printf("%s: ok; rules: %d enforced, %d advisory",
					visible(file.Path), enforced, len(file.Rules)-enforced)
			}
			return err
		},
	}
}

func (e *env) filesToCheck(args []string) ([]rulefile.File, error) {
	if len(args) == 1 {
		return []rulefile.File{rulefile.Read(args[0], rule.Source{File: args[0]})}, nil
	}
	g, err := e.gate()
	if err != nil {
		return nil, err
	}
	place := g.At("", host.Event{})
	for _, warning := range place.Warnings() {
		e.notef("agentcli: %v", warning)
	}
	return place.Files(), nil
}
