package integrity

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"slices"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/install"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/plainfile"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

const (
	// maxRulesMiB is well above the indented form of the largest policy.
	maxRulesMiB   = 4
	exportVersion = 1
)

// export is what is known of one active-rules.json between heartbeats.
type export struct {
	// Written lists the hashes that the file may have: one, or two while it is being replaced.
	Written []string `json:"written"`
	// Changed says that it was found with another, and no heartbeat has told of that.
	Changed bool `json:"changed,omitempty"`
}

func exportPath(p *state.Pairing, path string) string {
	return p.Path("exports", hexHash([]byte(path))+".json")
}

// WriteRules replaces an active-rules.json. If someone had changed it, the next CheckRules still says so.
func WriteRules(p *state.Pairing, path string, data []byte) error {
	var known export
	notePath := exportPath(p, path)
	err := state.Read(notePath, exportVersion, &known)
	got, _ := plainfile.Read(path, maxRulesMiB) // Missing or unreadable is changed.
	if !errors.Is(err, fs.ErrNotExist) && !slices.Contains(known.Written, hexHash(got)) {
		known.Changed = true
	}
	known.Written = []string{hexHash(data), hexHash(got)}
	if err := state.Write(notePath, exportVersion, known); err != nil {
		return err
	}
	if err := state.WriteFile(path, data); err != nil {
		return err
	}
	known.Written = known.Written[:1]
	return state.Write(notePath, exportVersion, known)
}

// CheckRules compares an active-rules.json with want, the bytes that the signed
// policy gives, so that the owner's own edits raise nothing. A file that differs
// is put right, and marked as changed for Advance. With no policy, want is nil
// and there is nothing to compare.
func CheckRules(p *state.Pairing, f install.File, want []byte) message.ManifestFile {
	entry := message.ManifestFile{Name: printable(f.Name), Hash: message.HashSigned}
	if want == nil {
		return entry
	}
	var known export
	_ = state.Read(exportPath(p, f.Path), exportVersion, &known) // Without it, the file's content alone decides.
	if known.Changed {
		entry.Changed = 1
	}
	if got, err := plainfile.Read(f.Path, maxRulesMiB); err != nil || !bytes.Equal(got, want) {
		if state.WriteFile(f.Path, want) != nil {
			entry.Hash = cmp.Or(hashOf(f), message.HashUnreadable)
			return entry
		}
		entry.Changed = 1
	}
	if written := []string{hexHash(want)}; known.Changed || !slices.Equal(known.Written, written) {
		_ = state.Write(exportPath(p, f.Path), exportVersion, export{Written: written}) // At worst it is told twice.
	}
	return entry
}
