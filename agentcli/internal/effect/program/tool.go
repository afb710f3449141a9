package program

import (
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

func (t tool) Reads(file string) { t.c.Reads(t.path(file)) }

func (t tool) Searches(dir string) { t.c.ReadsTree(t.path(dir)) }

func (t tool) Writes(file string) { t.c.Writes(t.path(file)) }

func (t tool) Moves(file string) { t.c.Alters(t.path(file)) }

func (t tool) Deletes(file string) { t.c.deletes(t.path(file)) }

func (t tool) Uploads(file, host string) { t.c.uploads(word.List{t.path(file)}, word.Of(host)) }

func (t tool) Sends(text string) { t.c.checkCards(word.Of(text)) }

func (t tool) Requests(method, url string) {
	if file, ok := word.Of(url).CutPrefix("file://"); ok {
		t.c.Reads(file)
		return
	}
	t.c.request(request{method: method, url: word.Of(url)})
}

func (t tool) Queries(sql string) { t.c.sql(word.Of(sql)) }

func (t tool) Runs(command, place string) {
	t.c.Shell(shell.Elsewhere(word.Of(place)), word.Of(command))
}

func (t tool) Evaluates(language, code string) { t.c.inline(language, word.Of(code)) }

func (t tool) Types(keys string) { t.c.Types(t.c.Scope.Anywhere(), word.Of(keys)) }
