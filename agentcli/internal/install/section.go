package install

import (
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/plan"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/machine"
)

// Section returns our section of an instruction file, with its markers, or "" if
// it has none. It is not ok if the text is not one that setup could edit.
func Section(text string) (section string, ok bool) {
	if _, err := withBlock(text, ""); err != nil {
		return "", false
	}
	start, end := strings.Index(text, blockStart), strings.Index(text, blockEnd)
	if start < 0 {
		return "", true
	}
	return text[start : end+len(blockEnd)], true
}

// SpareSections is for an owner who guards only our sections. It returns the
// protected files less the instruction files whose section this call is sure to leave as it is.
func SpareSections(protected []File, h host.Host, event host.Event) []File {
	editor, ok := h.(host.Editor)
	if !ok {
		return protected
	}
	edits := editor.Edits(event.Tool, host.Call(h, event).Params)
	// A second file could be the first by another name.
	if len(edits) == 0 || slices.ContainsFunc(edits, func(e host.Edit) bool { return e.Path != edits[0].Path }) {
		return protected
	}
	path := machine.Resolve(host.From(event.Dir, edits[0].Path))
	edited := func(f File) bool { return f.Instructions && machine.Resolve(f.Path) == path }
	if !slices.ContainsFunc(protected, edited) || !keepsSection(path, edits) {
		return protected
	}
	return slices.DeleteFunc(slices.Clone(protected), edited)
}

func keepsSection(path string, edits []host.Edit) bool {
	data, err := plan.ReadFile(path)
	text := string(data)
	section, ok := Section(text)
	if err != nil || !ok {
		return false
	}
	squeezed := func(s string) string { return strings.Join(strings.Fields(s), "") }
	for _, e := range edits {
		switch {
		case e.Whole:
			text = e.New
		// Hosts match loosely when they must, and not alike.
		case !strings.Contains(text, e.Old) || strings.Contains(squeezed(section), squeezed(e.Old)):
			return false
		case strings.Count(text, e.Old)*len(e.New) > plan.MaxFileMiB<<20:
			return false
		default:
			text = strings.ReplaceAll(text, e.Old, e.New)
		}
		if after, ok := Section(text); !ok || after != section {
			return false
		}
	}
	return true
}
