// Package heartbeat is the agent's regular errand: it fetches the policy and
// health data, sends what was queued, and tells the phone which policy it holds,
// whether its hooks work and what its protected files hash to.
package heartbeat

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/health"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/policy"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

const (
	// stepLimit bounds each exchange with the relay, so that one that fails
	// leaves the others their turn.
	stepLimit = 10 * time.Second
	// healthLimit allows for importing a large export from the watched folder.
	healthLimit = 15 * time.Minute
)

// Beater runs one machine's heartbeats.
type Beater struct {
	Home state.Home
	// Policy's Pairing is nil when there is none. Then only health data is read.
	Policy policy.Store
	// Version is agentcli's.
	Version string
	// Warn is told of trouble that does not stop the heartbeat.
	Warn func(error)
	// Report, if set, adds what the gate knows, once the policy has been fetched.
	Report func(context.Context, *message.Heartbeat)
}

// Result is what a heartbeat told the phone.
type Result struct {
	// Sent is false if none was due, or there is no pairing.
	Sent          bool
	PolicyVersion int64
	// Files counts the protected files, and Changed names those that have
	// changed since the last heartbeat.
	Files   int
	Changed []string
}

// Beat runs a heartbeat now, after any that is under way.
func (b Beater) Beat(ctx context.Context) (Result, error) {
	unlock, err := b.lock(ctx)
	if err != nil {
		return Result{}, err
	}
	return b.run(ctx, unlock)
}

func (b Beater) lock(ctx context.Context) (unlock func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, 6*stepLimit)
	defer cancel()
	if unlock, err = state.Lock(ctx, b.path(lockFile)); err != nil {
		return nil, fmt.Errorf("waiting for another heartbeat to end: %w", err)
	}
	return unlock, nil
}

// BeatIfDue runs a heartbeat if one is due and none is under way.
func (b Beater) BeatIfDue(ctx context.Context) (Result, error) {
	if _, err := os.Stat(b.Home.Path()); err != nil && b.Policy.Pairing == nil && b.Policy.Workspace == "" {
		return Result{}, nil // There is nothing to do, and a schedule would bring back what uninstall removed.
	}
	unlock, ok, err := state.TryLock(b.path(lockFile))
	if !ok {
		return Result{}, err
	}
	if !Due(b.Home, b.Policy.Pairing, b.Policy.Now()) {
		unlock()
		return Result{}, nil
	}
	return b.run(ctx, unlock)
}

func (b Beater) path(name string) string { return place(b.Home, b.Policy.Pairing, name) }

// run lets go of the lock before the health data, which can take minutes.
func (b Beater) run(ctx context.Context, unlock func()) (result Result, err error) {
	var phone *channel.Channel
	if b.Policy.Pairing == nil {
		err = state.Touch(b.path(doneStamp), b.Policy.Now())
	} else if result, err = b.exchange(ctx); err == nil {
		phone = b.Policy.Pairing.Channel
	} else {
		_ = state.Touch(b.path(failedStamp), b.Policy.Now()) // Without it the retry only comes sooner.
	}
	unlock()
	b.try(ctx, stepLimit, func(ctx context.Context) error { return install.Tidy(ctx, string(b.Home), b.Home.Path()) })
	if b.Policy.Workspace != "" {
		b.try(ctx, healthLimit, func(ctx context.Context) error { return health.Beat(ctx, b.Policy.Workspace, phone) })
	}
	return result, err
}

func (b Beater) exchange(ctx context.Context) (Result, error) {
	pairing := b.Policy.Pairing
	unlock, err := pairing.LockRules(ctx, state.LockPatience)
	if err != nil {
		return Result{}, err
	}
	in, err := install.Load(string(b.Home), b.Home.Path())
	if err != nil {
		b.Warn(err) // The files that it listed are reported as removed.
	}
	// The files come first: a change goes on record even offline, and before a
	// new policy overwrites active-rules.json.
	rec, err := b.recordFiles(in)
	if unlock(); err != nil {
		return Result{}, err
	}
	switch err := within(ctx, stepLimit, b.Policy.Refresh); {
	case errors.Is(err, channel.ErrUnreachable), errors.Is(err, channel.ErrRevoked), errors.Is(err, state.ErrEnded):
		return Result{}, err
	case err != nil:
		b.Warn(fmt.Errorf("fetching the rules: %w", err))
	}
	now := b.Policy.Now()
	beat, err := b.compose(in, rec.Manifest, now)
	if err != nil {
		return Result{}, err
	}
	if b.Report != nil {
		b.try(ctx, stepLimit, func(ctx context.Context) error { b.Report(ctx, &beat); return nil })
	}
	protected := protects(beat.Hooks)
	notify := rec.Untold || rec.Protected && !protected
	err = within(ctx, stepLimit, func(ctx context.Context) error {
		_, err := pairing.Send(ctx, channel.Address{
			ID: message.HeartbeatID, TTL: channel.MaxTTL, Notify: notify, Alert: notify,
		}, beat)
		return err
	})
	if err != nil {
		return Result{}, err
	}
	if rec.Untold || rec.Protected != protected {
		rec.Untold, rec.Protected = false, protected
		err = rec.save(pairing)
	}
	err = errors.Join(err, state.Touch(b.path(doneStamp), now))
	b.try(ctx, stepLimit, pairing.Flush)
	return summarize(beat, rec.Manifest), err
}

func (b Beater) try(ctx context.Context, limit time.Duration, step func(context.Context) error) {
	if err := within(ctx, limit, step); err != nil {
		b.Warn(err)
	}
}

func within(ctx context.Context, limit time.Duration, step func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return step(ctx)
}

func summarize(beat message.Heartbeat, manifest message.Manifest) Result {
	result := Result{Sent: true, PolicyVersion: beat.PolicyVersion}
	for _, f := range manifest.Files {
		if f.Hash != "" {
			result.Files++
		}
		if f.Changed == manifest.Sequence {
			result.Changed = append(result.Changed, f.Name)
		}
	}
	return result
}
