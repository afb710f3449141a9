package integrity

import (
	"slices"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/install"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/plan"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// Sections holds a hash of our section in each instruction file, by the file's name.
type Sections map[string]string

// ScanSections leaves out a file that cannot be read, or whose markers are out of order.
func ScanSections(protected []install.File) Sections {
	sections := Sections{}
	for _, f := range protected {
		if !f.Instructions {
			continue
		}
		text, err := plan.ReadFile(f.Path)
		if section, ok := install.Section(string(text)); ok && err == nil {
			sections[printable(f.Name)] = hexHash([]byte(section))
		}
	}
	return sections
}

// OverlookOutside is for an owner who guards only our sections. A file whose
// section is as it was keeps the hash that it last had, so that neither an edit
// elsewhere nor making that choice raises an alert.
func OverlookOutside(found, last []message.ManifestFile, before, now Sections) []message.ManifestFile {
	same := func(f message.ManifestFile) bool { return now[f.Name] != "" && now[f.Name] == before[f.Name] }
	found = slices.DeleteFunc(found, same)
	for _, f := range last {
		if same(f) && f.Hash != "" {
			found = append(found, message.ManifestFile{Name: f.Name, Hash: f.Hash})
		}
	}
	return found
}
