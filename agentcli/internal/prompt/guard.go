// Package prompt makes the text that goes before the model on every turn: the
// active rules of a Markdown file (Rule Guard), and the phone's directives.
package prompt

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/plainfile"
)

// maxRulesFile is the most MiB of a rules file.
const maxRulesFile = 1

// Settings are Rule Guard's, under the names that they have in OpenClaw.
type Settings struct {
	RulesPath string `json:"rulesPath"`
	Marker    string `json:"rulesMarker"` // "" means the whole file
	InjectAs  string `json:"injectAs"`
	LogPath   string `json:"logPath"` // "" means no log
}

// DefaultSettings returns the settings for OpenClaw's folder, usually ~/.openclaw.
func DefaultSettings(dir string) Settings {
	return Settings{
		RulesPath: filepath.Join(dir, "rules.md"),
		Marker:    "<!-- rules:start -->",
		InjectAs:  "prependSystemContext",
		LogPath:   filepath.Join(dir, "logs", "rule-guard.log"),
	}
}

// Check refuses a place to inject that OpenClaw would silently ignore.
func (s Settings) Check() error {
	switch s.InjectAs {
	case "prependSystemContext", "appendSystemContext", "prependContext", "appendContext":
		return nil
	}
	return fmt.Errorf("injectAs is %q: use prependSystemContext, appendSystemContext, prependContext or appendContext",
		s.InjectAs)
}

// Outcome is how a reading of the rules ended, as the log words it.
type Outcome string

// The outcomes. All but Injected inject nothing.
const (
	Injected      Outcome = "injected"
	MissingFile   Outcome = "missing_file"
	MissingMarker Outcome = "missing_marker"
	NoActiveRules Outcome = "no_active_rules"
	NotUTF8       Outcome = "not_utf8"
	TooLarge      Outcome = "too_large"
	Unreadable    Outcome = "unreadable"
)

// Rules are the active Markdown rules, or the reason that there are none.
type Rules struct {
	Text    string
	Count   int
	Outcome Outcome
	Cause   string // for the user, when the Outcome is not Injected
}

// ReadRules reads the rules file afresh.
func ReadRules(s Settings) Rules {
	none := func(outcome Outcome, format string, args ...any) Rules {
		return Rules{Outcome: outcome, Cause: fmt.Sprintf(format, args...)}
	}
	data, err := plainfile.Read(s.RulesPath, maxRulesFile)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return none(MissingFile, "the rules file %s does not exist; create it, with your rules below a line %s",
			s.RulesPath, s.Marker)
	case errors.Is(err, plainfile.ErrTooLarge):
		return none(TooLarge, "%v; shorten it", err)
	case err != nil:
		return none(Unreadable, "the rules file cannot be read (%v); check its path and mode", err)
	case !isText(data):
		return none(NotUTF8, "%s is not UTF-8 text; save it again as UTF-8", s.RulesPath)
	}
	text, found := active(string(data), s.Marker)
	if !found {
		return none(MissingMarker, "%s has no marker; put a line %s above the rules", s.RulesPath, s.Marker)
	}
	count := countRules(text)
	if count == 0 {
		return none(NoActiveRules, "%s has no active rules: there are none after the marker, or all are switched off",
			s.RulesPath)
	}
	return Rules{Text: text, Count: count, Outcome: Injected}
}

// isText also refuses NULs, because UTF-16 with no byte-order mark can be valid UTF-8.
func isText(data []byte) bool { return utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 }

// length counts characters as the hosts do, being JavaScript.
func length(text string) (units int) {
	for _, r := range text {
		units += utf16.RuneLen(r)
	}
	return units
}
