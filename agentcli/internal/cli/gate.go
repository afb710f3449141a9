package cli

import (
	"cmp"
	"context"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/approval"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/gate"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/all"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/machine"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
)

// effectEnv describes this machine to the classifier, for a call made in dir.
// An empty dir means the process's own.
func (e *env) effectEnv(dir string) (effect.Env, error) {
	home, err := e.home()
	if err != nil {
		return effect.Env{}, err
	}
	if dir == "" {
		dir, _ = os.Getwd() // Without one, relative paths are unknown.
	}
	// Damaged records are for doctor to report. What can be known is still guarded.
	workspace, _ := e.workspace()
	installed, _ := install.Load(string(home), home.Path())
	described := machine.Env(dir, string(home))
	described.Hooks = all.Hooks()
	described.Secrets, described.Protected = home.SecretsPath(), []string{home.Path()}
	for _, file := range install.Protected(installed, workspace) {
		described.Protected = append(described.Protected, file.Path)
	}
	return described, nil
}

// gate returns the gate for one event. The pairing may be nil if it is unusable.
func (e *env) gate(pairing *state.Pairing, event host.Event, wait time.Duration) (gate.Gate, error) {
	described, err := e.effectEnv(event.Dir)
	return gate.Gate{
		Policy: e.policy(pairing),
		Env:    described,
		Temp:   []string{"/tmp", "/var/tmp", cmp.Or(os.Getenv("TMPDIR"), "/tmp")},
		Wait:   wait,
		Sent: func(notified bool) {
			if !notified {
				e.notef(approval.NoDevice)
			}
		},
	}, err
}

// refreshCommand is what the hook starts in the background.
func refreshCommand(e *env) *cobra.Command {
	return &cobra.Command{
		Use:    "refresh",
		Hidden: true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			pairing, err := e.pairing()
			if err != nil {
				return err
			}
			ctx, cancel := context.WithTimeout(cmd.Context(), networkLimit)
			defer cancel()
			return cmp.Or(e.policy(pairing).Refresh(ctx), pairing.Flush(ctx))
		},
	}
}
