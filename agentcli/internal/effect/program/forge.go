package program

import (
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/argv"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/shell"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// forge handles gh and glab.
func (c *call) forge() {
	l := argv.ReadLine(c.Args)
	for _, file := range l.Values("--body-file --notes-file") {
		c.Reads(file)
	}
	switch {
	case c.Args.At(0).In("api"):
		c.forgeAPI()
		return
	case l.Fits("repo set-default"):
		c.catalog.remotesChanged = true
	case l.Fits("pr|mr checkout"):
		c.Switches(shell.Switch{Branch: anyBranch()})
	case l.Fits("repo view --json=nameWithOwner -q=.nameWithOwner|--jq=.nameWithOwner") && len(l.Operands) == 4:
		if _, name, ok := strings.Cut(c.forgeRepository(), "/"); ok {
			c.printsLine(word.Of(name))
		}
	case l.Fits("pr|issue view|list -q=.number|--jq=.number|-q=.[0].number|--jq=.[0].number"):
		c.Out.Text = word.Gap("number").Append("\n")
	case l.Fits("gist|snippet create|new"), l.Fits("release create|upload"):
		const valued = textFlags + " -t -n -d -f -R --repo --desc --filename --target"
		for _, file := range argv.Parse(c.Args, valued).Operands.From(2) {
			if file.Like("*.*|*/*") && !file.Like("v*") {
				c.Reads(file)
			}
		}
	}
	c.byTables()
}

// forgeHost returns the site that gh or glab talks to.
func (c *call) forgeHost() word.Word {
	variable, host := "GH_HOST", "github.com"
	if c.Name == "glab" {
		variable, host = "GITLAB_HOST", "gitlab.com"
	}
	if c.IsSet(variable) {
		return c.Var(variable)
	}
	return word.Of(host)
}

// forgeRepository returns the repository that a command acts on, as in a finding.
func (c *call) forgeRepository() string {
	o := argv.Parse(c.Args, textFlags+" -b -m -F -R --repo --body-file --json -q --jq")
	named, subject := o.Value("-R --repo"), o.Operands.At(2)
	if named.Empty() && c.IsSet("GH_REPO") {
		named = c.Var("GH_REPO")
	}
	switch {
	case subject.Contains("://"):
		named = subject.Split("/").First(5).Join("/") // https://HOST/OWNER/NAME
	case subject.HasGap() && !isNumberName(subject):
		return "" // It could be a URL.
	case named.Empty():
		return c.ownRepository()
	}
	return c.namedRepository(named)
}

// isNumberName reports whether a variable's name says that it holds a number, as $PR_NUMBER and $n do.
func isNumberName(variable word.Word) bool {
	return word.Like(variable.Lower(), "${n}|${i}|${pr}|${issue}|${*num*}|${*id}")
}

func (c *call) ownRepository() string {
	if remotes := c.repo().Remotes; len(remotes) > 0 && !c.catalog.gitConfigured && !c.catalog.remotesChanged {
		return remotes[0]
	}
	return ""
}

// namedRepository reads OWNER/NAME, HOST/OWNER/NAME or a URL.
func (c *call) namedRepository(name word.Word) string {
	if len(name.Split("/")) == 2 && !name.Contains(":") {
		name = c.forgeHost().Under(name)
	}
	if !name.Contains(":") {
		name = name.Prepend("https://")
	}
	if !name.Known() {
		return ""
	}
	return effect.Repository(name.String())
}

// describeForgePost says where a post of gh or glab goes, and whether it is a reply.
func (c *call) describeForgePost(f *effect.Finding, l argv.Line) {
	f.Repository = c.forgeRepository()
	f.Reply = l.Fits("pr|mr|issue comment|note|review|close|reopen")
	if host, _, ok := strings.Cut(f.Repository, "/"); ok {
		f.Targets = shell.Targets(effect.Host, word.Of(host))
	}
}

// forgeAPI handles `gh api`, which is an HTTP client.
func (c *call) forgeAPI() {
	const fields = "-f -F --field --raw-field"
	o := argv.Parse(c.Args[1:], fields+" -X -H -q -t --method --header --input --jq --template --hostname")
	path := o.Operands.At(0).TrimPrefix("https://api.github.com").TrimPrefix("/")
	for _, placeholder := range []string{"{owner}/{repo}", ":owner/:repo"} {
		if path.Contains(placeholder) && !c.IsSet("GH_REPO") {
			_, name, _ := strings.Cut(c.ownRepository(), "/")
			path = path.Replace(placeholder, word.Or(word.Of(name), word.Gap("owner").Under(word.Gap("repo"))))
		}
	}
	r := request{method: o.Value("-X --method").String(), url: path.Prepend("api.github.com/"), body: o.Values(fields)}
	r.rerouted = o.Has("--hostname") || c.IsSet("GH_HOST")
	for _, file := range o.Values("--input") {
		c.attach(&r, file)
	}
	for _, field := range o.Values("-F --field") {
		if _, file, ok := field.Cut("=@"); ok {
			c.Reads(file)
		}
	}
	c.request(r)
}

// describeForgeRequest adds what a path of GitHub's API says of a post or a push.
func describeForgeRequest(f *effect.Finding, r request) {
	_, path, ok := r.url.Cut("api.github.com/repos/")
	parts := path.Before("?").Split("/")
	if !ok || !r.host().Is("api.github.com") || parts.Has("..") {
		return
	}
	if name := parts.First(2).Join("/"); name.Known() && f.Effect == posts {
		f.Repository = "github.com/" + name.Lower()
	}
	f.Reply = f.Effect == posts && parts.At(2).In("issues pulls") && parts.From(3).Has("comments|reviews")
	if _, branch, ok := path.Cut("/git/refs/"); ok {
		f.Targets = shell.Targets(effect.Branch, branch.TrimPrefix("heads/"))
	}
}
