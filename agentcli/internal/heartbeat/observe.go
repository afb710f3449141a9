package heartbeat

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/install"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/integrity"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/policy"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

const (
	recordVersion = 1
	recordName    = "heartbeat.json"
)

// These bound what is said of hooks, which leaves room for the largest manifest.
const (
	maxHooks    = 10
	maxProblems = 2
	maxText     = 300
)

// record is what one heartbeat leaves for the next.
type record struct {
	Manifest message.Manifest `json:"manifest"`
	// Workspace is the one that is watched when setup has recorded none.
	Workspace string `json:"workspace,omitempty"`
	Protected bool   `json:"protected,omitempty"`
	// Untold is set from a change until a heartbeat has notified the owner of it.
	Untold   bool               `json:"untold,omitempty"`
	Sections integrity.Sections `json:"sections,omitempty"`
}

func loadRecord(p *state.Pairing) (record, error) {
	var rec record
	err := state.Read(p.Path(recordName), recordVersion, &rec)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, state.ErrDamaged) {
		// After any earlier heartbeat this is a loss, which the phone sees by the manifest's Since.
		_, never := os.Stat(p.Path(doneStamp))
		return record{Untold: never == nil}, nil
	}
	return rec, err
}

func (r record) save(p *state.Pairing) error {
	return state.Write(p.Path(recordName), recordVersion, r)
}

// recordFiles hashes the protected files, and stores what has changed. The caller holds the
// rules' lock, or another process could be halfway through a setup or writing an active-rules.json.
func (b Beater) recordFiles(in install.Installation) (record, error) {
	rec, err := loadRecord(b.Policy.Pairing)
	if err != nil {
		return rec, err
	}
	// The list must not depend on who runs the heartbeat, or it would change back and forth.
	if len(in.Workspaces) > 0 {
		rec.Workspace = ""
	} else {
		rec.Workspace = cmp.Or(rec.Workspace, b.Policy.PresentWorkspace())
	}
	protected := install.Protected(in, rec.Workspace)
	rules, err := b.checkRules(protected, slices.Concat(in.Workspaces, []install.Workspace{{Dir: rec.Workspace}}))
	if err != nil {
		return rec, err
	}
	// The clock keeps the sequence rising if the record is lost, and the record if the clock is set back.
	sequence := max(rec.Manifest.Sequence+1, b.Policy.Now().UnixMilli())
	found, sections := integrity.Scan(protected), integrity.ScanSections(protected)
	if held, err := b.Policy.Load(); err == nil && held.SectionOnly {
		found = integrity.OverlookOutside(found, rec.Manifest.Files, rec.Sections, sections)
	}
	if err := b.copies().Keep(protected, sequence); err != nil {
		b.Warn(fmt.Errorf("keeping copies of the protected files: %w", err))
	}
	manifest, changed := integrity.Advance(rec.Manifest, append(found, rules...), sequence)
	manifest.Version = b.Version
	rec.Manifest, rec.Sections, rec.Untold = manifest, sections, rec.Untold || changed
	return rec, rec.save(b.Policy.Pairing)
}

func (b Beater) copies() integrity.Copies { return integrity.Copies(b.Policy.Pairing.Path("copies")) }

// PlanRestore puts the files' present state on record, and plans the way back to
// a manifest's sequence, or with 0 to before their last change.
func (b Beater) PlanRestore(ctx context.Context, sequence int64) (integrity.Restoration, error) {
	unlock, err := b.lock(ctx)
	if err != nil {
		return integrity.Restoration{}, err
	}
	defer unlock()
	unlockRules, err := b.Policy.Pairing.LockRules(ctx, state.LockPatience)
	if err != nil {
		return integrity.Restoration{}, err
	}
	defer unlockRules()
	in, err := install.Load(string(b.Home), b.Home.Path())
	if err != nil {
		return integrity.Restoration{}, err
	}
	rec, err := b.recordFiles(in)
	if err == nil {
		// A restore must not go on without a copy of what it replaces.
		err = b.copies().Keep(install.Protected(in, rec.Workspace), rec.Manifest.Sequence)
	}
	if err != nil {
		return integrity.Restoration{}, err
	}
	return b.copies().Restore(sequence)
}

