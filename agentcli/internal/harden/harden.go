// Package harden puts the hooks in the settings that only an admin can change,
// which neither a project nor a flag can switch off, with a copy of agentcli that
// is the admin's too. Where a host has a sandbox, those settings can require it.
package harden

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/claudecode"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/codex"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/copilot"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/plan"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/machine"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
)

// Dir holds the admin's copy of agentcli, and the record. On a Mac, /usr/local may be the user's.
const Dir = "/opt/agent-constitution"

const (
	binaryPath    = Dir + "/agentcli"
	recordPath    = Dir + "/hardening.json"
	recordVersion = 1
)

// What a sandbox keeps from commands, in the home of whoever runs the host.
const (
	stateFolder   = "~/.agent-constitution"
	secretsFolder = "~/.secrets"
	secretsFile   = secretsFolder + "/relay4agents.env"
)

// A target is a host that has settings of the admin's.
type target struct {
	name string
	path string
	// set plans the file at path to have a site's hooks, or with nil none.
	set func(p *plan.Plan, path string, site *host.Site, sandbox bool)
	// noSandbox says why its sandbox cannot be required on this machine, or is "".
	noSandbox func() string
}

func targets() []target {
	return []target{
		{claudecode.Name, claudecode.AdminSettings(), setClaudeCode, claudeCodeLacks},
		{codex.Name, "/etc/codex/requirements.toml", setCodex, func() string { return "" }},
		{copilot.Name, "/etc/github-copilot/policy.d/agent-constitution.json", setCopilot, func() string {
			return "it has none to require"
		}},
	}
}

// Names returns the hosts that can be hardened.
func Names() (names []string) {
	for _, t := range targets() {
		names = append(names, t.name)
	}
	return names
}

func (t target) site() *host.Site {
	return &host.Site{
		Binary: binaryPath, Args: []string{"hook", t.name, "--via", "managed"}, Gate: true, Markdown: true,
	}
}

// Root is the folder that stands for / : "" on this machine, or that of an image being built.
type Root string

func (r Root) path(path string) string { return filepath.Join(string(r), path) }

// confine refuses a path that a link leads out of an image, and so onto this machine.
func (r Root) confine(path string) error {
	folder := machine.Resolve(filepath.Dir(path))
	if rel, err := filepath.Rel(machine.Resolve(r.path("/")), folder); err != nil || !filepath.IsLocal(rel) {
		return fmt.Errorf("a link leads out of %s, to %s; make it a relative link that stays inside", r, folder)
	}
	return nil
}

// record is what has been hardened.
type record struct {
	// Sandbox has each hardened host, and whether its sandbox is required.
	Sandbox map[string]bool `json:"sandbox"`
	// Created is the footprint, without the Root.
	Created []string `json:"created,omitempty"`
}

func (r Root) load() (record, error) {
	var rec record
	err := state.Read(r.path(recordPath), recordVersion, &rec)
	if errors.Is(err, fs.ErrNotExist) {
		return record{}, nil
	}
	if errors.Is(err, state.ErrDamaged) {
		err = fmt.Errorf("%w; delete it and run sudo agentcli harden again", err)
	}
	return rec, err
}

// Change is something to harden or to undo.
type Change struct {
	Root  Root
	Hosts []string
	// Binary is the agentcli to copy.
	Binary    string
	NoSandbox bool
	Remove    bool
}

// Outcome is what a Change does.
type Outcome struct {
	Changes []plan.Change
	// Unsandboxed says, for each host whose sandbox is not required, why not.
	Unsandboxed map[string]string
}

// Preview returns what Apply would do.
func Preview(c Change) (Outcome, error) {
	_, outcome, err := c.plan()
	return outcome, err
}

// Apply makes a change. With an error, the Outcome has the files that were changed.
func Apply(c Change) (Outcome, error) {
	unlock, err := c.Root.lock()
	if err != nil {
		return Outcome{}, err
	}
	defer unlock()
	p, outcome, err := c.plan()
	if err != nil {
		return Outcome{}, err
	}
	defer syscall.Umask(syscall.Umask(0o022)) // Every user's host must be able to read these.
	outcome.Changes, err = p.Apply()
	return outcome, err
}

// lock takes the root folder itself, since a lock file could not be taken away again.
func (r Root) lock() (unlock func(), err error) {
	folder, err := os.Open(r.path("/"))
	if err != nil {
		return nil, fmt.Errorf("%w; give --root a folder that exists", err)
	}
	if err := syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		_ = folder.Close()
		return nil, errors.New("another agentcli harden is under way; try again when it has ended")
	}
	return func() { _ = folder.Close() }, nil
}

