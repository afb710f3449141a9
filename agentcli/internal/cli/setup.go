package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/all"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install"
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
		RunE:  func(*cobra.Command, []string) error { return e.setup(flags) },
	}
	cmd.Flags().StringVar(&flags.host, "host", "", "openclaw or claude-code")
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

func (e *env) setup(flags setupFlags) error {
	in, err := e.installation()
	if err != nil {
		return err
	}
	recorded, err := e.config()
	if err != nil {
		return err
	}
	config := recorded
	if flags.relay != "" {
		relay, err := channel.NewRelay(flags.relay)
		if err != nil {
			return err
		}
		config.Relay = relay.URL()
	}
	s, err := e.setupRequest(in, flags)
	if err != nil {
		return err
	}
	do := install.Install
	if flags.remove {
		do = install.Remove
	}
	outcome, err := do(in, s)
	for _, change := range outcome.Changes {
		e.printf("%s", change)
	}
	if err != nil {
		return err
	}
	if !flags.remove && !s.GuardOnly {
		config.Workspace = s.Workspace
	} else if !outcome.Skill && config.Workspace == s.Workspace {
		config.Workspace = ""
	}
	if config.Workspace != recorded.Workspace || config.Relay != recorded.Relay {
		home, _ := e.home() // e.config needed it too
		if err := home.SaveConfig(config); err != nil {
			return err
		}
	}
	e.reportSetup(outcome)
	if flags.remove {
		return nil
	}
	return e.finishSetup(s)
}

func (e *env) setupRequest(in install.Installation, flags setupFlags) (s install.Setup, err error) {
	s = install.Setup{Host: flags.host, GuardOnly: flags.only != ""}
	if s.GuardOnly {
		if flags.only != install.RuleGuard {
			return s, fmt.Errorf("--only is %q; only %s can be installed alone", flags.only, install.RuleGuard)
		}
		s.Host = cmp.Or(s.Host, install.OpenClaw)
	}
	if _, err := all.Lookup(s.Host); err != nil && s.Host != "" {
		return s, err
	}
	if s.Workspace, err = e.workspace(); err != nil {
		if s.Workspace, err = filepath.Abs(in.DefaultWorkspace(s.Host, ".")); err != nil {
			return s, err
		}
	}
	s.Binary, err = ownPath()
	return s, err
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

func (e *env) reportSetup(outcome install.Outcome) {
	if len(outcome.Changes) == 0 {
		e.printf("Nothing to change.")
	}
	for _, name := range outcome.Restart {
		if name == install.OpenClaw {
			e.printf("Restart OpenClaw for this to take effect: openclaw gateway restart")
		} else {
			e.printf("Restart Claude Code for this to take effect.")
		}
	}
}

// finishSetup gives a new workspace the rules already held, and says what comes next.
func (e *env) finishSetup(s install.Setup) error {
	if s.GuardOnly {
		in, err := e.installation()
		if rules := prompt.ReadRules(in.GuardSettings()); rules.Cause != "" {
			e.printf("Next: %s", rules.Cause)
		}
		return err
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