// Restore carries out a plan, unless a file has changed since: nobody agreed to undo that.
func (b Beater) Restore(ctx context.Context, planned integrity.Restoration) error {
	present, err := b.PlanRestore(ctx, planned.Now)
	if err != nil {
		return err
	}
	if present.Now != planned.Now {
		return errors.New("a protected file changed meanwhile, so nothing was put back; run this again")
	}
	unlock, err := b.Policy.Pairing.LockRules(ctx, state.LockPatience)
	if err != nil {
		return err
	}
	defer unlock()
	_, err = planned.Files.Apply()
	return err
}

func (b Beater) compose(in install.Installation, manifest message.Manifest, now time.Time) (message.Heartbeat, error) {
	pairing := b.Policy.Pairing
	data, err := json.Marshal(manifest)
	beat := message.Heartbeat{
		SentAt: now.UnixMilli(), IntervalSeconds: int(interval(pairing, now).Seconds()),
		Hooks: gatingHooks(in, pairing, now), Manifest: data, MAC: pairing.ManifestMAC(data),
	}
	if held, err := b.Policy.Load(); err == nil {
		beat.PolicyVersion = held.Version
	}
	return beat, err
}

// checkRules holds each watched active-rules.json against the policy.
func (b Beater) checkRules(
	protected []install.File, workspaces []install.Workspace,
) (files []message.ManifestFile, err error) {
	var want []byte
	if held, err := b.Policy.Load(); err == nil {
		if want, err = policy.ActiveRules(held); err != nil {
			return nil, err
		}
	}
	for _, w := range workspaces {
		i := slices.IndexFunc(protected, func(f install.File) bool { return f.Path == install.SkillDir(w.Dir) })
		// A workspace that was deleted is not made again for this file's sake.
		if _, err := os.Stat(w.Dir); i >= 0 && err == nil {
			path := policy.ActiveRulesPath(w.Dir)
			files = append(files, integrity.CheckRules(b.Policy.Pairing, install.File{
				Name: filepath.Join(protected[i].Name, filepath.Base(path)), Path: path,
			}, want))
		}
	}
	return files, nil
}

// gatingHooks lists the hooks that hold tool calls, those with problems first.
func gatingHooks(in install.Installation, p *state.Pairing, now time.Time) []message.Hook {
	short := func(s string) string { return fmt.Sprintf("%.*s", maxText, s) }
	var hooks []message.Hook
	for _, h := range install.Inspect(in, now) {
		if !h.Gates {
			continue
		}
		hook := message.Hook{Host: h.Host, Name: short(h.Name), Ran: !p.HookRan(h.Host).IsZero(), Hardened: h.Hardened}
		problems := slices.CompactFunc(h.Problems, func(a, b install.Problem) bool { return a.Fix == b.Fix })
		for _, problem := range problems[:min(len(problems), maxProblems)] {
			hook.Problems = append(hook.Problems,
				message.HookProblem{What: short(problem.What), Fix: short(problem.Fix)})
		}
		hooks = append(hooks, hook)
	}
	slices.SortStableFunc(hooks, func(a, b message.Hook) int { return cmp.Compare(len(b.Problems), len(a.Problems)) })
	return hooks[:min(len(hooks), maxHooks)]
}

// protects reports whether a hook has really run, and none has a problem.
func protects(hooks []message.Hook) bool {
	return slices.ContainsFunc(hooks, func(h message.Hook) bool { return h.Ran }) &&
		!slices.ContainsFunc(hooks, func(h message.Hook) bool { return len(h.Problems) > 0 })
}
