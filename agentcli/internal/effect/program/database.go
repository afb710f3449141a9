package program

import (
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/argv"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/shell"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

const databaseClients = `psql pgcli mysql mariadb mycli mysqlsh sqlite litecli duckdb sqlcmd sqlplus isql usql clickhouse
	clickhouse-client cqlsh cockroach snowsql trino presto beeline hive spark-sql cypher-shell influx bq turso mongo
	mongosh redis-cli valkey-cli keydb-cli`

// database examines whatever a database client is given. Any argument may be
// the query, so the clients' many flags need no table.
func (c *call) database() {
	if argv.Parse(c.Args, "").Surely("--help --version --dry_run") {
		return
	}
	c.applyRules()
	if word.Like(c.Name, "*-cli") {
		c.redisClient()
		return
	}
	for _, query := range c.queries() {
		if word.Like(c.Name, "mongo*") {
			c.inline("node", query)
		} else {
			c.sql(query)
			c.shellEscapes(query, `\! .shell .system system`)
		}
	}
}

func (c *call) queries() word.List {
	queries := word.List{c.code(c.In)}
	for i, arg := range c.Args {
		name, value, attached := arg.Cut("=")
		switch {
		case arg.IsFlag() && attached && !name.Contains(" "):
			arg = value
		case arg.Like("-e*|-c*|-Q*"):
			arg = arg.From(2)
		}
		if arg.Like("*.sql|*.cql|*.js") && !arg.Contains(" ") && !c.Args.At(i-1).In("-o --output") {
			arg = c.code(c.Open(arg.TrimPrefix("@")))
		}
		queries = append(queries, arg)
	}
	return queries
}

func (c *call) redisClient() {
	const valued = "-h -p -s -a -u -n -r -i -d -t --user --pass --pattern --cacert --cert --key --sni --eval --rdb --count"
	words := argv.ParseLeading(c.Args, valued).Operands
	for words.At(0).HasGap() { // it may hold options
		words = words[1:]
	}
	for _, command := range (word.List{words.Join(" "), c.code(c.In), c.In.Hint}).Join("\n").Split("\n") {
		c.redis(command)
	}
}

func (c *call) redis(command word.Word) {
	const removing = `flushall flushdb del unlink hdel xdel xtrim ltrim srem zrem lrem getdel zremrangebyscore
		zremrangebyrank json.del ft.dropindex`
	words := command.Fields()
	if word.Among(words.At(0).Lower(), removing) || word.Like(command.Lower(), `*redis.call('del*|*redis.call("del*`) {
		c.Found(deletes, "deletes Redis data with "+words.Brief(), shell.Targets(effect.Other, words[1:]...)...)
	}
}
