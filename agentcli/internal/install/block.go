package install

import (
	"errors"
	"strings"
)

// Our text in the user's Markdown files lies between these.
const (
	blockStart = "<!-- agent-constitution:start -->"
	blockEnd   = "<!-- agent-constitution:end -->"
)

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
