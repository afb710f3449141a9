package rule

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/toolcall"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

const longestGrant = 24 * time.Hour

// GrantEnd returns when a grant ends, on the agent's clock.
func GrantEnd(grant message.Grant) time.Time {
	seconds := min(grant.Seconds, int64(longestGrant.Seconds()))
	return time.UnixMilli(grant.From).Add(time.Duration(seconds) * time.Second)
}

// Live returns the grants whose time has begun and is not over.
func Live(grants []message.Grant, now time.Time) []message.Grant {
	return slices.DeleteFunc(slices.Clone(grants), func(grant message.Grant) bool {
		return now.Before(time.UnixMilli(grant.From)) || !now.Before(GrantEnd(grant))
	})
}

// granted returns the grants that together lift every hold, or nil.
func (j *judge) granted(grants []message.Grant, held []Hold) (ids []string) {
	if !(Verdict{Holds: held}).Grantable() {
		return nil
	}
	grants = Live(grants, j.Now)
	for _, grant := range grants {
		// A grant made from a check names the question too, after a dot.
		call, _, _ := strings.Cut(grant.Cover.Fingerprint, ".")
		if grant.Cover.Kind == message.CoverExact && call == j.Fingerprint() {
			return []string{grant.ID}
		}
	}
	for _, h := range held {
		i := slices.IndexFunc(grants, func(grant message.Grant) bool { return j.lifts(grant.Cover, h) })
		if i < 0 {
			return nil
		}
		if !slices.Contains(ids, grants[i].ID) {
			ids = append(ids, grants[i].ID)
		}
	}
	return ids
}

// lifts reports whether a grant for one of the policy's rules lifts one hold.
func (j *judge) lifts(cover message.Cover, h Hold) bool {
	f := h.Finding
	ofThatRule := h.Kind == ByRule && h.Rule.Source.File == "" && h.Rule.ID != "" && h.Rule.ID == cover.DirectiveID
	if !ofThatRule || f.Effect == effect.Opaque || !filepath.IsAbs(cover.Directory) {
		return false
	}
	runsThere := filepath.IsAbs(f.Dir) && contains(cover.Directory, j.resolve(f.Dir))
	switch f.Effect {
	case effect.GitPush, effect.ForcePush:
		return cover.Kind == message.CoverBranch && runsThere && f.Plain &&
			allTargets(f.Targets, func(t effect.Target) bool {
				return t.Kind == effect.Branch && t.Value == cover.Branch
			})
	case effect.Delete:
		// A table or a cloud resource is not in a directory, wherever the command is typed.
		return cover.Kind == message.CoverDirectory && allTargets(h.Targets, func(t effect.Target) bool {
			return j.everyPlace(t, func(path string) bool { return inside(cover.Directory, path) })
		})
	default:
		elsewhere := func(t effect.Target) bool {
			return t.Kind == effect.Path &&
				!j.everyPlace(t, func(path string) bool { return contains(cover.Directory, path) })
		}
		return cover.Kind == message.CoverDirectory && runsThere && !slices.ContainsFunc(f.Targets, elsewhere)
	}
}

// GrantOffers lists the grants that would each, alone, let a held call through.
func GrantOffers(v Verdict, call toolcall.Examined, facts Facts) []message.GrantOffer {
	if !v.Grantable() {
		return nil
	}
	exact := message.Cover{Kind: message.CoverExact, Fingerprint: facts.Fingerprint()}
	offers := []message.GrantOffer{{Label: "This exact call, in this folder", Cover: exact}}
	if len(v.Holds) == 0 {
		return offers
	}
	j, first := &judge{Facts: facts, call: call}, v.Holds[0]
	for _, dir := range j.grantFolders(first) {
		offer := message.GrantOffer{
			Label: fmt.Sprintf("Anything under “%s” in %s", first.Rule.Title, dir),
			Cover: message.Cover{Kind: message.CoverDirectory, DirectiveID: first.Rule.ID, Directory: dir},
		}
		if first.Finding.Effect == effect.GitPush && len(first.Finding.Targets) > 0 {
			offer.Cover.Kind, offer.Cover.Branch = message.CoverBranch, first.Finding.Targets[0].Value
			offer.Label = fmt.Sprintf("Plain pushes to %s from %s", offer.Cover.Branch, dir)
		}
		if !slices.ContainsFunc(v.Holds, func(h Hold) bool { return !j.lifts(offer.Cover, h) }) {
			return append(offers, offer)
		}
	}
	return offers
}

// grantFolders lists the folders that a grant might name. The whole home is
// never among them: that would be the rule switched off.
func (j *judge) grantFolders(h Hold) []string {
	var folders []string
	dirs := []string{j.call.Dir, h.Finding.Dir}
	if len(h.Targets) > 0 && h.Targets[0].Kind == effect.Path {
		dirs = append(dirs, fixedPart(filepath.Dir(filepath.Clean(h.Targets[0].Value))))
	}
	for _, dir := range dirs {
		if filepath.IsAbs(dir) && !contains(j.resolve(dir), j.resolve(j.Home)) {
			folders = append(folders, j.resolve(dir))
		}
	}
	return folders
}
