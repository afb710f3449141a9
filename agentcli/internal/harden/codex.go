package harden

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/codex"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/plan"
)

const (
	// mark ends each line of ours, since Codex has only the one file.
	mark = " # agent-constitution"
	// profile names our sandbox.
	profile = "agent-constitution"
)

func setCodex(p *plan.Plan, path string, site *host.Site, sandbox bool) {
	p.Edit(path, 0o644, func(old []byte) ([]byte, error) { return editRequirements(old, site, sandbox) })
}

func editRequirements(old []byte, site *host.Site, sandbox bool) ([]byte, error) {
	r := withoutOurs(string(old))
	if site == nil {
		return r.bytes(), nil
	}
	if err := r.parse(); err != nil {
		return nil, err
	}
	r.require("features", "hooks", true)
	if sandbox {
		r.requireSandbox()
	}
	for _, entry := range codex.AdminEntries(*site, sandbox) {
		r.add("[[hooks."+entry.Event+"]]", inline(entry.Value))
	}
	err := r.parse()
	switch features, _ := r.values["features"].(object); {
	case r.err != nil:
		return nil, r.err
	case err != nil || features["hooks"] != true:
		return nil, errors.New("ours cannot join its features or hooks as they are written; " +
			"give each table a [header] of its own")
	case r.sameAs(old):
		return old, nil
	}
	return r.bytes(), nil
}

// requirements is the text of requirements.toml under edit.
type requirements struct {
	bom     string
	lines   []string
	newline string
	values  object
	err     error
}

func withoutOurs(text string) *requirements {
	r := &requirements{newline: "\n"}
	if rest, found := strings.CutPrefix(text, "\uFEFF"); found {
		r.bom, text = "\uFEFF", rest
	}
	if strings.Contains(text, "\r\n") {
		r.newline = "\r\n"
	}
	lines := slices.Collect(strings.Lines(text))
	for i, line := range lines {
		switch {
		case !isOurs(line):
			r.lines = append(r.lines, line)
		case isHeader(line) && slices.ContainsFunc(table(lines[i+1:]), isAdminsKey):
			r.lines = append(r.lines, strings.Replace(line, mark, "", 1)) // The admin has since put keys under it.
		case !strings.HasSuffix(line, "\n") && len(r.lines) > 0:
			r.lines[len(r.lines)-1] = strings.TrimSuffix(r.lines[len(r.lines)-1], r.newline)
		}
	}
	return r
}

func isOurs(line string) bool { return strings.HasSuffix(strings.TrimSpace(line), mark) }

func isHeader(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "[") }

func isAdminsKey(line string) bool {
	line = strings.TrimSpace(line)
	return line != "" && !strings.HasPrefix(line, "#") && !isOurs(line)
}

// table returns the lines before the next header.
func table(lines []string) []string {
	if end := slices.IndexFunc(lines, isHeader); end >= 0 {
		return lines[:end]
	}
	return lines
}

func (r *requirements) bytes() []byte { return []byte(r.bom + strings.Join(r.lines, "")) }

func parseTOML(text []byte) (values object, err error) {
	err = toml.Unmarshal(bytes.TrimPrefix(text, []byte("\uFEFF")), &values)
	return values, err
}

func (r *requirements) parse() (err error) {
	r.values, err = parseTOML(r.bytes())
	return err
}

// sameAs reports whether text means what r did when it was last parsed, wherever the admin has added lines.
func (r *requirements) sameAs(text []byte) bool {
	values, err := parseTOML(text)
	return err == nil && reflect.DeepEqual(values, r.values)
}

// add puts lines at the end.
func (r *requirements) add(lines ...string) {
	for _, line := range strings.Split(strings.Join(lines, "\n"), "\n") {
		r.insert(len(r.lines), line)
	}
}

// insert keeps a text that ends with no line break that way, so that it can be restored.
func (r *requirements) insert(at int, line string) {
	line += mark
	if at > 0 && !strings.HasSuffix(r.lines[at-1], "\n") {
		r.lines[at-1] += r.newline
	} else {
		line += r.newline
	}
	r.lines = slices.Insert(r.lines, at, line)
}

// require sets a key of a table, or of the top with "". It does not overrule the admin.
func (r *requirements) require(tableName, key string, value any) {
	values := r.values
	if tableName != "" {
		values, _ = r.values[tableName].(object) // It may be missing.
	}
	line := inline(object{key: value})
	header := slices.IndexFunc(r.lines, func(line string) bool {
		alone, _ := parseTOML([]byte(line)) // Any other line names no table.
		return isHeader(line) && reflect.DeepEqual(alone, object{tableName: object{}})
	})
	switch old, found := values[key]; {
	case found && !reflect.DeepEqual(old, value):
		r.err = errors.Join(r.err, fmt.Errorf("it sets %s, where this needs %s", inline(object{key: old}), line))
	case found:
	case tableName == "":
		r.insert(0, line)
	case header >= 0:
		r.insert(header+1, line)
	default:
		r.add("["+tableName+"]", line)
	}
}

// requireSandbox allows one profile: Codex's own for a workspace, less our folders.
func (r *requirements) requireSandbox() {
	for _, key := range []string{"default_permissions", "allowed_permission_profiles"} {
		if _, found := r.values[key]; found {
			r.err = errors.Join(r.err,
				fmt.Errorf("it already chooses the sandbox, with %s; take that out, or add --no-sandbox", key))
			return
		}
	}
	if modes, found := r.values["allowed_sandbox_modes"].([]any); found &&
		!slices.Contains(modes, any("workspace-write")) {
		r.err = errors.Join(r.err,
			errors.New("its allowed_sandbox_modes lack workspace-write, which ours is; add --no-sandbox"))
	}
	if _, found := r.values["allowed_approvals_reviewers"]; !found {
		r.require("", "allowed_approvals_reviewers", []any{"user"}) // Otherwise a model could answer Codex's prompt.
	}
	r.require("", "default_permissions", profile)
	r.add("[allowed_permission_profiles]", inline(object{profile: true}))
	r.add("[permissions."+profile+"]", inline(object{"extends": ":workspace"}),
		inline(object{"filesystem": object{stateFolder: "read", secretsFolder: "deny"}}))
}

// inline returns an object with a line for each key.
func inline(value any) string {
	var text strings.Builder
	_ = toml.NewEncoder(&text).SetTablesInline(true).Encode(value) // These values all have a form in TOML.
	return strings.TrimSpace(text.String())
}
