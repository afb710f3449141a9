package policy

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/install"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/integrity"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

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

// PresentWorkspace is Workspace, or if setup had recorded that, what it records now: it may have been removed since.
func (s Store) PresentWorkspace() string {
	if !s.Recorded {
		return s.Workspace
	}
	config, _ := s.Home.Config() // A damaged one is for doctor to report.
	return config.Workspace
}

func (s Store) exportPaths() []string {
	workspace := s.PresentWorkspace()
	dirs := []string{workspace}
	installed, _ := install.Load(string(s.Home), s.Home.Path()) // A damaged record is for doctor to report.
	for _, w := range installed.Workspaces {
		if w.Skill && w.Dir != workspace {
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
func ActiveRules(p *message.Policy, files ...message.RuleFile) ([]byte, error) {
	data, err := json.MarshalIndent(struct {
		Version       int                `json:"version"`
		PolicyVersion int64              `json:"policyVersion"`
		Paused        bool               `json:"paused"`
		Rules         []message.Rule     `json:"rules"`
		Files         []message.RuleFile `json:"files,omitempty"`
	}{formatVersion, p.Version, p.Paused, Enabled(p), files}, "", "  ")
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
