package program

import (
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/shell"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/snippet"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// A code is a snippet in another language, and the call that runs it.
type code struct {
	*call
	snippet.Snippet
	// db is where its queries go.
	db database
	// mentioned holds the answers of mentions.
	mentioned map[string]bool
}

// inline examines code in another language, by the functions that it calls.
func (c *call) inline(language string, text word.Word) {
	c.examineCode(language, text, c.databaseIn(text))
}

// databaseIn finds the database that code connects to.
func (c *call) databaseIn(text word.Word) database {
	for _, scheme := range strings.Fields("postgres:// postgresql:// mysql:// mongodb:// mongodb+srv:// redis://") {
		if _, rest, ok := text.Cut(scheme); ok {
			return c.databaseAt(rest.Before("'\"` \n").Prepend(scheme))
		}
	}
	const servers = "*psycopg*|*asyncpg*|*mysql*|*'pg'*|*\"pg\"*|*postgres*|*mongo*|" +
		"*sqlalchemy*|*prisma*|*database_url*"
	if lower := text.Lower(); word.Like(lower, servers) && !word.Like(lower, "*sqlite*|*localhost*|*127.0.0.1*") {
		return database{}
	}
	return c.localDatabase()
}

func (c *call) examineCode(language string, text word.Word, db database) {
	if !c.SpendText(text.Len()) || !c.Enter() {
		return
	}
	defer c.Leave()
	if bare := text.TrimSpace(); bare.StartsWithGap() && bare.AfterGaps() == "" && !bare.Contains(" ") {
		if !word.Like(c.Name, "mongo*") {
			c.Found(hides, "runs "+language+" code that is not known until it runs")
		}
		return
	}
	p := code{c.in(c.Scope), snippet.Lex(language, text), db, map[string]bool{}}
	p.In = shell.Stream{}
	if text.Contains("chdir") || text.Contains("cwd") {
		p.Scope = p.Scope.Anywhere()
	}
	p.examine()
}

func (p code) examine() {
	for _, command := range p.Commands {
		p.Shell(p.Scope, command)
	}
	for name, rest := range p.Calls {
		if !p.Spend(1) {
			return
		}
		p.examineCall(name, rest)
	}
	secrets := word.Of(p.Env().Secrets).Base().String()
	for _, literal := range p.Strings {
		if literal.Contains(".secrets") || secrets != "" && literal.Contains(secrets) {
			p.Names(p.ExpandHome(literal))
			p.Names(word.Unknown().Under(literal))
		}
	}
	switch p.Language {
	case "awk":
		p.awkPipes()
	case "osascript":
		p.appleScript()
	}
}

// mentions reports whether the code has one of the names, or a string that ends in one.
func (p code) mentions(names string) bool {
	if _, looked := p.mentioned[names]; !looked {
		p.mentioned[names] = slices.ContainsFunc(strings.Fields(names), func(name string) bool {
			return strings.Contains(p.Source, name) || p.Strings.Has("*"+name)
		})
	}
	return p.mentioned[names]
}

// values works out a call's positional arguments.
func (p code) values(rest string) word.List {
	var values word.List
	for _, arg := range snippet.Arguments(rest) {
		name, _, assigns := strings.Cut(arg, "=")
		named := assigns && !strings.ContainsAny(name, `"(`) && len(values) > 0
		if named || arg[0] == '{' || strings.Contains(arg, "=>") || !p.Spend(1) {
			continue
		}
		for _, expr := range p.Resolve(arg) {
			values = append(values, p.Value(expr))
		}
	}
	return values
}

// examineCall looks one name up in the table of functions.
func (p code) examineCall(name, rest string) {
	// Perl and Ruby need no parentheses, and a library's function may be passed to map.
	bare := word.Among(p.Language, "perl ruby") && !strings.HasPrefix(rest, "=")
	passed := word.Like(rest, ",*|)*") && word.Like(name, "os.*|fs.*|shutil.*")
	if !strings.HasPrefix(rest, "(") && !bare && !passed {
		return
	}
	if passed {
		rest = "(?)"
	}
	name = p.Imported(name)
	for _, f := range functions {
		applies := f.languages == "" || word.Among(p.Language, f.languages)
		if applies && word.Like(name, f.names) && (f.needs == "" || p.mentions(f.needs)) {
			p.AddWords(name)
			p.perform(f.does, name, rest)
			return
		}
	}
}

func (p code) perform(does action, name, rest string) {
	values := p.values(rest)
	first := values.At(0)
	switch does {
	case removesFile:
		p.removes(name, values)
	case writesFile:
		p.opens(name, rest, values)
	case readsFile:
		p.uses(p.Reads, p.subject(name, values))
	case changesRows:
		p.changes(p.db, word.Of(name).AfterLast(".").Brief()+"()")
	case removesRows:
		p.Found(deletes, "deletes data with "+word.Of(name).TrimPrefix(".").Brief()+"()", named(word.Of(name))...)
		p.changes(p.db, word.Of(name).AfterLast(".").Brief()+"()")
	case runsCommand:
		if len(values) == 1 || len(values) > 1 && first.Contains(" ") {
			p.Shell(p.Scope, first)
		} else if len(values) > 1 && !strings.Contains(rest[:min(len(rest), 24)], "sys.executable") {
			p.Exec(p.Scope, values)
		}
	case runsCode:
		if !strings.HasPrefix(rest, "{") && !strings.HasPrefix(rest, "(open(") {
			p.examineCode(p.Language, first, p.db)
		}
	case runsSQL:
		p.sql(first.TrimPrefix(word.Unknown().String()), p.db) // it may be wrapped, as in text("…")
	case callsHTTP:
		p.httpCall(name, rest)
	default:
		e := effect.Effect(does)
		if isOutgoing(e) {
			p.checkCards(p.Strings...)
		}
		p.Found(e, effect.Describe(e)+" with "+word.Of(name).TrimPrefix(".").Brief()+"()")
	}
}

func (p code) httpCall(name, rest string) {
	r := request{url: word.Unknown()}
	if method := word.Of(name).AfterLast("."); word.Among(method.Lower(), "get post put patch delete") {
		r.method = strings.ToUpper(method.String())
	}
	for _, value := range slices.Concat(p.values(rest), p.Literals(rest)) {
		switch {
		case value.In("POST PUT PATCH DELETE"):
			r.method = value.String()
		case value.Contains("://") && r.url == word.Unknown():
			r.url = value
		default:
			r.body = append(r.body, value)
		}
	}
	// Code that builds its addresses, and names only this machine, talks to that.
	if urls := p.Strings.Without(func(s word.Word) bool { return !s.Like("http://*|https://*") }); len(urls) > 0 {
		elsewhere := func(url word.Word) bool { return !isLoopback(hostOf(url)) }
		if !slices.ContainsFunc(urls, elsewhere) && !isLoopback(hostOf(r.url)) {
			r.url = urls[0]
		}
	}
	args := strings.Join(snippet.Arguments(rest), ",")
	if r.method == "" && !word.Like(args, "*data*|*body*") {
		r.method = "GET"
	}
	// A variable is followed one step, to what it was assigned.
	for _, arg := range snippet.Arguments(rest) {
		if name := word.Of(arg).AfterLast("=:").Trim(" {}"); !name.Empty() && p.Spend(1) {
			args += "," + strings.Join(p.Resolve(name.String()), ",")
		}
	}
	const fromFiles = "*files=*|*files =*|*open(*|*readFile*|*createReadStream*|*read_bytes*|*read_text*"
	r.local = r.method != "GET" && word.Like(args, fromFiles)
	p.request(r)
}

// awkPipes finds `print | "command"` and `"command" | getline`.
func (p code) awkPipes() {
	pieces, printed := strings.Split(p.Source, "|"), p.Printed()
	for i := 1; i < len(pieces) && p.Spend(1); i++ {
		if after := strings.TrimSpace(pieces[i]); strings.HasPrefix(after, `"`) && pieces[i-1] != "" {
			p.In = shell.Stream{Text: word.Unknown(), Hint: printed}
			p.Shell(p.Scope, p.First(after))
		}
	}
}

func (p code) appleScript() {
	source := word.Of(strings.ToLower(p.Source))
	for _, verb := range []string{"do shell script ", "do script ", "write text "} {
		if _, after, ok := source.Cut(verb); ok {
			p.Shell(p.Scope, p.Value(after.Fields().At(0).String()))
		}
	}
	if source.Contains("with administrator privileges") {
		p.Found(administers, "runs a command as root through AppleScript")
	}
	switch words := word.ListOf(effect.Words(p.Source)...); {
	case words.Has("send") && p.Strings.Has("Messages"):
		p.Found(messages, "sends a message through Messages")
	case words.Has("send") && p.mentions("Mail Outlook"):
		p.Found(mails, "sends mail through the mail app")
	case words.Has("delete") || words.Has("empty") && words.Has("trash"):
		p.Found(deletes, "deletes items through AppleScript")
	}
}
