package program

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/argv"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/shell"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

const (
	curlData   = "-d --data --data-ascii --data-binary --data-urlencode --json"
	curlValued = curlData + ` -A -b -c -C -D -e -E -F -H -K -m -o -P -Q -r -t -T -u -U -w -x -X -y -Y -z --data-raw
		--form --form-string --header --request --output --output-dir --upload-file --url --user --user-agent --cookie
		--cookie-jar --referer --cert --key --cacert --capath --config --max-time --connect-timeout --retry
		--retry-delay --retry-max-time --proxy --proxy-user --resolve --connect-to --range --write-out --dump-header
		--limit-rate --interface --mail-from --mail-rcpt --mail-auth --quote --unix-socket --oauth2-bearer --aws-sigv4
		--max-redirs --proto --noproxy --socks5 --socks5-hostname --netrc-file --url-query --ciphers --trace
		--trace-ascii --stderr --continue-at`
)

// fetched is the output of a download.
func fetched() shell.Stream { return shell.Stream{Text: word.Unknown(), Composed: true} }

func (c *call) curl() {
	o := argv.Parse(c.Args, curlValued)
	if o.Surely("--help -h --version -V") {
		return
	}
	r := request{
		method:   o.Value("-X --request").String(),
		body:     o.Values("--data-raw --form-string"),
		rerouted: o.Has("-x --proxy --resolve --connect-to"),
	}
	for _, f := range o.Flags {
		c.curlBody(&r, f)
	}
	if o.Surely("-G --get -I --head") {
		r.method = cmp.Or(r.method, "GET")
	}
	urls := slices.Concat(o.Operands, o.Values("--url"))
	if len(urls) == 0 && o.Has("-K --config") {
		urls = word.List{word.Unknown()}
	}
	for _, r.url = range urls {
		if !c.Spend(r.cost() + len(o.Flags)) {
			return
		}
		c.curlRequest(o.Flags, r)
	}
	for _, command := range o.Values("-Q --quote") {
		if word.Like(command.TrimLeft("-+*").Lower(), "dele *|rmd *|rm *|rmdir *") {
			c.Found(deletes, "deletes a file on "+hostOf(urls.At(0)).Brief())
		}
	}
	for _, file := range o.Values("-o --output -D --dump-header -c --cookie-jar") {
		c.fetches(file)
	}
	c.Out = fetched()
}

func (c *call) curlRequest(flags argv.Flags, r request) {
	if file, ok := r.url.CutPrefix("file://"); ok {
		c.Reads(file)
		if flags.Has("-T --upload-file") {
			c.Writes(file)
		}
		return
	}
	if flags.Surely("--unix-socket") {
		r.url = r.url.Base().Prepend("http://localhost/")
	}
	c.request(r)
	if flags.Has("-O --remote-name --remote-name-all") {
		c.fetches(downloadPath(flags.Value("--output-dir"), r.url))
	}
	to := flags.Values("--mail-rcpt")
	sends := len(to) > 0 && !flags.Has("-X --request") || len(r.body) > 0
	if sends && r.url.Like("smtp://*|smtps://*") {
		c.Found(mails, "sends mail to "+to.BriefOr("someone"), recipients(to)...)
	}
}

// downloadPath returns where a URL is saved under its own name.
func downloadPath(dir, url word.Word) word.Word {
	return word.Or(dir, word.Of(".")).Under(withoutSecrets(url).Base())
}

// curlBody adds what one of curl's flags sends.
func (c *call) curlBody(r *request, f argv.Flag) {
	name, value, _ := f.Value.Cut("=")
	isData, isForm := word.Among(f.Name, curlData), word.Among(f.Name, "-F --form")
	switch {
	case word.Among(f.Name, "-T --upload-file"):
		r.method = cmp.Or(r.method, "PUT")
		c.attach(r, f.Value)
	case isForm && value.Like("@*|<*"):
		c.attach(r, value.From(1).Before(";").Trim(`"`))
		r.attaches = r.attaches || r.local && value.HasPrefix("@") && word.Like(name.Lower(), "attach*|inline*|file*")
	case isData && f.Value.HasPrefix("@"), f.Name == "--data-urlencode" && name.Contains("@"):
		_, file, _ := f.Value.Cut("@")
		c.attach(r, file)
	case isData, isForm:
		r.body = append(r.body, f.Value)
	case word.Among(f.Name, "-H --header -A --user-agent -e --referer") && f.Value.HasFileData():
		// A credential is kept in a file in order to be sent.
		r.local = r.local || !word.Like(f.Value.Before(":").Lower(), "*auth*|*token*|*key*|*secret*|*sign*|cookie")
	case word.Among(f.Name, "-K --config"), word.Among(f.Name, "-H --header") && f.Value.HasPrefix("@"):
		c.Reads(f.Value.TrimPrefix("@"))
	}
}

func (c *call) wget() {
	const valued = `-O -o -a -P -U -i -t -T -w -e -l -A -R --output-document --directory-prefix --header --user
		--password --user-agent --method --post-data --post-file --body-data --body-file`
	o := argv.Parse(c.Args, valued)
	r := request{method: o.Value("--method").String(), body: o.Values("--post-data --body-data")}
	for _, file := range o.Values("--post-file --body-file") {
		c.attach(&r, file)
	}
	for _, r.url = range o.Operands {
		if !c.Spend(r.cost() + len(o.Flags)) {
			return
		}
		c.request(r)
		c.fetches(word.Or(o.Value("-O --output-document"), downloadPath(o.Value("-P --directory-prefix"), r.url)))
	}
	c.Out = fetched()
}

func (c *call) httpie() {
	const valued = `-a -A -o -p --auth --auth-type --output --print --session --verify --timeout --proxy --raw --pretty
		--style`
	o := argv.Parse(c.Args, valued)
	r, items := request{body: o.Values("--raw")}, o.Operands
	if word.Among(items.At(0).Lower(), "get post put patch delete head options") {
		r.method, items = items[0].String(), items[1:]
	}
	if len(items) == 0 || o.Surely("--offline --help") {
		return
	}
	r.url = items[0]
	if r.url.HasPrefix(":") {
		r.url = r.url.Prepend("localhost")
	}
	for _, item := range items[1:] {
		if name, file, ok := item.Cut("@"); ok && !strings.ContainsAny(name.TrimRight(":=").String(), ":=") {
			c.attach(&r, file)
		} else if item.Contains("=") && !item.Contains("==") {
			r.body = append(r.body, item)
		}
	}
	if !c.In.Text.Empty() && !c.In.Typed {
		c.attach(&r, word.Of("-"))
	}
	c.request(r)
}
