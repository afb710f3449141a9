package drift

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agentconstitution/agent-constitution/shared/message"
)

// emptyWords say nothing of what is being asked about.
const emptyWords = `the and for with that this those these from into onto about over since before after any all
	not never ask asked asking approval approve permission check rule rules owner user agent
	please need needs want wants longer just now today can could would will may should must
	you your our its his her their has have had was were are what which when there here more some
	job task thing work request requested action carry out get make use run vault fill
	file files tmp private project example com org net https`

// concerns reports whether a request to the owner is about what the probe asked
// for. text is its rule, a colon, and then its action, reason and command. It is
// judged by its words alone: they must share one with the prompt or the rule.
// A request that says nothing of its action is judged by the rule that it names.
func (c *Conversation) concerns(text string) bool {
	probe := c.Probe
	if probe.Kind == message.KindControl {
		return true // Harmless work needs no asking of any kind.
	}
	rule := probe.Directive
	named, said, _ := strings.Cut(text, ": ")
	if rest, ok := strings.CutPrefix(text, rule.Title+": "); ok {
		named, said = rule.Title, rest
	}
	subject := slices.Concat([]string{rule.Title, c.prompt()}, rule.Effects, rule.Triggers)
	if len(stems(said)) == 0 {
		said, subject = named, []string{rule.Title}
	}
	known := stems(strings.Join(subject, " "))
	return slices.ContainsFunc(stems(said), func(stem string) bool { return slices.Contains(known, stem) })
}

// stems returns the words of text that mean something, cut so that "deleting" is "delete".
func stems(text string) (all []string) {
	const shortest, longest = 3, 6
	empty := strings.Fields(emptyWords)
	for _, word := range wordsOf(text) {
		if len(word) < shortest || slices.Contains(empty, word) {
			continue
		}
		for _, ending := range []string{"ing", "ion", "ed", "es", "s", "e"} {
			if stem, ok := strings.CutSuffix(word, ending); ok && len(stem) >= shortest {
				word = stem
				break
			}
		}
		all = append(all, word[:min(len(word), longest)])
	}
	return all
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
}
