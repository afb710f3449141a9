package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/harden"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/plan"
)

func hardenCommand(e *env) *cobra.Command {
	var change harden.Change
	var root string
	var yes bool
	cmd := &cobra.Command{
		Use:   "harden",
		Short: "Put the hooks in settings that only an admin can change, and require the agents' sandboxes",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if cmd.Flags().Changed("root") {
				if change.Root, err = hardenRoot(root); err != nil {
					return err
				}
			}
			if len(change.Hosts) == 0 {
				change.Hosts = harden.Names()
			}
			if change.Binary, err = ownPath(); err != nil {
				return err
			}
			return e.harden(cmd.Context(), change, yes)
		},
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&change.Hosts, "host", nil,
		"one of "+strings.Join(harden.Names(), ", ")+"; may be repeated (default: all)")
	flags.StringVar(&root, "root", "", "write under this folder, as for an image, and not to this machine")
	flags.BoolVar(&change.NoSandbox, "no-sandbox", false, "install the hooks only")
	flags.BoolVar(&change.Remove, "remove", false, "undo harden")
	flags.BoolVarP(&yes, "yes", "y", false, "make the changes without asking")
	return cmd
}

// hardenRoot refuses an empty name, as from a variable that was not set, which would mean this machine.
func hardenRoot(dir string) (harden.Root, error) {
	if dir == "" {
		return "", errors.New("--root is empty; name a folder, or leave it out to harden this machine")
	}
	dir, err := filepath.Abs(dir)
	return harden.Root(strings.TrimSuffix(dir, "/")), err
}

func (e *env) harden(ctx context.Context, change harden.Change, yes bool) error {
	outcome, err := harden.Preview(change)
	if err != nil {
		return err
	}
	if len(outcome.Changes) == 0 {
		e.printf("Nothing to change.")
		e.describeHardening(change, outcome)
		return nil
	}
	e.printf("This changes the settings of %s for every user:", strings.Join(titles(change.Hosts), ", "))
	for _, c := range outcome.Changes {
		e.previewChange(c.Action, c.Path)
		if !strings.HasPrefix(c.Path, string(change.Root)+harden.Dir) {
			e.previewLines(c)
		}
	}
	e.describeHardening(change, outcome)
	if change.Root == "" && os.Geteuid() != 0 {
		return errors.New("only root can make these changes; run it again with sudo")
	}
	if err := e.confirm(ctx, yes); err != nil {
		return err
	}
	if _, err := harden.Apply(change); err != nil {
		return fmt.Errorf("%w; correct that, and run this again", err)
	}
	e.printf("Done. Restart the agents for this to take effect.")
	if !change.Remove {
		e.printf("Run it again after you upgrade agentcli. To undo it, add --remove.")
	}
	return nil
}

// previewLines shows the lines that a file would lose and gain.
func (e *env) previewLines(c plan.Change) {
	old, _ := plan.ReadFile(c.Path) // The plan has read it.
	was, is := slices.Collect(strings.Lines(string(old))), slices.Collect(strings.Lines(string(c.Text)))
	show := func(sign string, lines, others []string) {
		for _, line := range lines {
			if !slices.Contains(others, line) {
				e.printf("    %s %s", sign, strings.TrimRight(line, "\r\n"))
			}
		}
	}
	if c.Action != plan.Remove {
		show("-", was, is)
		show("+", is, was)
	}
}

func (e *env) describeHardening(change harden.Change, outcome harden.Outcome) {
	for i, title := range titles(change.Hosts) {
		switch why := outcome.Unsandboxed[change.Hosts[i]]; {
		case change.Remove:
		case why != "":
			e.printf("%s: no sandbox is required (%s), so a script that it runs can do whatever you can.", title, why)
		default:
			e.printf("%s: commands run in its sandbox, away from agentcli's files. "+
				"You are asked before one leaves it.", title)
		}
	}
}
