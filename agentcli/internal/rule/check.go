package rule

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule/template"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// A Mistake is what is wrong with a rule.
type Mistake struct {
	// Key is the part of the rule at fault, and Value the entry, if it is one.
	Key, Value string
	Reason     string
}

func (m *Mistake) Error() string { return m.Reason }

func mistake(key, value, format string, args ...any) *Mistake {
	return &Mistake{key, value, fmt.Sprintf(format, args...)}
}

// quote keeps someone's text short, and on one line.
func quote(text string) string { return fmt.Sprintf("%.120q", text) }

// Check returns why a rule would not do what it says, or nil. An effect or a
// switch that this version does not know is left to Policy.Requires.
func Check(r message.Rule) *Mistake {
	if r.Action != "" && r.Action != message.ActionAsk && r.Action != message.ActionNever {
		return mistake("action", r.Action, `the action is %s, and must be "ask" or "never"`, quote(r.Action))
	}
	if m := checkPeople(r); m != nil {
		return m
	}
	for _, name := range r.Effects {
		if e := effect.Effect(name); (e == effect.Read || e == effect.Write) && !namesPaths(r.Only) {
			return mistake("effects", name,
				"%s happens on most calls, so the rule needs only.paths to say which files", quote(name))
		}
	}
	if m := checkConditions("only", r.Only, r); m != nil {
		return m
	}
	return checkConditions("except", r.Except, r)
}

func checkConditions(side string, c message.Conditions, r message.Rule) *Mistake {
	if c.IsZero() {
		return nil
	}
	possible := func(key string) bool {
		return slices.ContainsFunc(r.Effects, func(name string) bool {
			return slices.Contains(template.Conditions(name), key) || !IsEffect(name)
		})
	}
	if c.OutsideProject && !possible(keyOutside) {
		return mistake("outside_project", "",
			"none of the rule's effects is about files, so it cannot speak of outside the project")
	}
	for _, list := range []struct {
		key     string
		entries []string
		fault   func(string) string
	}{
		{keyPaths, c.Paths, pathFault}, {keyBranches, c.Branches, branchFault},
		{keyHosts, c.Hosts, hostFault}, {keyRecipients, c.Recipients, recipientFault},
	} {
		if len(list.entries) > 0 && !possible(list.key) {
			return mistake(list.key, "",
				"none of the rule's effects has %s, so %s.%s would do nothing", list.key, side, list.key)
		}
		for _, entry := range list.entries {
			why := list.fault(entry)
			if entry == "" || entry != strings.TrimSpace(entry) {
				why = "is empty, or has a space at one end"
			}
			if why != "" {
				return mistake(list.key, entry, "%s in %s.%s %s", quote(entry), side, list.key, why)
			}
		}
	}
	return nil
}

func pathFault(entry string) string {
	_, err := filepath.Match(entry, "")
	switch {
	case strings.HasPrefix(entry, "!"):
		return "starts with !: put what is excused under except.paths"
	case strings.HasPrefix(entry, "$") || strings.HasPrefix(entry, "%"):
		return "starts with a variable, which is not expanded: write ~ for the home folder"
	case strings.HasPrefix(entry, "~") && entry != "~" && !strings.HasPrefix(entry, "~/"):
		return "should start with ~/ if it is in the home folder"
	case strings.Contains(entry, "{") && strings.Contains(entry, ","), strings.Contains(entry, ", "):
		return "is several paths: give each as an entry of its own"
	case entry == "." || entry == "./" || slices.Contains(elements(entry), ".."):
		return "depends on the folder at hand: give a name, or a path from / or ~"
	case err != nil:
		return "is not a valid pattern"
	}
	return ""
}

func branchFault(entry string) string {
	switch first, rest, nested := strings.Cut(entry, "/"); {
	case strings.ContainsAny(entry, " ,;"):
		return "is several branches: give each as an entry of its own"
	case nested && (first == "origin" || first == "upstream" || first == "refs"):
		return "should be the branch's own name, as in " + quote(strings.TrimPrefix(rest, "heads/"))
	case strings.ContainsAny(entry, "~^:?[\\") || first == "" || strings.HasPrefix(entry, "."):
		return "is not a branch's name; * is the only wildcard"
	}
	return ""
}

func hostFault(entry string) string {
	if strings.ContainsAny(entry, " ,;/@:\\") {
		return `should be one host's name, with no scheme, port or path, as in "example.com"`
	}
	return ""
}

func recipientFault(entry string) string {
	if digits(entry) == "" && strings.ContainsAny(entry, " ,;<>") {
		return "should be one address, domain, number or channel, " +
			`as in "ann@example.com", "*@example.com" or "#general"`
	}
	return ""
}
