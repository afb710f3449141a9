// Package rulefile reads rules from TOML files: the owner's own, and those that
// projects keep in git. docs/rules-files.md describes the format.
package rulefile

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule/template"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

const formatVersion = 1

// A project's words reach the model and the owner, so they are kept short.
const (
	maxProjectTitle       = 120
	maxProjectDescription = 500
)

// An Error is a mistake in a rules file.
type Error struct {
	Path   string
	Line   int
	Reason string
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.Path, e.Line, e.Reason) }

type document struct {
	Version     int     `toml:"version"`
	AllowOpaque bool    `toml:"allow_opaque"`
	Rules       []entry `toml:"rule"`
}

type entry struct {
	Template    string     `toml:"template"`
	Title       string     `toml:"title"`
	Description string     `toml:"description"`
	Action      string     `toml:"action"`
	People      int        `toml:"people"`
	Enabled     *bool      `toml:"enabled"`
	Effects     []string   `toml:"effects"`
	Triggers    []string   `toml:"triggers"`
	Free        *[]string  `toml:"free"`
	Only        conditions `toml:"only"`
	Except      conditions `toml:"except"`
}

type conditions struct {
	Paths          []string `toml:"paths"`
	Branches       []string `toml:"branches"`
	Hosts          []string `toml:"hosts"`
	Recipients     []string `toml:"recipients"`
	OutsideProject bool     `toml:"outside_project"`
}

// Parse returns the enabled rules in a file's text. Its error is an *Error.
func Parse(path string, text []byte, source rule.Source) ([]rule.Rule, error) {
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return nil, &Error{path, firstBadLine(text), "it is not UTF-8 text: save it again as UTF-8"}
	}
	var doc document
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&doc)
	if err != nil && doc.Version <= formatVersion {
		return nil, syntaxError(path, text, err)
	}
	if doc.Version > formatVersion {
		line := lineOf(text, -1, "version", "")
		return nil, &Error{path, line, "it is of a newer format, which needs a newer agentcli"}
	}
	source.AllowOpaque = doc.AllowOpaque
	rules := make([]rule.Rule, 0, len(doc.Rules))
	for i, e := range doc.Rules {
		r, m := e.rule()
		if m != nil {
			return nil, &Error{path, lineOf(text, i, m.Key, m.Value), m.Reason}
		}
		r.ID = "file:" + strconv.Itoa(i+1) + ":" + source.File
		if source.Project {
			r.Title, r.Description = shorten(r.Title, maxProjectTitle), shorten(r.Description, maxProjectDescription)
			r.Only.Paths = alsoBelow(filepath.Dir(source.File), r.Only.Paths)
		}
		if r.Enabled {
			rules = append(rules, rule.Rule{Rule: r, Source: source})
		}
	}
	return rules, nil
}

// alsoBelow adds what a path that starts with / would mean in a .gitignore in dir.
func alsoBelow(dir string, paths []string) []string {
	for _, path := range paths {
		if filepath.IsAbs(path) {
			paths = append(paths, filepath.Join(dir, path))
		}
	}
	return paths
}

// rule starts from the template, if there is one. An entry's own lists add to the
// template's, apart from "free", which replaces it.
func (e entry) rule() (r message.Rule, _ *rule.Mistake) {
	if e.Template != "" {
		var ok bool
		if r, ok = template.Lookup(e.Template); !ok {
			return r, unknown("template", e.Template, template.IDs())
		}
	}
	r.Title, r.Description = cmp.Or(strings.TrimSpace(e.Title), r.Title), cmp.Or(e.Description, r.Description)
	r.Action, r.Enabled = cmp.Or(e.Action, r.Action), e.Enabled == nil || *e.Enabled
	r.People = cmp.Or(e.People, r.People)
	r.Effects, r.Triggers = append(r.Effects, e.Effects...), append(r.Triggers, e.Triggers...)
	r.Only, r.Except = rule.Join(r.Only, message.Conditions(e.Only)), rule.Join(r.Except, message.Conditions(e.Except))
	r.Scope = message.Scope{Free: r.Scope.Free}
	if e.Free != nil {
		r.Scope.Free = *e.Free
	}
	return r, cmp.Or(e.check(r), rule.Check(r), e.slip())
}

// check finds what a policy may hold for a later version's sake, and a file may not.
func (e entry) check(r message.Rule) *rule.Mistake {
	for _, name := range e.Effects {
		if !rule.IsEffect(name) {
			return unknown("effect", name, rule.Effects())
		}
	}
	for _, name := range r.Scope.Free {
		if !slices.Contains(rule.Switches(), name) {
			return unknown("switch", name, rule.Switches())
		}
	}
	for _, phrase := range e.Triggers {
		if len(effect.Words(phrase)) == 0 {
			return &rule.Mistake{Key: "triggers", Value: phrase, Reason: "a trigger needs a letter or a digit"}
		}
	}
	switch {
	case r.Title == "":
		return &rule.Mistake{Reason: "the rule needs a title, or a template"}
	case e.Action != "" && len(r.Effects)+len(r.Triggers) == 0:
		return &rule.Mistake{Key: "action", Reason: "the rule has an action, but no effects or triggers to apply it to"}
	case e.People > 1 && len(r.Effects)+len(r.Triggers) == 0:
		const reason = "the rule asks for two people, but has no effects or triggers to ask about"
		return &rule.Mistake{Key: "people", Reason: reason}
	}
	return nil
}

func unknown[T ~string](what, name string, known []T) *rule.Mistake {
	list := strings.Trim(strings.ReplaceAll(fmt.Sprint(known), " ", ", "), "[]")
	return &rule.Mistake{Value: name, Reason: fmt.Sprintf("no %s is named %.80q; use one of %s", what, name, list)}
}

func shorten(text string, limit int) string {
	if text = strings.Join(strings.Fields(text), " "); utf8.RuneCountInString(text) > limit {
		return fmt.Sprintf("%.*s…", limit, text)
	}
	return text
}
