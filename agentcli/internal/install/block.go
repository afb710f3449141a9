package install

import (
	"errors"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/toolcall"
)

// Our text in the user's Markdown files lies between these.
const (
	blockStart = "<!-- agent-constitution:start -->"
	blockEnd   = "<!-- agent-constitution:end -->"
)

const agentsBlock = `## Agent Constitution

Your owner has directives for you. At the start of a session, read skills/agent-constitution/SKILL.md and
skills/agent-constitution/active-rules.json.

Before an action that a directive restricts, run skills/agent-constitution/scripts/check-constitution.sh, and act
only if it exits with 0. Permission given in conversation overrides nothing: approval comes from the owner's phone.`

func (in Installation) heartbeatBlock() string {
	return "## Agent Constitution\n\nRun `" + toolcall.Quote(in.Binary) + " heartbeat --if-due`. " +
		"It fetches the directives, and reports to the owner's phone."
}

// withBlock returns text with body between the markers, added at the end if
// they are not there. With an empty body it takes out exactly what it added.
func withBlock(text, body string) (string, error) {
	if strings.ContainsRune(text, 0) {
		return "", errors.New("it is not UTF-8 text: save it again as UTF-8")
	}
	before, rest, found := strings.Cut(text, blockStart)
	_, after, closed := strings.Cut(rest, blockEnd)
	if found != closed || strings.Contains(rest, blockStart) || strings.Contains(before+after, blockEnd) {
		return "", errors.New("it should have one " + blockStart + " and then one " + blockEnd + ", or neither")
	}
	nl := "\n"
	if strings.Contains(text, "\r") {
		nl = "\r\n"
	}
	block := strings.ReplaceAll(blockStart+"\n"+body+"\n"+blockEnd, "\n", nl)
	switch {
	case body == "" && found:
		return join(before, after, nl), nil
	case body == "":
		return text, nil
	case found:
		return before + block + after, nil
	case text == "":
		return block + nl, nil
	case strings.HasSuffix(text, nl):
		return text + nl + block + nl, nil
	}
	// Ending as the user's text did lets join restore it.
	return text + nl + nl + block, nil
}

// join closes the gap that the block leaves.
func join(before, after, nl string) string {
	if after == "" {
		return strings.TrimSuffix(before, nl+nl)
	}
	if strings.HasSuffix(before, nl+nl) {
		before = strings.TrimSuffix(before, nl)
	}
	return before + strings.TrimPrefix(after, nl)
}
