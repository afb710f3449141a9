package toolcall

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
)

// A namedTool is one that is known only by its name and parameters, such as an MCP server's.
type namedTool struct {
	effect.Tool
	p Params
	// name is the tool's own, without its server's.
	name string
	// verbs holds the words of that name and of any action, and words those of the server's too.
	verbs, words []string
	// served is set when the name has a server's.
	served bool
}

func describeByName(t effect.Tool, name string, p Params) {
	p = p.uncapitalised()
	n := namedTool{Tool: t, p: p, name: ownName(name)}
	n.served = n.name != name
	n.verbs = NameWords(n.name + " " + p.Text("action") + " " + p.Text("operation") + " " + p.Text("method"))
	n.words = append(NameWords(name), n.verbs...)

	n.files()
	n.queries()
	n.code()
	for _, url := range p.Texts("url", "urls") {
		n.Requests(cmp.Or(p.Text("method"), "GET"), url)
	}
	if !n.mentions("filesystem fs memory") {
		n.Sends(strings.Join(p.All(), "\n"))
	}
	if p["dryRun"] != true && p["dry_run"] != true {
		for _, e := range n.effects() {
			n.perform(e)
		}
	}
}

// ownName returns a tool's name without its server's. It may have "__" in it too, as delete__file has.
func ownName(name string) string {
	parts := strings.Split(name, "__")
	server := 0
	if parts[0] == "mcp" {
		server = 1
	}
	for i, part := range slices.Backward(parts) {
		words := NameWords(part)
		if slices.ContainsFunc(words, isReading) && i == len(parts)-1 {
			break
		}
		if HasAny(words, strings.Fields(leadingVerbs)...) && (i > server || len(words) == 1) {
			return strings.Join(parts[i:], "__")
		}
	}
	return parts[len(parts)-1]
}

// does reports whether the tool's own name or action has one of the words.
func (n namedTool) does(verbs string) bool { return HasAny(n.verbs, strings.Fields(verbs)...) }

// mentions is does, with the server's name too.
func (n namedTool) mentions(nouns string) bool { return HasAny(n.words, strings.Fields(nouns)...) }

// effects returns what the tool's name says that it does.
func (n namedTool) effects() []effect.Effect {
	// In get_deploy or list_trash the verb that counts is the first.
	verbs := n.verbs
	if i := slices.IndexFunc(verbs, isReading); i >= 0 {
		verbs = verbs[:i]
	}
	var effects []effect.Effect
	for _, table := range [][]naming{namings, alsoNamings} {
		i := slices.IndexFunc(table, func(line naming) bool {
			return HasAny(verbs, strings.Fields(line.verbs)...) && (line.nouns == "" || n.mentions(line.nouns))
		})
		if i >= 0 && table[i].effect != harmless {
			effects = append(effects, table[i].effect)
		}
	}
	if n.mentions(forges) && HasAny(verbs, "delete") && HasAny(verbs, "branch", "tag", "ref") {
		effects = append(effects, effect.GitPush, effect.ForcePush)
	}
	return effects
}

func isReading(word string) bool { return slices.Contains(strings.Fields(readingVerbs), word) }

func (n namedTool) perform(e effect.Effect) {
	f := effect.Finding{Effect: e, Summary: effect.Describe(e) + " with " + n.name}
	switch e {
	case effect.Delete:
		if files := n.p.Paths(); len(files) > 0 && n.hasLocalFiles() {
			each(files, n.Deletes)
			return
		}
		// What a tool with a path deletes may yet be a file here.
		isNoFile := len(n.p.Paths()) == 0 || n.mentions(stores)
		f.Targets = []effect.Target{{Kind: effect.Other, Value: n.name, Known: isNoFile}}
	case effect.Email, effect.Message:
		Addresses(n, e, n.recipients(e))
		for _, file := range n.p.Attachments() {
			n.Uploads(file, "")
		}
		return
	case effect.GitPush, effect.ForcePush:
		f.Targets = known(effect.Branch, n.p.Texts("branch", "branch_name", "ref")...)
	case effect.Post:
		n.describePost(&f)
	case effect.Database:
		if n.mentions(localDatabases) {
			return
		}
		fallthrough
	case effect.Remote:
		f.Targets = known(effect.Host, n.p.Texts("host", "hostname")...)
	case effect.Upload:
		each(n.p.Paths(), n.Reads)
	}
	n.Record(f)
}

func (n namedTool) describePost(f *effect.Finding) {
	for site := range strings.FieldsSeq(sites) {
		if name, _, _ := strings.Cut(site, "."); n.mentions(name) {
			f.Targets = known(effect.Host, site)
		}
	}
	owner, repo := n.p.Text("owner"), n.p.Text("repo")
	if n.mentions("github") && owner != "" && repo != "" {
		f.Repository = strings.ToLower("github.com/" + owner + "/" + repo)
	}
	f.Reply = n.mentions(forges) && n.does("comment review reply note") && !n.does("discussion commit gist")
}

func known(kind effect.TargetKind, values ...string) []effect.Target {
	var targets []effect.Target
	for _, value := range values {
		targets = append(targets, effect.Target{Kind: kind, Value: value, Known: true})
	}
	return targets
}

func each(files []string, step func(string)) {
	for _, file := range files {
		step(file)
	}
}

func (n namedTool) hasLocalFiles() bool { return !n.served || n.mentions("filesystem fs desktop") }

// files records what the tool does to the files that it names. Any server but a store's may be on this machine.
func (n namedTool) files() {
	each(append(n.p.Attachments(), n.p.Texts("local_path", "localPath")...), n.Reads)
	files, dest := append(n.p.Paths(), n.p.Texts("source", "relative_path")...), n.p.Texts("destination")
	switch {
	case n.mentions(stores) || n.does("list ls tree info stat exists glob delete remove"):
	case n.does("move rename"):
		each(files, n.Reads)
		each(files, n.Moves)
		each(dest, n.Writes)
	case n.does("write create save") && n.p["mode"] != "append":
		each(files, n.Creates)
	case n.does("write edit append replace update insert patch"):
		each(files, n.Writes)
	case n.does("search grep find"):
		pattern := cmp.Or(n.p.Text("pattern"), n.p.Text("query"), n.p.Text("regex"))
		namesOnly := n.does("file files") && !n.does("in content text")
		for _, dir := range files {
			n.Greps(effect.Grep{Dir: dir, Pattern: pattern, NamesOnly: namesOnly})
		}
	default:
		each(files, n.Reads)
		each(dest, n.Writes)
	}
}

// NameWords splits a name such as mcp__home__HassTurnOn into lower-case words.
func NameWords(name string) []string {
	brands := strings.NewReplacer("LinkedIn", "Linkedin", "GitHub", "Github", "GitLab", "Gitlab")
	return effect.Words(effect.Spaced(brands.Replace(name)))
}

// HasAny reports whether one of the wanted words is among words.
func HasAny(words []string, wanted ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}
