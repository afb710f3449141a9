package program

import (
	"net/netip"
	"slices"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/argv"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/shell"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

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
	places := l.Operands
	if word.Like(c.Name, "*-cli") { // Its other operands are the command.
		places = places.First(1)
	}
	hidden := slices.ContainsFunc(places, word.Word.StartsWithGap)
	if name, ok := c.SetVariable("PGHOST|MYSQL_HOST|DATABASE_URL|DB_HOST"); ok && !hidden {
		if word.Like(c.Name, "psql|pg*|createdb|dropdb") == (name == "PGHOST") {
			return c.databaseAt(c.Var(name))
		}
	}
	// The other clients may be sent elsewhere by a variable or a file of settings.
	byDefault := word.Like(c.Name, "mongo*|*-cli") && !l.Operands.At(0).Like("*.*/*|*:*") && !hidden
	if c.Is("sqlite litecli duckdb") && !l.Has("--remote") && !l.Operands.Has("md:*") || byDefault ||
		c.Scope.Contained {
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
