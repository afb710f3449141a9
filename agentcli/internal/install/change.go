package install

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/json5"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/plan"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
)

// lockPatience is far longer than any change takes.
const lockPatience = time.Minute

// A Change is something to install or remove: a Setup, a Removal, an Init or an Uninstall.
type Change interface {
	plan(*job) error
}

// Outcome is what a Change does.
type Outcome struct {
	Changes []plan.Change
	// Hosts are those whose files change.
	Hosts []host.Installer
	// After is the record that results, and Recorded says that it differs from the one before.
	After    Installation
	Recorded bool
}

// job is a Change being planned. Its record and config are as they will be.
type job struct {
	Installation
	before  json.RawMessage // the record, as JSON
	config  state.Config
	files   *plan.Plan
	changed []host.Installer
	// removes says that the record is to change only once the files have, where
	// otherwise it goes first. Either way it lists all that a killed run leaves.
	removes bool
}

// Preview returns what Apply would do.
func Preview(in Installation, change Change) (Outcome, error) {
	j, err := start(in, change)
	if err != nil {
		return Outcome{}, err
	}
	return j.outcome(j.files.Changes()), nil
}

// Apply makes a change, after any that is under way. With an error, the Outcome has the files that were changed.
func Apply(ctx context.Context, in Installation, change Change) (Outcome, error) {
	unlock, err := in.lock(ctx)
	if err != nil {
		return Outcome{}, err
	}
	defer unlock()
	j, err := start(in, change)
	if err != nil {
		return Outcome{}, err
	}
	if !j.removes {
		if err := j.commit(false); err != nil {
			return Outcome{}, err
		}
	}
	changes, err := j.files.Apply()
	if err == nil {
		err = j.commit(len(changes) > 0)
	}
	return j.outcome(changes), err
}

func (j *job) outcome(changes []plan.Change) Outcome {
	same := json5.Same(j.before, j.Installation)
	return Outcome{Changes: changes, Hosts: j.changed, After: j.Installation, Recorded: !same}
}

func (in Installation) lock(ctx context.Context) (unlock func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	unlock, err = state.Lock(ctx, filepath.Join(in.stateDir, "installation.lock"))
	if errors.Is(err, context.DeadlineExceeded) {
		err = errors.New("another agentcli has been installing for a minute; end it, and try again")
	}
	return unlock, err
}

// start plans a change on the record as it is now.
func start(in Installation, change Change) (*job, error) {
	in, err := Load(in.home, in.stateDir)
	if err != nil {
		return nil, err
	}
	j := &job{Installation: in}
	j.before, _ = json.Marshal(in) // It was read from JSON.
	if j.config, err = state.Home(in.home).Config(); err != nil {
		return nil, err
	}
	j.files = plan.New(&j.Footprint)
	if err := change.plan(j); err != nil {
		return nil, err
	}
	if err := j.files.Err(); err != nil {
		return nil, fmt.Errorf("nothing was changed; correct this and try again:\n%w", err)
	}
	return j, nil
}

// commit rewrites even an equal record when files have changed, because its time makes a heartbeat due.
func (j *job) commit(filesChanged bool) error {
	if saved, err := Load(j.home, j.stateDir); err != nil || filesChanged || !json5.Same(saved, j.Installation) {
		if err := j.save(); err != nil {
			return err
		}
	}
	home := state.Home(j.home)
	if saved, err := home.Config(); err == nil && json5.Same(saved, j.config) {
		return nil
	}
	return home.SaveConfig(j.config)
}

// inHost runs a host's part of the plan, and notes the host if that changes a file.
func (j *job) inHost(h host.Installer, step func()) {
	before := len(j.files.Changes())
	step()
	noted := slices.ContainsFunc(j.changed, func(other host.Installer) bool { return other.Name() == h.Name() })
	if len(j.files.Changes()) != before && !noted {
		j.changed = append(j.changed, h)
	}
}

// refresh plans a host's hooks as the record now wants them, and removes those that nothing needs.
func (j *job) refresh(h host.Installer) {
	for _, s := range j.sitesOf(h.Name()) {
		if !isService(h) && !s.Everywhere {
			if !slices.ContainsFunc(j.Workspaces, func(w Workspace) bool { return w.has(s.Host) }) {
				j.removeSite(h, s)
				continue
			}
			s.Gate = slices.ContainsFunc(j.Workspaces, func(w Workspace) bool { return w.has(s.Host) && w.Skill })
			j.setSite(s)
		}
		j.inHost(h, func() { h.Install(j.files, j.describe(h, s)) })
	}
}

// removeSite takes out the parts that s names, and forgets them.
func (j *job) removeSite(h host.Installer, s Site) {
	j.inHost(h, func() { h.Remove(j.files, j.describe(h, s)) })
	for _, left := range j.sitesOf(s.Host) {
		if left.Dir == s.Dir {
			left.Gate, left.Markdown = left.Gate && !s.Gate, left.Markdown && !s.Markdown
			j.setSite(left)
		}
	}
}

// useBinary records agentcli's path, and plans the named hosts. If the binary has moved, it plans them all.
func (j *job) useBinary(binary string, names []string) {
	moved := j.Binary != binary
	j.Binary = binary
	for h := range j.hosts {
		if moved || isService(h) || slices.Contains(names, h.Name()) {
			j.refresh(h)
		}
	}
	j.linkBinary()
}
