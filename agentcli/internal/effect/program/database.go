package program

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/argv"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/shell"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

const databaseClients = `psql pgcli mysql mariadb mycli mysqlsh sqlite litecli duckdb sqlcmd sqlplus isql usql clickhouse
	clickhouse-client cqlsh cockroach snowsql trino presto beeline hive spark-sql cypher-shell influx bq turso mongo
	mongosh redis-cli valkey-cli keydb-cli`

// A database is where queries go.
type database struct {
	// host is "" if the call does not name one.
	host word.Word
	// local is set when it is certainly on this machine.
	local bool
}

// databaseAt reads a host, a URL or a string such as "host=db user=me".
func (c *call) databaseAt(address word.Word) database {
	host := hostOf(address)
	if _, rest, ok := address.Cut("host="); ok {
		host = rest.Before(" &;")
	}
	isFile := address.Like("sqlite*:*|file:*|postgres*:///*") && !address.Contains("host=")
	_, err := netip.ParseAddr(host.String())
	if isFile || host.HasPrefix("/") || isLoopback(host) || c.Scope.Contained && err != nil && !host.Like("*.*|*$*") {
		return c.localDatabase()
	}
	return database{host: host}
}

// localDatabase is one on the machine where the call runs.
func (c *call) localDatabase() database {
	if c.Scope.Local() || c.Scope.Contained {
		return database{local: true}
	}
	return database{host: hostOf(c.Scope.Place)}
}

// namedDatabase finds where a client or a migration tool connects.
func (c *call) namedDatabase() database {
	l := argv.ReadLine(c.Args)
	for _, arg := range c.Args {
		if _, value, attached := arg.Cut("="); attached && arg.IsFlag() {
			arg = value
		}
		if arg.Like("*://*|host=*|dbname=* host=*|sqlite*:*") && !arg.Before(":").Contains("'") {
			return c.databaseAt(arg)
		}
	}
	if i := c.Args.Index("-h*"); i >= 0 && c.Args[i].Len() > 2 {
		return c.databaseAt(c.Args[i].From(2))
	}
	if host := l.Value("-h -H -S --host --hostname --server --endpoint-url"); !host.Empty() {
		return c.databaseAt(host)
	}
	hidden := l.Operands.At(0).StartsWithGap() || !word.Like(c.Name, "*-cli") && slices.ContainsFunc(l.Operands, word.Word.StartsWithGap)
	if name, ok := c.SetVariable("PGHOST|MYSQL_HOST|DATABASE_URL|DB_HOST"); ok && !hidden {
		if word.Like(c.Name, "psql|pg*|createdb|dropdb") == (name == "PGHOST") {
			return c.databaseAt(c.Var(name))
		}
	}
	// The other clients may be sent elsewhere by a variable or a file of settings.
	byDefault := word.Like(c.Name, "mongo*|*-cli") && !l.Operands.At(0).Like("*.*/*|*:*") && !hidden
	if c.Is("sqlite litecli duckdb") && !l.Has("--remote") && !l.Operands.Has("md:*") || byDefault || c.Scope.Contained {
		return c.localDatabase()
	}
	return database{}
}

// changes reports a change to a database, unless that is certainly local.
func (c *call) changes(db database, how string) {
	if db.local {
		return
	}
	summary := "changes a database"
	if !db.host.Empty() {
		summary += " at " + db.host.Brief()
	}
	c.Found(migrates, summary+" with "+how, shell.Targets(effect.Host, db.host)...)
}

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
		if command, file, _ := line.TrimSpace().Cut(" "); word.Among(command.Lower(), `\i \ir \include \. .read source`) {
			files = append(files, file.Trim(" ;'"))
		}
	}
	return files
}

const redisValued = "-h -p -s -a -u -n -r -i -d -t --user --pass --pattern --cacert --cert --key --sni --eval --rdb --count"

func (c *call) redisClient(db database) {
	words := argv.ParseLeading(c.Args, redisValued).Operands
	for words.At(0).HasGap() { // it may hold options
		words = words[1:]
	}
	for _, command := range (word.List{words.Join(" "), c.code(c.In), c.In.Hint}).Join("\n").Split("\n") {
		c.redis(command, db)
	}
}

func (c *call) redis(command word.Word, db database) {
	const removing = `flushall flushdb del unlink hdel xdel xtrim ltrim srem zrem lrem getdel zremrangebyscore
		zremrangebyrank json.del ft.dropindex`
	const changing = "set|setex|setnx|mset|hset|hmset|append|incr*|decr*|*push|*pop|sadd|zadd|xadd|*expire*|rename|json.set"
	words := command.Fields()
	verb := words.At(0).Lower()
	removes := word.Among(verb, removing) || word.Like(command.Lower(), `*redis.call('del*|*redis.call("del*`)
	if removes {
		c.Found(deletes, "deletes Redis data with "+words.Brief(), named(word.Or(words.From(1).Join(" "), command))...)
	}
	if removes || word.Like(verb, changing) {
		c.changes(db, words.First(2).Brief())
	}
}
