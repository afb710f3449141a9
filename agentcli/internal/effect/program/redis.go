package program

import (
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/argv"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

const redisValued = `-h -p -s -a -u -n -r -i -d -t --user --pass --pattern --cacert --cert --key --sni --eval
	--rdb --count`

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
	const changing = "set|setex|setnx|mset|hset|hmset|append|incr*|decr*|*push|*pop|" +
		"sadd|zadd|xadd|*expire*|rename|json.set"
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
