package gate

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/ask"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/prompt"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/stake"
)

const pausedNote = "This agent is paused. Stop, and do nothing more until it is resumed in the app."

// maxNamed bounds the rules and faults that one message names.
const maxNamed = 3

var errChanged = errors.New("the call's scripts, links or commits changed while it waited, so the request no longer " +
	"describes it; make the call again to ask afresh")

// denial tells the model why a verdict denies.
func denial(v rule.Verdict) string {
	var text strings.Builder
	switch v.Cause {
	case rule.Paused:
		return ask.Outcome{Status: ask.Denied, Note: pausedNote}.Advice()
	case rule.Forbidden:
		text.WriteString("DENIED: this is forbidden, and nobody can approve it.")
		if len(v.Holds) > 0 && v.Holds[0].Finding.Summary != "" {
			fmt.Fprintf(&text, " The call %.300s.", summary(v.Holds[0]))
		}
		text.WriteString(namedRules(v))
	default:
		text.WriteString("NOT APPROVED: the owner's rules cannot be used, so every call is denied.")
		for _, fault := range v.Faults[:min(maxNamed, len(v.Faults))] {
			text.WriteString("\n" + fault.Error() + ".")
		}
		text.WriteString("\nTell the user. These still run, each as a command by itself: agentcli status, " +
			"agentcli doctor, agentcli heartbeat, agentcli rules check and cd. " +
			"You may also read a faulty rules file, and ask to edit it.")
	}
	return text.String()
}

// namedRules ends a denial that the rules give.
func namedRules(v rule.Verdict) string {
	var text strings.Builder
	for _, r := range v.Rules()[:min(maxNamed, len(v.Rules()))] {
		text.WriteString("\nThe rule: " + prompt.Quote(r))
	}
	return text.String() + "\nDo not do it, and do not try another way to the same result. Tell the user."
}

// promptText is what the user reads in the host's own prompt.
func (c *Case) promptText(v rule.Verdict) string {
	var titles []string
	for _, r := range v.Rules()[:min(maxNamed, len(v.Rules()))] {
		titles = append(titles, prompt.Title(r))
	}
	text := fmt.Sprintf("Agent Constitution: %s. This %.300s.", strings.Join(titles, "; "), headline(v))
	for _, stake := range stake.Look(context.Background(), c.Call, v.Holds, c.Facts.Disk) {
		text += " " + stake + "."
	}
	return text
}
