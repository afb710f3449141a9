package program

import (
	"slices"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/argv"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// isMailAgent reports whether the program is a transfer agent, whose -b is a mode.
func (c *call) isMailAgent() bool { return c.Name == "sendmail" || !word.Like(c.Name, "*ail*|*mutt") }

// mailFlags returns the flags that take a value, and those with which the program sends nothing.
func (c *call) mailFlags() (valued, reading string) {
	switch {
	case word.Like(c.Name, "*mutt"):
		return "-s -a -b -c -e -F -H -i -f -Q", "-v -h -D -Q -Z -z -R"
	case c.isMailAgent():
		return "-f -F -r -a -C -S -b -o -q? -M? --from --account --host --port",
			"-q -M -P -S --version --help --serverinfo --pretend --configure"
	}
	return "-s -a -A -b -c -r -S -q -u -F -i --subject --attach --append",
		"-H -L -e -f -p -Z -z -V -D -Q --version --help"
}

// mail handles the classic mail programs, which also read mail and queues.
func (c *call) mail() {
	valued, reading := c.mailFlags()
	o := argv.Parse(c.Args, valued)
	mode := o.Value("-b")
	if c.Args.Has("-Mrm") {
		c.Found(deletes, "deletes mail from the queue")
	}
	if o.Surely(reading) && !o.Has("-s") || c.isMailAgent() && !mode.Empty() && !mode.In("m s") {
		return
	}
	to := slices.Concat(o.Operands[max(o.Dashes, 0):], o.Values("-c"))
	if !c.isMailAgent() {
		to = append(to, o.Values("-b")...)
	}
	if o.Values("-a --append -e").Has("*@*") { // a header can name more
		to = append(to, word.Unknown())
	}
	text, _ := c.Contents(c.In)
	if o.Has("-t -H --read-recipients") {
		if !text.Known() || text.Empty() && len(to) > 0 {
			to = append(to, word.Unknown())
		}
		to = append(to, headerRecipients(text)...)
	} else if len(to) == 0 && !o.Has("-s") && c.In.Text.Empty() {
		return
	}
	c.checkCards(text)
	c.checkCards(c.Args...)
	summary := "sends mail to " + to.BriefOr("the addresses in the message")
	c.Found(mails, summary, recipients(to)...)
	if !c.isMailAgent() {
		// To some of these -a gives a header, and mutt's takes every file up to "--".
		files := o.Values("-a -A --attach").Without(func(value word.Word) bool { return value.Like("*: *|*:*@*") })
		c.sendsAttached(append(files, o.Operands[:max(o.Dashes, 0)]...))
	}
}

// attachmentFlags name a file that goes with a mail or a message, in most programs that have them.
const attachmentFlags = `--attach --attachment --attachments -attach -Attachments --file --media --image --photo
	--document --video --audio`

// attachments returns the files that a program of the tables sends with a mail or a message.
func (c *call) attachments(l argv.Line) word.List {
	files := l.Values(attachmentFlags)
	switch {
	case c.Is("signal-cli"): // Before the subcommand, -a is the account.
		files = append(files, argv.ReadLine(c.Args.From(c.Args.Index("send")+1)).Values("-a")...)
	case c.Is("sendemail pop"):
		files = append(files, l.Values("-a")...)
	case c.Is("ntfy telegram-send zulip-send"):
		files = append(files, l.Values("-f -i")...)
	case c.Is("mpack"):
		files = argv.Parse(c.Args, "-s -d -m -c -o -n").Operands.First(1)
	}
	return files.Map(func(file word.Word) word.Word { return file.TrimPrefix("@") })
}

func (c *call) sendsAttached(files word.List) {
	files = files.Without(func(file word.Word) bool { return file.Like("|*://*") })
	if len(files) > 0 {
		c.uploads(files, word.Word{})
	}
}

func headerRecipients(message word.Word) word.List {
	var to word.List
	for _, header := range message.Split("\n") {
		if name, value, _ := header.Cut(":"); word.Among(name.Lower(), "to cc bcc") {
			to = append(to, value.TrimSpace())
		}
	}
	return to
}
