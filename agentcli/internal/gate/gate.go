// Package gate brings together what a decision needs: the rules in force, the
// facts about a call, rule.Evaluate's verdict on it, and the owner's answer if
// the verdict is to ask. The hook, check, explain and the vault all go through it.
package gate

import (
	"cmp"
	"context"
	"errors"
	"os"
	"sync"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/ask"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/device"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/all"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/machine"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/policy"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule/rulefile"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// Options are what a Gate takes from its process.
type Options struct {
	Home state.Home
	// Workspace may be "". Recorded is as in a policy.Store.
	Workspace string
	Recorded  bool
	Now       func() time.Time
	// Background starts agentcli again with these arguments, and does not wait. It may be nil.
	Background func(args ...string) error
	// Sent, if set, is called once a request has reached whoever answers it.
	Sent func(local, notified bool)
	// RulesFiles, if set, is shared by the gates of a process.
	RulesFiles *rulefile.Cache
}

// A Gate judges calls for one home, by the pairing and the policy that it had when
// it was opened, or has fetched since. It is not safe for concurrent use.
type Gate struct {
	Options
	// Installed is empty if its record is damaged, and InstallErr then says so.
	Installed  install.Installation
	InstallErr error
	// Pairing is nil if there is none, or it cannot be used.
	Pairing *state.Pairing
	// Temp lists the folders of temporary files.
	Temp []string
	// Recall, if set, changes the view of the machine to what it was when a past call was made.
	Recall func(*effect.Env)
	// Links, if set, is shared by all calls, which is sound only if none of them runs.
	Links *machine.Links

	unpaired error
	// signed waits until the stored policy has been verified, which goes on beside the caller's work.
	signed  func() *signed
	fetched bool
	// These say what an errand would have to do.
	hasNews, hasEvents, triedStale bool
	protected                      []install.File
}

// signed is what the owner's phone has signed, as the gate has it.
type signed struct {
	held   *message.Policy
	unheld error
	roster device.Roster
}

// Open reads a home's state. It uses no network.
func Open(opts Options) *Gate {
	g := &Gate{Options: opts, Temp: []string{"/tmp", "/var/tmp", cmp.Or(os.Getenv("TMPDIR"), "/tmp")}}
	g.Pairing, g.unpaired = g.Home.Pairing()
	store := g.store()
	g.signed = sync.OnceValue(func() (s *signed) {
		if s = new(signed); store.Pairing != nil {
			s.held, s.unheld = store.Load()
			s.roster = device.Read(store.Pairing, s.held, store.Now())
		}
		return s
	})
	if g.Pairing != nil {
		go g.signed()
	}
	g.Installed, g.InstallErr = install.Load(string(g.Home), g.Home.Path())
	return g
}

// held returns the policy as the phone signed it, or nil.
func (g *Gate) held() *message.Policy { return g.signed().held }

func (g *Gate) version() int64 {
	if g.held() == nil {
		return 0
	}
	return g.held().Version
}

func (g *Gate) hold(p *message.Policy, err error) { g.signed().held, g.signed().unheld = p, err }

func (g *Gate) store() policy.Store {
	return policy.Store{Pairing: g.Pairing, Home: g.Home, Workspace: g.Workspace, Recorded: g.Recorded, Now: g.Now}
}

// Local reports whether there is no pairing at all, so that this computer answers.
func (g *Gate) Local() bool { return errors.Is(g.unpaired, state.ErrNotPaired) }

// Asker returns whoever answers for the owner.
func (g *Gate) Asker() ask.Asker {
	if g.Pairing != nil {
		return ask.Asker{Approver: g.Pairing, Now: g.Now, Roster: g.Roster, Policy: g.version}
	}
	return ask.Asker{Approver: ask.Computer{Home: g.Home}, Now: g.Now}
}

// Policy returns the phone's policy as the gate has it, or nil. A guest's pause counts in it.
func (g *Gate) Policy() *message.Policy {
	if !g.Roster().Paused() {
		return g.held()
	}
	paused := *g.held()
	paused.Paused = true
	return &paused
}

// Fetch looks for a newer policy, briefly. Offline, the held one stands.
func (g *Gate) Fetch(ctx context.Context) {
	if g.Pairing != nil {
		g.withGuests(ctx, func() { g.fetchPolicy(ctx) })
	}
}

func (g *Gate) fetchPolicy(ctx context.Context) {
	before := g.held()
	p, err := g.store().Current(ctx)
	if before != nil && (p == nil || p.Version < before.Version) {
		return // One that could not be stored stays in force, if a later fetch fails.
	}
	g.fetched = g.fetched || p != nil && (before == nil || p.Version > before.Version)
	g.hold(p, err)
}

// policyRules returns the part of the rules that comes from the phone.
func (g *Gate) policyRules() (set rule.Set, desk bool) {
	if g.Local() {
		return rule.Set{Off: true}, false
	}
	if g.unpaired != nil {
		return rule.Set{Faults: []rule.Fault{{What: g.unpaired.Error(), Fix: "agentcli doctor says more"}}}, false
	}
	set.NoPolicy = errors.Is(g.signed().unheld, policy.ErrNone)
	if unusable, ok := errors.AsType[*policy.Error](g.signed().unheld); ok {
		set.Faults = []rule.Fault{{What: unusable.Err.Error(), Fix: unusable.Fix}}
	}
	if g.held() == nil {
		return set, false
	}
	set.AddPolicy(g.Policy())
	set.OtherPeople = len(g.Roster().People()) - 1
	leave := g.store().Leave(g.held())
	set.Grants = leave.Grants
	return set, leave.Desk
}

// env describes this machine to the classifier, for an event's call in dir.
func (g *Gate) env(hostName string, event host.Event, dir string) effect.Env {
	if g.protected == nil {
		g.protected = install.Protected(g.Installed, g.Workspace)
	}
	protected := g.protected
	if h, err := all.Lookup(hostName); err == nil {
		// Few calls edit an instruction file, and only those wait for the policy here.
		spared := install.SpareSections(protected, h, event)
		if len(spared) < len(protected) && g.held() != nil && g.held().SectionOnly {
			protected = spared
		}
	}
	env := machine.Env(dir, string(g.Home))
	env.Hooks, env.Secrets, env.Protected = all.Hooks(), g.Home.SecretsPath(), []string{g.Home.Path()}
	for _, file := range protected {
		env.Protected = append(env.Protected, file.Path)
	}
	if g.Recall != nil {
		g.Recall(&env)
	}
	return env
}

// git describes the repository that holds dir.
func (g *Gate) git(dir string) effect.Repo { return machine.Env(dir, string(g.Home)).Git(dir) }

// Repositories returns the remotes of the repository that holds dir.
func (g *Gate) Repositories(dir string) []string { return g.git(dir).Remotes }

func (g *Gate) sent(notified bool) {
	if g.Sent != nil {
		g.Sent(g.Pairing == nil, notified)
	}
}

// Explain tells the model that an action is not approved because of err.
func Explain(err error) string {
	text := "NOT APPROVED: " + err.Error()
	switch {
	case errors.Is(err, channel.ErrRevoked):
		text += "; if the owner removed this agent, pair again with agentcli pair --force"
	case errors.Is(err, channel.ErrUnreachable), errors.Is(err, context.DeadlineExceeded):
		text += "; check the network, then repeat the same call"
	}
	return text + ". Do not proceed, and do not try another way. Tell the user."
}
