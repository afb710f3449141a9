package openclaw

import (
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/toolcall"
)

// Edits implements host.Editor. It knows the documented parameters, and gives up on any other.
func (Host) Edits(tool string, p toolcall.Params) (edits []host.Edit) {
	switch {
	case tool == "apply_patch" && len(p) == 1:
		return host.PatchEdits(p.Text("input"))
	case tool == "write" && len(p) == 2:
		return []host.Edit{{Path: p.Text("path"), New: p.Text("content"), Whole: true}}
	case tool == "edit" && len(p) == 2:
		replacements, _ := p["edits"].([]any) // Anything else has none.
		for _, replacement := range replacements {
			fields, _ := replacement.(map[string]any)
			r := toolcall.Params(fields)
			edits = append(edits, host.Edit{Path: p.Text("path"), Old: r.Text("oldText"), New: r.Text("newText")})
		}
	}
	return edits
}
