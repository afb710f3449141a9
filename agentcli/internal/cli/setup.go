package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/all"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/openclaw"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/plan"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/prompt"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/shared/channel"
)

type setupFlags struct {
	host, relay, only string
	remove            bool
}

func setupCommand(e *env) *cobra.Command {
	var flags setupFlags
	cmd := &cobra.Command{
		Use:   "setup",
		Short: "Install the skill, and with --host the plugins or hooks",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return e.setup(cmd.Context(), flags) },
	}
	cmd.Flags().StringVar(&flags.host, "host", "", "one of "+strings.Join(all.Names(), ", "))
	cmd.Flags().StringVar(&flags.relay, "relay", "", "the relay's address, for pair to use")
	cmd.Flags().StringVar(&flags.only, "only", "", "rule-guard: install nothing else")
	cmd.Flags().BoolVar(&flags.remove, "remove", false, "undo setup; the pairing stays")
	return cmd
}

// installation returns what setup has installed. With an error it is empty, but usable.
func (e *env) installation() (install.Installation, error) {
	home, err := e.home()
	if err != nil {
		return install.Installation{}, err
	}
	return install.Load(string(home), home.Path())
}

func (e *env) setup(ctx context.Context, flags setupFlags) error {
	in, err := e.installation()
	if err != nil {
		return err
	}
	s, err := e.setupRequest(in, flags)
	if err != nil {
		return err
	}
	var change install.Change = s
	if flags.remove {
		change = install.Removal(s)
	}
	defer e.holdWorkspaces(ctx)()
	outcome, err := install.Apply(ctx, in, change)
	e.printChanges(in, outcome.Changes)
	if err != nil {
		return err
	}
	if len(outcome.Changes) == 0 && !outcome.Recorded {
		e.printf("Nothing to change.")
	}
	if flags.remove {
		e.finishRemoval(s, outcome)
		return nil
	}
	for _, h := range outcome.Hosts {
		e.printLines(h.About().Consent)
		e.printLines(h.About().Notes...)
	}
	return e.finishSetup(s, outcome.After)
}

func (e *env) setupRequest(in install.Installation, flags setupFlags) (s install.Setup, err error) {
	s = install.Setup{Host: flags.host, GuardOnly: flags.only != ""}
	if flags.relay != "" {
		relay, err := channel.NewRelay(flags.relay)
		if err != nil {
			return s, err
		}
		s.Relay = relay.URL()
	}
	if s.GuardOnly {
		if flags.only != install.RuleGuard {
			return s, fmt.Errorf("--only is %q; only %s can be installed alone", flags.only, install.RuleGuard)
		}
		s.Host = cmp.Or(s.Host, openclaw.Name)
	}
	if s.Workspace, err = e.meantWorkspace(in); err != nil {
		if s.Workspace, err = filepath.Abs(in.DefaultWorkspace(s.Host, ".")); err != nil {
			return s, err
		}
	}
	s.Workspace = in.NameOf(s.Workspace)
	s.Binary, err = ownPath()
	return s, err
}

// meantWorkspace is the one that was named, or else the one that the user is in, or else the last that was set up.
func (e *env) meantWorkspace(in install.Installation) (string, error) {
	here, err := os.Getwd()
	if err != nil || e.namedWorkspace() != "" {
		return e.workspace()
	}
	if meant := in.MeantFrom(here); meant != "" {
		return meant, nil
	}
	return e.workspace()
}

// ownPath prefers this binary's name on PATH, which may be a link that a package
// manager keeps pointing at the current version.
func ownPath() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("finding agentcli's own path: %w", err)
	}
	onPath, _ := exec.LookPath("agentcli")
	if target, err := filepath.EvalSymlinks(onPath); err == nil && target == self && filepath.IsAbs(onPath) {
		return onPath, nil
	}
	return self, nil
}

func (e *env) printChanges(in install.Installation, changes []plan.Change) {
	for _, change := range changes {
		verb := "wrote"
		if change.Action == plan.Remove {
			verb = "removed"
		}
		e.printf("%s %s", verb, in.Abbreviate(change.Path))
	}
}

// printLines prints those that are not empty.
func (e *env) printLines(lines ...string) {
	for _, line := range lines {
		if line != "" {
			e.printf("%s", line)
		}
	}
}

func (e *env) printRestarts(hosts []host.Installer) {
	for _, h := range hosts {
		e.printf("Restart %s for this to take effect.", h.About().Title)
	}
}

func (e *env) finishRemoval(s install.Setup, outcome install.Outcome) {
	e.printRestarts(outcome.Hosts)
	if !s.GuardOnly || s.Host != openclaw.Name {
		e.printf("The workspace is %s", s.Workspace)
	}
	if outcome.After.Everywhere() {
		e.printf("The hooks that agentcli init installed hold in every folder, and stay. " +
			"agentcli uninstall removes them.")
	}
}

// finishSetup gives a new workspace the rules already held, and says what comes next.
func (e *env) finishSetup(s install.Setup, in install.Installation) error {
	if s.GuardOnly {
		if s.Host != openclaw.Name {
			e.printf("The workspace is %s", s.Workspace)
		}
		if rules := prompt.ReadRules(in.GuardSettings()); rules.Cause != "" {
			e.printf("Next: %s", rules.Cause)
		}
		return nil
	}
	e.printf("The workspace is %s", s.Workspace)
	if s.Host == "" {
		e.printf("The skill relies on the agent to ask. Hooks, which setup --host installs, stop its tool calls.")
	}
	pairing, err := e.pairing()
	if errors.Is(err, state.ErrNotPaired) {
		e.printf("Next: tap Pair agent in the app, run the command that it shows, and then agentcli doctor.")
		return nil
	}
	if err != nil {
		e.printf("Next: %v", err)
		return nil
	}
	store := e.policy(pairing)
	if held, err := store.Load(); err == nil {
		return store.Export(held)
	}
	return nil
}
