package program

import (
	"slices"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/shell"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

func TestTablesAreWellFormed(t *testing.T) {
	for _, r := range slices.Concat(append(tables(), guesses)...) {
		if r.effect != harmless && !slices.Contains(effect.All(), r.effect) || r.programs != strings.ToLower(r.programs) {
			t.Errorf("%+v has an unknown effect, or a program that is not in lower case", r)
		}
		for program := range strings.FieldsSeq(r.programs) {
			if shell.ProgramName(word.Of(program)) != program {
				t.Errorf("%q is looked up as %q", program, shell.ProgramName(word.Of(program)))
			}
		}
	}
}
