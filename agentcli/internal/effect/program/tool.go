package program

import (
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/shell"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// Examine returns the report of what describe tells its tool.
func Examine(env effect.Env, describe func(effect.Tool)) effect.Report {
	return examine(env, func(c *call) { describe(tool{c}) })
}

// A tool implements [effect.Tool].
type tool struct{ c *call }

func (t tool) path(file string) word.Word { return t.c.ExpandHome(word.Of(file)) }

func (t tool) Add(e effect.Effect, summary string, targets ...effect.Target) {
	t.c.Found(e, summary, targets...)
}

func (t tool) Record(f effect.Finding) {
	f.Dir = t.c.Scope.KnownDir()
	t.c.Add(f)
}

func (t tool) Reads(file string) { t.c.Reads(t.path(file)) }

func (t tool) Searches(dir string) { t.c.readsTree(t.path(dir)) }

func (t tool) Creates(file string) { t.c.Creates(t.path(file)) }

func (t tool) Patches(patch string) { t.c.agentPatch(word.Of(patch)) }

func (t tool) Writes(file string) { t.c.Writes(t.path(file)) }

func (t tool) Moves(file string) { t.c.Removes(t.path(file)) }

func (t tool) Deletes(file string) { t.c.deletes(t.path(file)) }

func (t tool) Uploads(file, host string) { t.c.uploads(word.List{t.path(file)}, word.Of(host)) }

func (t tool) Sends(text string) { t.c.checkCards(word.Of(text)) }

func (t tool) Requests(method, url string) {
	if file, ok := word.Of(url).CutPrefix("file://"); ok {
		t.c.Reads(file)
		return
	}
	t.c.AddWords(hostOf(word.Of(url)).String())
	t.c.request(request{method: method, url: word.Of(url)})
}

func (t tool) Queries(sql, host string) {
	db := database{}
	if host != "" {
		db = t.c.databaseAt(word.Of(host))
	}
	t.c.sql(word.Of(sql), db)
}

func (t tool) Runs(command, place string) {
	there := shell.Elsewhere(word.Of(place))
	if there.Local() {
		there = t.c.Scope.Anywhere()
	} else {
		host := hostOf(there.Place)
		if host.Contains(" ") { // It is a description, and no name.
			host = word.Word{}
		}
		t.c.reaches(there.Place, host)
	}
	t.c.Shell(there, word.Of(command))
}

func (t tool) Evaluates(language, code, dir string) {
	s := t.c.Scope.In(t.path(dir))
	if dir == "" {
		s.Dir = s.Dir.Doubt()
	}
	c, text := t.c.in(s), word.Of(code)
	switch language = strings.ToLower(language); language {
	case "shell", "sh", "bash", "zsh", "console", "shellscript":
		c.Shell(s, text)
	case "powershell", "pwsh":
		c.windowsCommands(text)
	case "javascript", "js", "typescript", "ts", "node", "nodejs", "deno", "bun":
		c.inline("node", text)
	case "python", "python3", "py", "ipython":
		c.inline("python", text)
		c.shellEscapes(text, "! %sh %system")
	case "ruby", "perl", "php", "lua", "julia", "awk":
		c.inline(language, text)
	case "r":
		c.inline("rscript", text)
	case "applescript":
		c.inline("osascript", text)
	case "sql":
		c.sql(text, database{})
	default:
		c.Found(hides, "runs code in a language that cannot be read: "+word.Of(language).Brief())
	}
}

func (t tool) Types(keys string) { t.c.Types(t.c.Scope.Anywhere(), word.Of(keys)) }
