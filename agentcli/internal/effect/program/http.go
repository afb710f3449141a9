package program

import (
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/shell"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// A request is an HTTP call, whichever program makes it.
type request struct {
	method string
	url    word.Word
	// body is the literal data sent, and files the local files.
	body, files word.List
	// local is set when it sends local data, named or not.
	local bool
	// attaches is set when a local file goes as a file, and not as the text of a mail or a post.
	attaches bool
	// rerouted is set when the URL does not say where it really goes.
	rerouted bool
}

// cost is the steps charged for each URL that the request goes to.
func (r request) cost() int {
	steps := 1
	for _, part := range r.body {
		steps += part.Len() / 256
	}
	return steps
}

func (r request) verb() string {
	switch {
	case r.method != "":
		return strings.ToUpper(r.method)
	case len(r.body) > 0:
		return "POST"
	}
	return "GET"
}

func (r request) host() word.Word {
	if r.rerouted {
		return word.Unknown()
	}
	return hostOf(r.url)
}

// address returns the host and path as the table of endpoints has them.
func (r request) address() string {
	address := r.url.Lower()
	if _, rest, ok := strings.Cut(address, "://"); ok {
		address = rest
	}
	if !strings.HasSuffix(address, "/graphql") {
		return address
	}
	_, operation, _ := strings.Cut(r.body.Join("\n").String(), "mutation")
	_, fields, _ := strings.Cut(operation, "{")
	if names := effect.Words(fields); len(names) > 0 {
		address += "/" + names[0]
	}
	return address
}

// attach adds a file, or the call's input, to a request.
func (c *call) attach(r *request, file word.Word) {
	if file.Is(".") {
		file = word.Of("-")
	}
	data := c.Open(file)
	c.Reads(file)
	r.local = r.local || data.Private()
	r.files, r.body = append(r.files, data.Files...), append(r.body, data.Text)
}

func (c *call) request(r request) {
	host, address, body := r.host(), r.address(), r.body.Join("\n")
	local := isLoopback(host) && (c.Scope.Local() || c.Scope.Contained)
	if !isLoopback(host) {
		c.checkCards(body, r.url)
	}
	if r.url.Like("smtp://*|smtps://*") {
		return
	}
	e := endpointEffect(r.verb(), address)
	// A server on this machine is the one being built, unless the port is a well-known store's.
	if r.verb() == "DELETE" && (!local || word.Like(address, storePorts)) {
		c.Found(deletes, "deletes "+withoutSecrets(r.url).Brief(), shell.Targets(effect.Host, host)...)
	}
	if e != harmless && (r.verb() != "DELETE" || e == pushes || e == grants) {
		c.requestsEndpoint(r, e)
	}
	if word.Like(address, "api.github.com/repos/*") && r.verb() == "PATCH" && r.body.Has(visibilityFields) {
		c.requestsEndpoint(r, grants)
	}
	// The text of a post is no upload, even if it was kept in a file.
	if r.attaches || (r.local || body.HasFileData() || c.carriesFileData(r.url)) && e != mails && !r.isReply() {
		c.uploads(r.files, host)
	}
	if word.Like(address, "*:8123/*|*/query*|*/sql*") && !strings.Contains(address, "/api/") {
		c.sql(body, c.databaseAt(host))
	}
}

// versionFiles hold the number that a download's address is commonly made with.
const versionFiles = "*/version|*/version.txt|*/.*-version|*/.nvmrc|*/.tool-versions|*/package.json|*/go.mod|" +
	"*/cargo.toml|*/pyproject.toml"

// carriesFileData reports whether a URL takes a file's text to a server. An address that is kept in a file does not.
func (c *call) carriesFileData(url word.Word) bool {
	if _, rest, ok := url.Cut("://"); ok {
		url = rest
	}
	server, host := url.Before("/?"), hostOf(url)
	if url.HasFileData() && url.Contains("?") {
		return true
	}
	inName := host.HasFileData() && strings.Contains(host.AfterGaps(), ".")
	return (inName || url.From(server.Len()).HasFileData()) && !c.HasReadOnly(versionFiles)
}

const visibilityFields = `private=*|visibility=*|{*"private":*|{*"visibility":*`

// storePorts matches Elasticsearch, CouchDB, Consul, Vault, Qdrant, etcd and RabbitMQ.
const storePorts = "*:9200/*|*:5984/*|*:8500/*|*:8200/*|*:6333/*|*:2379/*|*:15672/*"

func (r request) isReply() bool {
	return word.Like(r.address(), "api.github.com/repos/*/comments*|api.github.com/repos/*/reviews*")
}

func (c *call) requestsEndpoint(r request, e effect.Effect) {
	f := c.Finding(e, effect.Describe(e)+" through "+r.host().Brief(), shell.Targets(effect.Host, r.host())...)
	describeForgeRequest(&f, r)
	c.Add(f)
	forced := r.body.Has(`force=true|*"force":*true*`)
	if e == pushes && r.url.Contains("/git/refs/") && (forced || r.verb() == "DELETE") {
		c.Found(forces, effect.Describe(forces)+" through "+r.host().Brief(), f.Targets...)
	}
}

// withoutSecrets drops a URL's password and query.
func withoutSecrets(url word.Word) word.Word { return url.Before("?").AfterLast("@") }

// An endpoint gives an effect to requests whose host and path match.
type endpoint struct {
	address string
	effect  effect.Effect
	// byGet is set when even a GET has the effect.
	byGet bool
}

func endpointEffect(method, address string) effect.Effect {
	for _, e := range endpoints {
		if (e.byGet || !word.Among(method, "GET HEAD OPTIONS")) && word.Like(address, e.address) {
			return e.effect
		}
	}
	return harmless
}
