package program

import (
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/argv"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/shell"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// This file holds the clients that keep a connection open: FTP's kin and netcat's.

// fileSession reads the commands given to an FTP-like client.
func (c *call) fileSession() {
	valued := "-b -c -e -f -i -o -P -p -u -F -J -U -W -A -m --command --user"
	if c.Is("ftp tftp") {
		valued = "-u -P"
	}
	o := argv.Parse(c.Args, valued)
	if c.In.Typed && !o.Has("-b -c -e -f --command") {
		c.Found(hides, "runs whatever is later typed into "+c.Name)
	}
	script := append(word.List{c.code(c.In)}, o.Values("-c -e --command")...)
	if c.Name == "tftp" {
		script = append(script, o.Operands.From(1).Join(" "))
	}
	for _, batch := range o.Values("-b -f") {
		script = append(script, c.code(c.Open(batch)))
	}
	if c.Name == "ftp" && o.Has("-u") {
		c.uploads(o.Operands, hostOf(o.Value("-u")))
	}
	host := hostOf(o.Operands.At(0).TrimLeft("/"))
	for _, command := range script.Join("\n").FieldsBy("\n;&") {
		words := command.Fields()
		verb, args := words.At(0).TrimLeft("-@"), argv.Parse(words.From(1), "-u -p -o -O -x")
		if verb.In("open") {
			host = hostOf(args.Operands.At(0))
		} else if !args.Surely("--dry-run") {
			c.sessionCommand(host, verb, args)
		}
	}
}

func (c *call) sessionCommand(host, verb word.Word, args argv.Options) {
	if verb.In("put mput reput send append") || verb.In("mirror") && args.Has("-R --reverse") {
		c.uploads(args.Operands.First(1), host)
	}
	if verb.In("rm mrm rmdir del delete mdelete deltree") || verb.In("mirror") && args.Has("-e --delete") {
		summary := "deletes " + args.Operands.BriefOr("files") + " on " + host.Brief()
		c.Found(deletes, summary, shell.Targets(effect.Path, args.Operands.Map(word.Word.Doubt)...)...)
	}
}

// socket handles netcat and its kin.
func (c *call) socket() {
	o := argv.Parse(c.Args, "-p -s -w -q -i -x -X -e -c --exec --sh-exec -connect -servername -starttls")
	host, runs := hostOf(word.Or(o.Value("-connect"), o.Operands.At(0))), o.Value("-e -c --exec --sh-exec")
	if c.Name == "socat" {
		host, runs = c.socatAddresses(o.Operands)
	}
	if !runs.Empty() && !runs.Like("*sh|*sh *|*sh,*") {
		c.Types(c.Scope, runs.Before(","))
	}
	switch sent := c.In.Text.Lower(); {
	case runs.Like("*sh|*sh *|*sh,*"):
		c.Found(hides, "gives a shell to whoever is at the other end")
	case strings.Contains(sent, "rcpt to"):
		c.Found(mails, "sends mail through "+host.Brief(), shell.Targets(effect.Host, host)...)
	case o.Has("-l --listen"):
		c.sendInput(word.Word{})
	case word.Like(sent, "flush_all*|flushall*|flushdb*"):
		c.Found(deletes, "empties the cache on "+host.Brief(), shell.Targets(effect.Host, host)...)
	case !host.Empty() && !o.Surely("-z -U"):
		c.sendInput(host)
	}
}

// socatAddresses returns the host and the command that socat joins, and opens any file as the call's input.
func (c *call) socatAddresses(addresses word.List) (host, runs word.Word) {
	for i, address := range addresses {
		switch kind, rest, _ := address.Cut(":"); {
		case word.Like(kind.Lower(), "tcp*|udp*|openssl*|ssl*"):
			host = hostOf(rest)
		case word.Among(kind.Lower(), "file open gopen") && i == 0:
			c.In = c.Open(rest.Before(","))
		case word.Among(kind.Lower(), "exec system"):
			runs = rest
		}
	}
	return host, runs
}
