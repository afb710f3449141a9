package vault

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
)

// GuardFor is how long after a release a conversation may still hold its labels.
const GuardFor = 24 * time.Hour

// anyLabel matches what stands in for a value, in a fill's results or a command's output.
var anyLabel = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\{\{vault:\w+:\w+\}\}|\[VAULT_[A-Z0-9_]+\]`)
})

// releasedPath is an empty file, whose time is that of the last release that was masked.
func (f Fills) releasedPath() string { return filepath.Join(filepath.Dir(string(f)), "vault-released") }

// NoteRelease makes Guard act from now on, for GuardFor.
func (f Fills) NoteRelease() error { return state.WriteFile(f.releasedPath(), nil) }

// Guard fails for a call that would write a label into a file. A model that read
// the file through the mask would put the label where the real text is.
func (f Fills) Guard(report effect.Report, params json.RawMessage, now time.Time) error {
	writes := func(access effect.Finding) bool { return access.Effect == effect.Write }
	if !slices.ContainsFunc(report.Accesses, writes) || !state.Within(f.releasedPath(), now, GuardFor) {
		return nil
	}
	var found string
	_, err := rewrite(params, func(key, text string) string {
		if found == "" {
			found = anyLabel().FindString(written(key, text))
		}
		return text
	})
	if err != nil || found == "" {
		return err
	}
	return fmt.Errorf("%s only stands in for a vault value that you were not shown, "+
		"and would replace the real text in the file; "+
		"edit around that text and leave it as it is, or have a command under agentcli vault run write the value",
		found)
}

// written leaves out of a parameter what the call removes, so that a file that has a label can be mended.
func written(key, text string) string {
	if key == "description" || strings.HasPrefix(strings.ToLower(key), "old") {
		return ""
	}
	if !strings.Contains(text, "*** Begin Patch") {
		return text
	}
	added := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool {
		return !strings.HasPrefix(line, "+")
	})
	return strings.Join(added, "\n")
}
