package program

import (
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/argv"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/shell"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

const databaseClients = `psql pgcli mysql mariadb mycli mysqlsh sqlite litecli duckdb sqlcmd sqlplus isql usql
	clickhouse clickhouse-client cqlsh cockroach snowsql trino presto beeline hive spark-sql cypher-shell influx bq
	turso mongo mongosh redis-cli valkey-cli keydb-cli`

// databaseClient examines whatever a database client is given. Any argument may be
// the query, so the clients' many flags need no table.
func (c *call) databaseClient() {
	if argv.Parse(c.Args, "").Surely("--help --version --dry_run") {
		return
	}
	c.applyRules()
	db := c.namedDatabase()
	if c.In.Typed && c.isInteractive() {
		c.Found(hides, "runs whatever is later typed into "+c.Name)
	}
	if word.Like(c.Name, "*-cli") {
		c.redisClient(db)
		return
	}
	queries, whole := c.queries()
	if !whole {
		c.changes(db, "queries that are not known until they run")
	}
	for _, query := range queries {
		if word.Like(c.Name, "mongo*") {
			c.examineCode("node", query, db)
		} else {
			c.sql(query, db)
			c.shellEscapes(query, `\! .shell .system system`)
		}
	}
}

// queryFlags give a client its queries, and fileFlags a file of them.
const (
	queryFlags     = "-c -e -Q --command --execute --eval --query --sql"
	queryFileFlags = "-f -i --file --init"
)

// isInteractive reports whether a client has nothing to run but its input.
func (c *call) isInteractive() bool {
	l := argv.ReadLine(c.Args)
	given := l.HasFlag(strings.ReplaceAll(queryFlags+" "+queryFileFlags+" -l --list --scan", " ", "|"))
	if word.Like(c.Name, "*-cli") {
		return !given && len(argv.ParseLeading(c.Args, redisValued).Operands) == 0
	}
	return !given && !c.Is("bq turso influx cockroach") && !l.Operands.From(1).Has("* *|.*|*.js")
}

// queries returns all that the client may run, and whether that is all known.
func (c *call) queries() (queries word.List, whole bool) {
	whole = true
	add := func(in shell.Stream) {
		text, ok := c.Code(in)
		queries = append(queries, text)
		whole = whole && ok && !text.TrimSpace().StartsWithGap() && text.Len() <= effect.MaxCommand
	}
	if !c.In.Typed {
		add(c.In)
	}
	for _, file := range c.In.Files {
		if !c.In.Whole && file.Like("*.sql") { // as from cat a.sql b.sql
			add(c.Open(file))
		}
	}
	for i, arg := range c.Args {
		flag := c.Args.At(i - 1)
		if name, value, attached := arg.Cut("="); arg.IsFlag() && attached && !name.Contains(" ") {
			flag, arg = name, value
		} else if arg.Like("-e*|-c*|-Q*") {
			arg = arg.From(2)
		}
		isFile := arg.Like("*.sql|*.cql|*.js") && !flag.In("-o --output") || flag.In("-f --file") && !arg.IsFlag()
		switch {
		case isFile && !arg.Contains(" "):
			add(c.Open(arg.TrimPrefix("@")))
		case flag.In(queryFlags):
			add(shell.Stream{Text: arg})
		default:
			queries = append(queries, arg)
		}
	}
	for i := 0; i < len(queries) && i < len(c.Args)+shell.MaxUnrolled; i++ {
		for _, file := range includedFiles(queries[i]).First(shell.MaxUnrolled) {
			add(c.Open(file))
		}
	}
	return queries, whole
}

// includedFiles returns the files that a client's own commands run, as `\i seed.sql` does.
func includedFiles(query word.Word) word.List {
	var files word.List
	for _, line := range query.Split("\n") {
		command, file, _ := line.TrimSpace().Cut(" ")
		if word.Among(command.Lower(), `\i \ir \include \. .read source`) {
			files = append(files, file.Trim(" ;'"))
		}
	}
	return files
}
