package host

import (
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/toolcall"
)

// An Editor is a Host that can tell what its file tools would write, so that an
// edit of an instruction file which spares our section need not be asked about.
type Editor interface {
	// Edits returns all that a ToolCall does, or nil if that is anything else.
	Edits(tool string, params toolcall.Params) []Edit
}

// Edit is one change to a file: every Old in it becomes New, or with Whole its text becomes New.
type Edit struct {
	Path     string
	Old, New string
	Whole    bool
}

// PatchEdits returns the Edits of a patch in the format that starts with "*** Begin Patch".
// It returns nil if the patch also moves or deletes a file.
func PatchEdits(patch string) (edits []Edit) {
	path := ""
	for line := range strings.Lines(patch) {
		header, name, _ := strings.Cut(strings.TrimSpace(line), ": ")
		switch {
		case header == "*** Update File", header == "*** Add File":
			path = name
			edits = append(edits, Edit{Path: path, Whole: header == "*** Add File"})
		case header == "*** Begin Patch", header == "*** End Patch", header == "*** End of File":
		case strings.HasPrefix(header, "***"), path == "":
			return nil
		case strings.HasPrefix(line, "@@"):
			edits = append(edits, Edit{Path: path})
		default:
			edits[len(edits)-1].addLine(line)
		}
	}
	return slices.DeleteFunc(edits, func(e Edit) bool { return e == Edit{Path: e.Path} })
}

func (e *Edit) addLine(line string) {
	switch line[0] {
	case '+':
		e.New += line[1:]
	case '-':
		e.Old += line[1:]
	default:
		line = strings.TrimPrefix(line, " ")
		e.Old, e.New = e.Old+line, e.New+line
	}
}
