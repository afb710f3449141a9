// Package policy keeps the newest policy that the phone signed. It checks the
// signature on every read, and never goes back to an older version.
package policy

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/install"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/integrity"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

const (
	formatVersion = 1
	// quickLimit bounds a refresh that a turn or a tool call waits for.
	quickLimit = time.Second
	staleAfter = time.Minute
)

// ErrNone means that no policy has arrived yet.
var ErrNone = errors.New("no rules have arrived from the phone yet; open the app, then run agentcli heartbeat")

// Store is one pairing's policy.
type Store struct {
	Pairing *state.Pairing
	// Each new policy is exported to Workspace, if set, and to those that setup recorded in Home.
	Home      state.Home
	Workspace string
	Now       func() time.Time
}

// Load returns the held policy. It uses no network.
func (s Store) Load() (*message.Policy, error) {
	var signed channel.Signed
	// One pass reads the type too, since every tool call comes here.
	var p struct {
		Type string `json:"type"`
		message.Policy
	}
	err := state.Read(s.path(), formatVersion, &signed)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNone
	}
	if err == nil {
		err = s.Pairing.Verify(signed)
	}
	if err == nil {
		err = json.Unmarshal(signed.Data, &p)
	}
	if err == nil && p.Type != p.MessageType() {
		err = errors.New("the message is not a policy")
	}
	if err != nil {
		return nil, fmt.Errorf("the stored rules cannot be trusted (%w); run agentcli heartbeat and open the app, which sends them again", err)
	}
	return &p.Policy, nil
}

// Refresh fetches and keeps any newer policy. When there is none it is one request.
func (s Store) Refresh(ctx context.Context) error {
	for {
		received, err := s.Pairing.Pull(ctx, message.PolicyThread)
		if err != nil {
			return err
		}
		if len(received) == 0 {
			return s.MarkChecked()
		}
		if err := s.keepNewest(ctx, received); err != nil {
			return err
		}
		if err := s.Pairing.Ack(ctx, received...); err != nil {
			return err
		}
	}
}

// Current is Load after a brief Refresh. Offline, the held policy stands.
func (s Store) Current(ctx context.Context) (*message.Policy, error) {
	ctx, cancel := context.WithTimeout(ctx, quickLimit)
	defer cancel()
	_ = s.Refresh(ctx)
	return s.Load()
}

// Stale reports whether nobody has looked for a new policy in the last minute.
func (s Store) Stale() bool {
	return !state.Within(s.Pairing.Path("policy.checked"), s.Now(), staleAfter)
}

// MarkChecked makes Stale false for a minute.
func (s Store) MarkChecked() error { return state.Touch(s.Pairing.Path("policy.checked"), s.Now()) }

func (s Store) path() string { return s.Pairing.Path("policy.json") }

func (s Store) keepNewest(ctx context.Context, received []channel.Received) error {
	unlock, err := state.Lock(ctx, s.Pairing.Path("policy.lock"))
	if err != nil {
		return err
	}
	defer unlock()

	// The floor is kept apart, so that losing the policy does not reopen older ones.
	floorPath := s.Pairing.Path("policy-floor.json")
	var floor int64
	_ = state.Read(floorPath, formatVersion, &floor)
	if held, err := s.Load(); err == nil {
		floor = max(floor, held.Version+1)
	}
	var newest *message.Policy
	var signed channel.Signed
	for _, r := range received {
		if p := new(message.Policy); r.Decode(p) == nil && p.Version >= floor {
			newest, signed, floor = p, r.Signed, p.Version
		}
	}
	if newest == nil {
		return nil
	}
	if err := state.Write(s.path(), formatVersion, signed); err != nil {
		return err
	}
	if err := state.Write(floorPath, formatVersion, floor); err != nil {
		return err
	}
	return s.Export(newest)
}

// Export writes p's active-rules.json into every workspace.
func (s Store) Export(p *message.Policy) error {
	data, err := ActiveRules(p)
	for _, path := range s.exportPaths() {
		err = cmp.Or(err, integrity.WriteRules(s.Pairing, path, data))
	}
	return err
}

// RemoveExport takes active-rules.json out of every workspace.
func (s Store) RemoveExport() (err error) {
	for _, path := range s.exportPaths() {
		err = cmp.Or(err, os.RemoveAll(path))
	}
	return err
}

func (s Store) exportPaths() []string {
	dirs := []string{s.Workspace}
	installed, _ := install.Load(string(s.Home), s.Home.Path()) // A damaged record is for doctor to report.
	for _, w := range installed.Workspaces {
		if w.Skill && w.Dir != s.Workspace {
			dirs = append(dirs, w.Dir)
		}
	}
	var paths []string
	for _, dir := range dirs {
		// A project that was deleted is not brought back.
		if _, err := os.Stat(dir); err == nil {
			paths = append(paths, ActiveRulesPath(dir))
		}
	}
	return paths
}

// ActiveRulesPath returns where a workspace keeps its readable copy of the rules.
func ActiveRulesPath(workspace string) string {
	return filepath.Join(install.SkillDir(workspace), "active-rules.json")
}

// ActiveRules returns the bytes of p's active-rules.json. The file is for the
// agent to read; nothing is enforced from it.
func ActiveRules(p *message.Policy) ([]byte, error) {
	data, err := json.MarshalIndent(struct {
		Version       int            `json:"version"`
		PolicyVersion int64          `json:"policyVersion"`
		Paused        bool           `json:"paused"`
		Rules         []message.Rule `json:"rules"`
	}{formatVersion, p.Version, p.Paused, Enabled(p)}, "", "  ")
	return append(data, '\n'), err
}

// Enabled returns p's enabled rules.
func Enabled(p *message.Policy) []message.Rule {
	rules := []message.Rule{}
	for _, r := range p.Rules {
		if r.Enabled {
			rules = append(rules, r)
		}
	}
	return rules
}
