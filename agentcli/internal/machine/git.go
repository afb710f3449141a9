package machine

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
)

// describeRepo reads the state of the repository that holds dir from git's own files.
// Running git would cost more than the whole hook, and could run its helpers.
func describeRepo(dir, home string) effect.Repo {
	root, gitDir := findGitDir(Resolve(dir))
	if gitDir == "" {
		return effect.Repo{}
	}
	common := gitDir // a linked worktree has its own HEAD and shares the rest
	if rel := text(gitDir, "commondir"); rel != "" {
		common = from(gitDir, rel)
	}
	r := effect.Repo{
		Root:     root,
		PushesTo: map[string]string{},
		Aliases:  map[string]string{},
		IsTag: func(name string) bool {
			return exists(filepath.Join(common, "refs/tags", name)) ||
				strings.Contains(text(common, "packed-refs")+"\n", " refs/tags/"+name+"\n")
		},
	}
	// A repository that keeps its refs in a reftable has ".invalid" here.
	if branch, ok := strings.CutPrefix(text(gitDir, "HEAD"), "ref: refs/heads/"); ok && branch != ".invalid" {
		r.Branch = branch
	}
	remotes, _ := os.ReadDir(filepath.Join(common, "refs/remotes")) // none is normal
	for _, remote := range remotes {
		refs := "refs/remotes/" + remote.Name() + "/"
		if head, ok := strings.CutPrefix(text(common, refs+"HEAD"), "ref: "+refs); ok {
			r.Heads = append(r.Heads, head)
		}
	}

	c := config{home: home, values: map[string]string{}}
	global := []string{"/etc/gitconfig", home + "/.config/git/config", home + "/.gitconfig"}
	for _, file := range append(global, common+"/config", gitDir+"/config.worktree") {
		c.read(file, 0)
	}
	c.describe(&r)
	r.Remotes = c.remotes()
	excludes := cmp.Or(c.values["core.excludesfile"], "~/.config/git/ignore")
	r.Excludes = []string{c.path(excludes, root), common + "/info/exclude"}
	return r
}

// findGitDir returns the top of the working tree that holds dir, and its git folder.
func findGitDir(dir string) (root, gitDir string) {
	for {
		dotGit := filepath.Join(dir, ".git")
		if exists(filepath.Join(dotGit, "HEAD")) {
			return dir, dotGit
		}
		if target, ok := strings.CutPrefix(text(dir, ".git"), "gitdir: "); ok {
			return dir, from(dir, target)
		}
		if dir == filepath.Dir(dir) {
			return "", ""
		}
		dir = filepath.Dir(dir)
	}
}

// text returns a file's trimmed contents, or "" if it cannot be read.
func text(dir, name string) string {
	data, _ := readFile(filepath.Join(dir, name))
	return strings.TrimSpace(string(data))
}

func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// config holds git's settings under their dotted names.
type config struct {
	home   string
	values map[string]string
}

const maxIncludeDepth = 2

// read adds a file's settings. A conditional include is read whatever its
// condition.
func (c config) read(file string, depth int) { c.parse(text("/", file), filepath.Dir(file), depth) }

func (c config) parse(contents, dir string, depth int) {
	section := ""
	for line := range strings.Lines(strings.TrimPrefix(contents, "\ufeff")) {
		line = strings.TrimSpace(line)
		if header, ok := strings.CutPrefix(line, "["); ok {
			header, line, _ = strings.Cut(header, "]")
			name, sub, hasSub := strings.Cut(header, " ")
			section = strings.ToLower(name) + "."
			if hasSub {
				section += strings.Trim(sub, `" `) + "."
			}
		}
		key, value, hasValue := strings.Cut(line, "=")
		key = strings.ToLower(strings.TrimSpace(key))
		if key == "" || key[0] == '#' || key[0] == ';' {
			continue
		}
		if value = configValue(value); !hasValue {
			value = "true"
		}
		if !strings.HasPrefix(section, "include") {
			c.values[section+key] = value
		} else if depth < maxIncludeDepth {
			c.read(c.path(value, dir), depth+1)
		}
	}
}

// configValue removes a value's quotes and its comment.
func configValue(raw string) string {
	var b strings.Builder
	quoted := false
	for i := 0; i < len(raw); i++ {
		switch c := raw[i]; {
		case c == '\\' && i+1 < len(raw):
			i++
			b.WriteByte(raw[i])
		case c == '"':
			quoted = !quoted
		case !quoted && (c == '#' || c == ';'):
			i = len(raw)
		default:
			b.WriteByte(c)
		}
	}
	return strings.TrimSpace(b.String())
}

func (c config) describe(r *effect.Repo) {
	mode := c.values["push.default"]
	r.Custom = mode == "matching"
	for key, value := range c.values {
		section, rest, _ := strings.Cut(key, ".")
		switch {
		case section == "alias":
			r.Aliases[rest] = value
		case section == "remote" && strings.HasSuffix(rest, ".push"),
			section == "remote" && strings.HasSuffix(rest, ".mirror") && value != "false":
			r.Custom = true
		case section == "branch" && strings.HasSuffix(rest, ".merge") && (mode == "upstream" || mode == "tracking"):
			r.PushesTo[strings.TrimSuffix(rest, ".merge")] = strings.TrimPrefix(value, "refs/heads/")
		}
	}
}

// path makes a setting's path absolute.
func (c config) path(value, dir string) string {
	if rest, ok := strings.CutPrefix(value, "~/"); ok {
		return filepath.Join(c.home, rest)
	}
	return from(dir, value)
}

// remotes returns the remotes' repositories in the order in which gh prefers them.
func (c config) remotes() []string {
	var names []string
	for key := range c.values {
		if rest, ok := strings.CutPrefix(key, "remote."); ok && strings.HasSuffix(rest, ".url") {
			names = append(names, strings.TrimSuffix(rest, ".url"))
		}
	}
	rank := func(name string) int {
		if c.values["remote."+name+".gh-resolved"] != "" {
			return 3
		}
		return slices.Index([]string{"origin", "github", "upstream"}, name)
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(rank(b)-rank(a), strings.Compare(a, b)) })
	var remotes []string
	for _, name := range names {
		if repository := effect.Repository(c.values["remote."+name+".url"]); repository != "" {
			remotes = append(remotes, repository)
		}
	}
	return remotes
}
