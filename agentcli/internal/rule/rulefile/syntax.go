package rulefile

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

const (
	knownKeys = "a [[rule]] takes template, title, description, action, people, enabled, effects, triggers and free, " +
		"and under only and except: paths, branches, hosts, recipients and outside_project. " +
		"version and allow_opaque go above the first rule"
	valueForms = `a list is written ["a", "b"], text "a", a number 2, and a switch true or false`
)

// syntaxError says in the writer's terms why a text could not be decoded.
func syntaxError(path string, text []byte, err error) *Error {
	if missing, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		first := missing.Errors[0]
		line, _ := first.Position()
		key := strings.Join(first.Key(), ".")
		return &Error{path, line, fmt.Sprintf("the key %.80q is not known; %s", key, knownKeys)}
	}
	line, reason := 1, strings.TrimPrefix(err.Error(), "toml: ")
	if located, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ = located.Position()
	}
	switch written := lineAt(text, line); {
	case strings.Contains(written, "\r"):
		reason = "its lines end with a bare carriage return: save it with LF or CRLF line endings"
	case strings.ContainsAny(written, "“”‘’"):
		reason = `it has curly quotes: type straight ones (")`
	case strings.Contains(written, "\u00a0"):
		reason = "it has a non-breaking space: type a plain one"
	case strings.HasPrefix(written, "```"):
		reason = "it has a Markdown fence: remove the lines with backticks"
	case strings.HasPrefix(written, "<<<<<<<"):
		reason = "it has a merge conflict: resolve it"
	case strings.HasPrefix(written, "[rule]"):
		reason = "each rule starts with [[rule]], in double brackets"
	case strings.Contains(reason, "cannot decode") || strings.Contains(reason, "cannot store"):
		reason = "the value is of the wrong type: " + valueForms
	case strings.Contains(reason, "at start of value") || strings.Contains(reason, "expected keyword"):
		reason = "the value cannot be read: " + valueForms
	}
	return &Error{path, line, shorten(reason, 200)}
}
