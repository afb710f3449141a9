package integrity

import (
	"cmp"
	"slices"

	"github.com/agentconstitution/agent-constitution/shared/message"
)

// Advance returns the manifest that follows last, given the files found now, and
// whether any has changed. A found file that already has Changed set counts as
// changed whatever its hash.
//
// A file keeps the mark of its last change, and one that is gone stays listed.
// That is how a phone which sees only the newest manifest learns of a change
// that was undone in between.
func Advance(
	last message.Manifest, found []message.ManifestFile, sequence int64,
) (next message.Manifest, changed bool) {
	next = message.Manifest{Sequence: sequence, Since: cmp.Or(last.Since, sequence)}
	before := make(map[string]message.ManifestFile, len(last.Files))
	for _, f := range last.Files {
		before[f.Name] = f
	}
	for _, f := range found {
		old := before[f.Name]
		delete(before, f.Name)
		if f.Changed != 0 || last.Since != 0 && f.Hash != old.Hash {
			f.Changed, changed = sequence, true
		} else {
			f.Changed = old.Changed
		}
		next.Files = append(next.Files, f)
	}
	var gone []message.ManifestFile
	for _, f := range before {
		if f.Hash != "" {
			f.Hash, f.Changed, changed = "", sequence, true
		}
		gone = append(gone, f)
	}
	slices.SortFunc(gone, func(a, b message.ManifestFile) int {
		return cmp.Or(cmp.Compare(b.Changed, a.Changed), cmp.Compare(a.Name, b.Name))
	})
	next.Files = append(next.Files, gone[:fitting(gone, maxListedGone)]...)
	return next, changed
}
