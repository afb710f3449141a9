package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/all"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/plan"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
)

// installCommands are those that change a machine's files.
func installCommands(e *env) []*cobra.Command {
	return []*cobra.Command{initCommand(e), uninstallCommand(e), restoreCommand(e), hardenCommand(e)}
}

func initCommand(e *env) *cobra.Command {
	var hosts []string
	var yes bool
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Protect every project: install hooks in your agents, and write starter rules",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return e.initialize(cmd.Context(), hosts, yes) },
	}
	cmd.Flags().StringSliceVar(&hosts, "host", nil,
		"one of "+strings.Join(all.Names(), ", ")+"; may be repeated (default: all that are found)")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "make the changes without asking")
	return cmd
}

func (e *env) initialize(ctx context.Context, hosts []string, yes bool) error {
	in, err := e.installation()
	if err != nil {
		return err
	}
	if len(hosts) == 0 {
		hosts = install.FindHosts(in)
	}
	if len(hosts) == 0 {
		return errors.New("found no agent on PATH or in your home folder; name yours with --host, one of " +
			strings.Join(all.Names(), ", "))
	}
	change := install.Init{Hosts: slices.Compact(slices.Sorted(slices.Values(hosts))), Starter: rule.Starter}
	if change.Binary, err = ownPath(); err != nil {
		return err
	}
	outcome, err := install.Preview(in, change)
	if err != nil {
		return err
	}
	if len(outcome.Changes) == 0 && !outcome.Recorded {
		e.printf("Nothing to change.")
	} else {
		e.previewInit(in, change, outcome)
		if err := e.confirm(ctx, yes); err != nil {
			return err
		}
		release := e.holdWorkspaces(ctx)
		outcome, err = install.Apply(ctx, in, change)
		if release(); err != nil {
			e.printChanges(in, outcome.Changes)
			return err
		}
	}
	return e.finishInit(ctx, change, outcome)
}

func (e *env) previewInit(in install.Installation, change install.Init, outcome install.Outcome) {
	e.printf("This installs hooks for every project in %s:", strings.Join(titles(change.Hosts), ", "))
	e.previewChanges(in, outcome.Changes)
	for _, h := range outcome.Hosts {
		e.printLines(h.About().Consent)
	}
	for _, h := range all.Installers() {
		if about := h.About(); about.Approves && slices.Contains(change.Hosts, h.Name()) {
			e.printf("An approval on your phone will also answer %s's own permission prompt.", about.Title)
		}
	}
}

// titles returns what people call those hosts.
func titles(names []string) (titles []string) {
	for _, name := range names {
		for _, h := range all.Installers() {
			if h.Name() == name {
				titles = append(titles, h.About().Title)
			}
		}
	}
	return titles
}

func (e *env) previewChanges(in install.Installation, changes []plan.Change) {
	for _, change := range changes {
		e.previewChange(change.Action, in.Abbreviate(change.Path))
	}
}

func (e *env) previewChange(action plan.Action, name string) {
	verbs := map[plan.Action]string{plan.Create: "create", plan.Update: "edit", plan.Remove: "delete"}
	e.printf("  %-6s %s", verbs[action], visible(name))
}

// confirm asks whether to go on, unless the user has said so already.
func (e *env) confirm(ctx context.Context, yes bool) error {
	if yes {
		return nil
	}
	answer, err := e.readAnswer(ctx, "Go ahead? [y/N] ")
	if err != nil {
		e.printf("")
		return errors.New("nobody answered, so nothing was changed; run this at a terminal, or add --yes")
	}
	if !isYes(answer) {
		e.notef("Nothing was changed.")
		return exitCode(1)
	}
	return nil
}

// finishInit tries each hook, and says what comes next.
func (e *env) finishInit(ctx context.Context, change install.Init, outcome install.Outcome) error {
	in, d := outcome.After, &doctor{env: e}
	e.printf("")
	for i, name := range change.Hosts {
		title, problems := titles(change.Hosts)[i], install.SwitchedOff(in, name)
		if err := install.Try(ctx, in, name); err != nil {
			problems = append(problems, install.Problem{
				What: "its hook did not pass a harmless call: " + err.Error(), Fix: "run `agentcli doctor`",
			})
		}
		d.report(title, "its hook passed a harmless test call", "", problems)
	}
	e.printf("")
	for _, h := range outcome.Hosts {
		e.printLines(h.About().Notes...)
	}
	if plan.Exists(in.RulesPath()) {
		e.printf("Your rules are in %s. To try one: agentcli explain 'rm -rf src'", in.Abbreviate(in.RulesPath()))
	}
	if _, err := e.pairing(); errors.Is(err, state.ErrNotPaired) {
		e.printf("A call that needs your word waits at the agent's own prompt, or for `agentcli approve`.")
		e.printf("A headless run has nobody to ask, so there such a call is refused.")
		e.printf("To answer from your phone: run `relay`, scan its code, " +
			"and run the `agentcli pair` that the app shows.")
	}
	if d.problems > 0 {
		return exitCode(1)
	}
	return nil
}
