package program

import (
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/argv"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/shell"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// This file finds the targets of the effects that the tables give.

// fileDeleters lists the programs in the tables whose deletions are of local files.
const fileDeleters = `tar bsdtar gnutar zip 7z 7za rar fdupes jdupes rdfind fclones symlinks gio tmpwatch tmpreaper
	scrub trash-rm remove-item rd erase clear-content cmake bleachbit npkill exiftool hg sl svn cvs p4`

func (c *call) ruleTargets(e effect.Effect, l argv.Line, used int) []effect.Target {
	const recipientFlags = "--to -to -t --cc --bcc --target --recipient --phone-number --to-addresses"
	rest := l.Operands[used:]
	switch e {
	case mails, messages:
		// There may be other ways to name a recipient, so these are not certain.
		return recipients(l.Values(recipientFlags).Map(word.Word.Doubt))
	case deletes:
		if c.Is(fileDeleters) ||
			c.Name == "git" && l.Operands.At(0).In("reset checkout-index read-tree submodule clear") {
			return c.PathTargets(rest.Map(word.Word.Doubt)...)
		}
		if len(rest) == 0 {
			return named(l.Operands.Prepend(c.Name).Join(" "))
		}
		return named(rest...)
	case operates:
		return named(rest...)
	case deploys:
		return append(named(rest...), shell.Targets(effect.Host, c.ruleHost(l, rest))...)
	case posts, buys, reaches:
		return shell.Targets(effect.Host, c.ruleHost(l, rest))
	}
	return nil
}

// services pairs programs with the one site that they talk to.
const services = `twitter:x.com t:x.com bird:x.com xurl:x.com twurl:x.com tweet:x.com stripe:stripe.com
	vercel:vercel.com vc:vercel.com netlify:netlify.com ntl:netlify.com fly:fly.io flyctl:fly.io heroku:heroku.com
	wrangler:cloudflare.com railway:railway.com surge:surge.sh`

// ruleHost returns the host that a command names or always uses, or "".
func (c *call) ruleHost(l argv.Line, rest word.List) word.Word {
	const hostFlags = "--registry --repository-url --publish-url --server --host --target-host --url " +
		"--source --instance"
	if value := l.Value(hostFlags); value.Like("*.*|*localhost*") || value.HasGap() {
		return hostOf(value)
	}
	if c.Is("gh glab") {
		return c.forgeHost()
	}
	if image := rest.Last(); c.Is("docker podman nerdctl buildah crane oras skopeo helm") && image.Like("*.*/*|*:*/*") {
		return hostOf(image)
	}
	for service := range strings.FieldsSeq(services) {
		if host, ok := strings.CutPrefix(service, c.Name+":"); ok {
			return word.Of(host)
		}
	}
	return word.Word{}
}

// recipients makes one target for each person in some lists.
func recipients(lists word.List) []effect.Target {
	var targets []effect.Target
	for _, list := range lists {
		for _, recipient := range effect.Recipients(list.String()) {
			targets = append(targets, effect.Target{Kind: effect.Recipient, Value: recipient, Known: list.Known()})
		}
	}
	return targets
}
