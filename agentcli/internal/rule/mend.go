package rule

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
)

// mends reports whether a call is one that correcting the faults takes. Those
// are judged as usual, and every other call is denied.
func (j *judge) mends(faults []Fault) bool {
	words := plainWords(j.call.Command)
	if len(words) > 0 && j.call.Rest() == "" && len(j.call.Findings) == 0 {
		if words[0] == "cd" && len(words) <= 2 || j.diagnoses(words) {
			return true
		}
	}
	faulty := func(f effect.Finding) bool {
		return len(f.Targets) > 0 && !slices.ContainsFunc(f.Targets, func(t effect.Target) bool {
			return !t.Known || !slices.ContainsFunc(faults, func(fault Fault) bool {
				return fault.File != "" && j.resolve(fault.File) == j.resolve(t.Value)
			})
		})
	}
	steps := slices.Concat(j.call.Findings, j.call.Accesses)
	if len(steps) == 0 || slices.ContainsFunc(steps, func(f effect.Finding) bool { return !faulty(f) }) {
		return false
	}
	if j.call.Has(effect.Tamper) {
		return true // The owner sees the whole of an edit.
	}
	printers := []string{"cat", "head", "tail", "nl", "wc", "grep"}
	if j.call.Command != "" && (len(words) == 0 || !slices.Contains(printers, words[0])) {
		return false
	}
	doesMore := func(f effect.Finding) bool { return f.Effect != effect.Read }
	return !j.call.Reaches && !slices.ContainsFunc(steps, doesMore)
}

func (j *judge) diagnoses(words []string) bool {
	isSelf := words[0] == "agentcli" || filepath.IsAbs(words[0]) && slices.Contains(j.Self, words[0])
	if len(words) < 2 || !isSelf {
		return false
	}
	switch words[1] {
	case "status", "doctor", "heartbeat":
		return true
	case "rules":
		return len(words) > 2 && words[2] == "check"
	}
	return false
}

// plainWords splits a command that has nothing in it for a shell to run or
// expand, and returns nil for any other.
func plainWords(command string) []string {
	command = strings.TrimSuffix(strings.TrimSpace(command), " 2>&1")
	if strings.ContainsAny(command, "\n\r;&|<>()$`\\*?[]{}!#=") {
		return nil
	}
	var words []string
	var word strings.Builder
	quote := rune(0)
	for _, r := range command + " " {
		switch {
		case r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote = r
		case quote != 0 || r != ' ' && r != '\t':
			word.WriteRune(r)
		case word.Len() > 0:
			words = append(words, word.String())
			word.Reset()
		}
	}
	return words
}
