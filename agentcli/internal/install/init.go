package install

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/all"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/plan"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/machine"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
)

// trialLimit is far longer than a hook takes over a harmless call.
const trialLimit = 30 * time.Second

// Init puts hooks for every folder into hosts, and writes nothing into a project. Doing it again changes nothing.
type Init struct {
	Hosts  []string
	Binary string // the absolute path of agentcli
	// Starter is the rules file to write if there is none.
	Starter string
}

// FindHosts returns the names of the hosts that the user has: those with a
// program on PATH, settings, or our hooks. It starts none.
func FindHosts(in Installation) (names []string) {
	for _, h := range all.Installers() {
		site := in.locate(h)
		settings := site.Dir
		if site.Config != "" {
			settings = site.Config // The folder may hold only the Markdown rules.
		}
		_, absent := exec.LookPath(h.About().Program)
		if absent == nil || plan.Exists(settings) || len(in.sitesOf(h.Name())) > 0 {
			names = append(names, h.Name())
		}
	}
	return names
}

// RulesPath returns the user's rules file.
func (in Installation) RulesPath() string { return state.Home(in.home).RulesPath() }

func (i Init) plan(j *job) error {
	// An owner who has moved the starter rules to the phone is not given them again.
	moved := j.Everywhere() && plan.Exists(state.Home(j.home).SecretsPath())
	for _, name := range i.Hosts {
		h, err := installer(name)
		if err != nil {
			return err
		}
		site := j.locate(h)
		site.Everywhere, site.AnswersPrompts, site.Gate, site.Markdown = true, true, true, true
		j.setSite(site)
	}
	j.useBinary(i.Binary, i.Hosts)
	if !moved && !plan.Exists(j.RulesPath()) {
		j.files.Write(plan.File{Path: j.RulesPath(), Text: []byte(i.Starter), Mode: 0o600})
		j.Starter = digest(i.Starter)
	}
	return nil
}

// Try gives a host's hook a harmless event, and fails unless it lets that pass.
// The hook runs with the user's rules in a home of its own, so that nothing
// takes the event for the host's.
func Try(ctx context.Context, in Installation, hostName string) error {
	h, err := installer(hostName)
	if err != nil {
		return err
	}
	home, err := os.MkdirTemp("", "agentcli-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	if rules, _ := plan.ReadFile(in.RulesPath()); rules != nil { // Doctor reports one that cannot be read.
		if err := state.WriteFile(state.Home(home).RulesPath(), rules); err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, trialLimit)
	defer cancel()
	sample := h.About().Sample
	var got, complaint bytes.Buffer
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", in.describe(h, in.locate(h)).Command())
	cmd.Dir, cmd.Env = home, []string{"HOME=" + home}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(sample), &got, &complaint
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("it ended with %w: %s", err, bytes.TrimSpace(complaint.Bytes()))
	}
	var want bytes.Buffer
	event, err := h.Parse(host.Input{Data: []byte(sample), Getenv: func(string) string { return "" }})
	if err := errors.Join(err, h.Write(&want, event, host.Reply{Decision: host.Pass})); err != nil {
		return err
	}
	if got.String() != want.String() {
		return fmt.Errorf("it answered %s", strings.ReplaceAll(strings.TrimSpace(got.String()), home, "~"))
	}
	return nil
}

// Uninstall undoes every Init and Setup.
type Uninstall struct{}

func (Uninstall) plan(j *job) error {
	j.removes = true
	for _, w := range j.Workspaces {
		j.removeFromProject(w)
		if w.Skill {
			j.removeSkill(w.Dir)
		}
	}
	for h, s := range j.hosts {
		j.removeSite(h, s)
	}
	j.removeUnrecorded()
	j.Workspaces, j.config = nil, state.Config{}
	j.linkBinary()
	if rules, _ := plan.ReadFile(j.RulesPath()); digest(string(rules)) == j.Starter { // One that cannot be read stays.
		j.files.Delete(plan.File{Path: j.RulesPath()})
	}
	return nil
}

// removeUnrecorded takes out hooks of ours whose record was lost, from where each host would look for them.
func (j *job) removeUnrecorded() {
	ours := func(c plan.Change) bool {
		text, _ := plan.ReadFile(c.Path) // The trial has read it, or is only to delete it.
		return bytes.Contains(text, []byte("agentcli"))
	}
	for _, h := range all.Installers() {
		for _, gate := range []bool{true, false} {
			site, trial := j.locate(h), plan.New(new(plan.Footprint))
			site.Gate, site.Markdown = gate, !gate
			h.Remove(trial, j.describe(h, site))
			if trial.Err() == nil && slices.ContainsFunc(trial.Changes(), ours) {
				j.removeSite(h, site)
			}
		}
	}
}

// Leftovers returns what agentcli keeps in its own folder.
func Leftovers(in Installation) (paths []string) {
	entries, _ := os.ReadDir(in.stateDir) // There may be no folder.
	for _, entry := range entries {
		if path := filepath.Join(in.stateDir, entry.Name()); !in.isUsers(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// isUsers reports whether the user put something in agentcli's folder: a
// program, rules, a copy of them, their repository, or what they are a link to.
func (in Installation) isUsers(path string) bool {
	name := filepath.Base(path)
	return name == "bin" || strings.HasPrefix(name, ".git") || strings.HasPrefix(name, "rules.") ||
		strings.Contains(name, ".toml") || filepath.Ext(name) == ".md" ||
		within(machine.Resolve(path), machine.Resolve(in.RulesPath()))
}

// Forget deletes the Leftovers after an Uninstall, and the folder if that empties it.
func Forget(in Installation) (err error) {
	for _, path := range Leftovers(in) {
		err = errors.Join(err, state.RemoveAll(path))
	}
	for _, dir := range []string{in.stateDir, filepath.Dir(state.Home(in.home).SecretsPath())} {
		_ = os.Remove(dir) // It fails, as it should, while the folder holds anything.
	}
	return err
}
