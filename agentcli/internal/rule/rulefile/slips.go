package rulefile

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule"
)

const severalEntries = "is several: give each as an entry of its own"

// slip finds an entry that is well formed, and would silently match nothing that its writer meant.
func (e entry) slip() *rule.Mistake {
	for _, list := range []struct {
		key          string
		only, except []string
		fault        func(string) string
	}{
		{"paths", e.Only.Paths, e.Except.Paths, pathSlip},
		{"branches", e.Only.Branches, e.Except.Branches, nameSlip},
		{"hosts", e.Only.Hosts, e.Except.Hosts, nameSlip},
		{"recipients", e.Only.Recipients, e.Except.Recipients, nameSlip},
		{"triggers", e.Triggers, nil, triggerSlip},
	} {
		for _, value := range slices.Concat(list.only, list.except) {
			why := list.fault(value)
			if strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsPrint(r) }) {
				why = "has an invisible character or an unusual space: type it again"
			} else if slices.Contains(list.only, value) && slices.Contains(list.except, value) {
				why = "is under both only and except, so nothing would be held for it"
			}
			if why != "" {
				reason := fmt.Sprintf("%.120q in %s %s", value, list.key, why)
				return &rule.Mistake{Key: list.key, Value: value, Reason: reason}
			}
		}
	}
	return nil
}

func pathSlip(path string) string {
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(path, part) })
	}
	switch {
	case has(`\`) && !has(`\[`, `\*`, `\?`), len(path) > 2 && path[1:3] == ":/":
		return "is written as on Windows: use / between folders, and no drive"
	case has("${", "$HOME", "$USER"):
		return "has a variable, which is not expanded: write ~ for the home folder"
	case has("|", ";", ",.", ",*", ",~", ",/", " .", " *.", " ~/", " /"):
		return severalEntries
	}
	return ""
}

func nameSlip(name string) string {
	switch {
	case strings.Contains(name, "|"):
		return severalEntries
	case strings.HasPrefix(name, "mailto:"), strings.HasPrefix(name, "tel:"):
		return "is a link: give the address or the number alone"
	}
	return ""
}

func triggerSlip(phrase string) string {
	if strings.Contains(phrase, ", ") {
		return severalEntries
	}
	return ""
}
