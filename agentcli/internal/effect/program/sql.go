package program

import (
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/shell"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// sql reports the statements that remove or change data, or grant access to it.
func (c *call) sql(text word.Word, db database) {
	if !c.Spend(text.Len() / 256) {
		return
	}
	// Dialects differ on a backslash in a string, so both readings are tried.
	for _, backslashes := range []bool{false, true} {
		for statement := range strings.SplitSeq(sqlCode(text.String(), backslashes), ";") {
			if words := word.Of(statement).Fields(); len(words) > 1 {
				c.sqlStatement(words, db)
			}
		}
		if !text.Contains(`\`) {
			return
		}
	}
}

// A statement is the words of one SQL statement.
type statement word.List

// is reports whether the word at i is one of the keywords.
func (s statement) is(i int, keywords string) bool {
	return word.Among(word.List(s).At(i).Lower(), keywords)
}

func (s statement) has(keywords string) bool {
	for i := range s {
		if s.is(i, keywords) {
			return true
		}
	}
	return false
}

// removes reports whether the word at i removes data.
func (s statement) removes(i int) bool {
	switch {
	case i == len(s)-1:
	case s.is(i, "drop"):
		return !s.is(i+1, "not default constraint identity expression foreign primary check") && !s.is(i-1, "commit")
	case s.is(i, "truncate"):
		return !s.is(i+1, "(") && !s.is(i-1, "before after or")
	case s.is(i, "delete"):
		return !s.is(i-1, "on before after or for") && (i == 0 || s.is(i+1, "from") || s.is(0, "match merge alter"))
	}
	return false
}

// changes reports whether the statement changes rows or schema.
func (s statement) changes() bool {
	const verbs = "insert update delete merge replace upsert truncate alter drop create call do " +
		"rename load import restore"
	switch {
	case s.is(0, "create") && s.is(1, "temp temporary"):
		return false
	case s.is(0, `copy \copy`):
		return s.has("from") && !s.has("select to")
	case s.is(0, "with explain match"):
		return s.has("insert delete merge create") || s.has("set") && (s.has("update") || s.is(0, "match"))
	}
	return s.is(0, verbs)
}

func (s statement) grants() bool {
	return s.is(0, "grant revoke") || s.is(0, "create alter drop") && s.is(1, "user role login policy")
}

func (c *call) sqlStatement(words word.List, db database) {
	c.AddWords(words.First(shell.MaxUnrolled).Strings()...)
	s := statement(words)
	if s.is(0, "explain") && !statement(words.First(3)).has("analyze analyse analyze,") || s.is(0, "show pragma") {
		return
	}
	if s.grants() {
		summary := "changes who may use a database with " + words.First(2).Brief()
		c.Found(grants, summary, shell.Targets(effect.Host, db.host)...)
	}
	if s.changes() {
		c.changes(db, words.First(3).Brief())
	}
	if s.is(0, "grant revoke") || s.is(0, "create") && s.has("trigger function procedure rule policy") {
		return
	}
	for i := range s {
		if s.removes(i) {
			what := words[i:].First(5).Brief()
			c.Found(deletes, "deletes data with "+what, named(word.Of(what))...)
			return
		}
	}
}

// sqlCode returns SQL without its comments and the contents of its strings.
func sqlCode(text string, backslashes bool) string {
	var b strings.Builder
	for i := 0; i < len(text); i++ {
		switch rest := text[i:]; {
		case strings.HasPrefix(rest, "--"):
			i += skipTo(rest, "\n")
			b.WriteByte(' ')
		case strings.HasPrefix(rest, "/*") && !strings.HasPrefix(rest, "/*!"):
			i += skipTo(rest, "*/") + 1
			b.WriteByte(' ')
		case rest[0] == '\'':
			for i++; i < len(text) && text[i] != '\''; i++ {
				if backslashes && text[i] == '\\' {
					i++
				}
			}
			b.WriteString(" '…' ")
		case rest[0] == '(' || rest[0] == ')':
			b.WriteString(" " + rest[:1] + " ")
		default:
			b.WriteByte(rest[0])
		}
	}
	return b.String()
}

// skipTo returns the index of end in s, or the length of s.
func skipTo(s, end string) int {
	if i := strings.Index(s, end); i >= 0 {
		return i
	}
	return len(s)
}
