package integrity

import (
	"bytes"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/install"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/plainfile"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// maxRulesMiB is well above the indented form of the largest policy.
const maxRulesMiB = 4

// CheckRules compares an active-rules.json with want, the bytes that the signed
// policy gives, so that the owner's own edits raise nothing. A file that differs
// is put right, and marked as changed for Advance. With no policy, want is nil
// and there is nothing to compare.
func CheckRules(f install.File, want []byte) message.ManifestFile {
	entry := message.ManifestFile{Name: printable(f.Name), Hash: message.HashSigned}
	if got, err := plainfile.Read(f.Path, maxRulesMiB); want == nil || err == nil && bytes.Equal(got, want) {
		return entry
	}
	if state.WriteFile(f.Path, want) == nil {
		entry.Changed = 1
	} else if entry.Hash = hashOf(f); entry.Hash == "" {
		entry.Hash = message.HashUnreadable
	}
	return entry
}