// plan orders the files so that no hook is ever there without its program and its record.
func (c Change) plan() (*plan.Plan, Outcome, error) {
	rec, err := c.Root.load()
	if err != nil {
		return nil, Outcome{}, err
	}
	for _, name := range c.Hosts {
		if !slices.Contains(Names(), name) {
			return nil, Outcome{}, fmt.Errorf("%q has no settings of an admin's that hold: use one of %s",
				name, strings.Join(Names(), ", "))
		}
	}
	var footprint plan.Footprint
	for _, path := range rec.Created {
		footprint.Created = append(footprint.Created, c.Root.path(path))
	}
	outcome := Outcome{Unsandboxed: map[string]string{}}
	rec.Sandbox = maps.Collect(maps.All(rec.Sandbox))
	for _, t := range targets() {
		switch {
		case !slices.Contains(c.Hosts, t.name):
		case c.Remove:
			delete(rec.Sandbox, t.name)
		case c.NoSandbox:
			rec.Sandbox[t.name], outcome.Unsandboxed[t.name] = false, "--no-sandbox was given"
		case t.noSandbox() != "":
			rec.Sandbox[t.name], outcome.Unsandboxed[t.name] = false, t.noSandbox()
		default:
			rec.Sandbox[t.name] = true
		}
	}
	p := plan.New(&footprint)
	if c.Remove {
		c.planHosts(p, rec)
		c.planOwnFiles(p, rec, &footprint)
	} else {
		// A first pass finds what will have to be made, which the record lists.
		c.planHosts(plan.New(&footprint), rec)
		c.planOwnFiles(p, rec, &footprint)
		c.planHosts(p, rec)
	}
	for _, change := range p.Changes() {
		p.Fail(c.Root.confine(change.Path))
	}
	if err := p.Err(); err != nil {
		return nil, outcome, fmt.Errorf("nothing was changed; correct this and try again:\n%w", err)
	}
	outcome.Changes = p.Changes()
	return p, outcome, nil
}

// planHosts also brings up to date the hosts that were hardened before, since they share the program.
func (c Change) planHosts(p *plan.Plan, rec record) {
	for _, t := range targets() {
		sandbox, hardened := rec.Sandbox[t.name]
		switch path := c.Root.path(t.path); {
		case hardened && !c.Remove:
			t.set(p, path, t.site(), sandbox)
			c.checkOwners(p, path)
		case !hardened && slices.Contains(c.Hosts, t.name):
			t.set(p, path, nil, false)
		}
	}
}

func (c Change) planOwnFiles(p *plan.Plan, rec record, footprint *plan.Footprint) {
	binary := plan.File{Path: c.Root.path(binaryPath), Mode: 0o755}
	file := plan.File{Path: c.Root.path(recordPath), Mode: 0o644}
	if len(rec.Sandbox) == 0 {
		p.Delete(binary, file)
		return
	}
	var err error
	if !c.Remove {
		binary.Text, err = os.ReadFile(c.Binary)
		p.Fail(err)
		p.Write(binary)
		c.checkOwners(p, binary.Path)
	}
	rec.Created = nil
	for _, path := range footprint.Created {
		rec.Created = append(rec.Created, strings.TrimPrefix(path, string(c.Root)))
	}
	file.Text, err = json.Marshal(map[string]any{"version": recordVersion, "data": rec})
	p.Fail(err)
	p.Write(file)
}

// checkOwners refuses a place on this machine that someone other than root could change.
func (c Change) checkOwners(p *plan.Plan, path string) {
	if c.Root != "" {
		return
	}
	for _, path := range holders(path) {
		if info, err := os.Stat(path); err == nil && path != "/" && (owner(info) != 0 || info.Mode()&0o022 != 0) {
			p.Fail(fmt.Errorf("%s can be changed by others than root; run chown root and chmod go-w on it", path))
		}
	}
}

// holders returns a path and the folders above it, and the same for where each link among them leads.
// Whoever can change one of them can change what the path holds.
func holders(path string) (paths []string) {
	for ; !slices.Contains(paths, path); path = filepath.Dir(path) {
		paths = append(paths, path)
	}
	for _, named := range paths {
		for target := machine.Resolve(named); !slices.Contains(paths, target); target = filepath.Dir(target) {
			paths = append(paths, target)
		}
	}
	return paths
}

func owner(info fs.FileInfo) int { return int(info.Sys().(*syscall.Stat_t).Uid) }
