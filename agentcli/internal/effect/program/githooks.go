package program

import (
	"slices"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/argv"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// skipsHooks reports whether git's hooks are switched off: by a flag, a setting, or a hook manager's variable.
func (g gitCall) skipsHooks() bool {
	_, skipsSome := g.SetVariable("SKIP|LEFTHOOK_EXCLUDE|PREK_SKIP")
	isOn := func(name string) bool { return g.Var(name).In("1 true") }
	return skipsSome || g.catalog.gitHooksOff || argv.Parse(g.rest, "-m -F --message").HasLike("--no-veri*") ||
		g.Var("HUSKY").Is("0") || g.Var("LEFTHOOK").In("0 false") ||
		slices.ContainsFunc([]string{"HUSKY_SKIP_HOOKS", "OVERCOMMIT_DISABLE", "SKIP_SIMPLE_GIT_HOOKS"}, isOn) ||
		slices.ContainsFunc(g.settings, movesHooks) ||
		movesHooks(g.Var("GIT_CONFIG_PARAMETERS")) || movesHooks(g.Var("GIT_CONFIG_KEY_0"))
}

func movesHooks(setting word.Word) bool { return word.Like(setting.Lower(), "*core.hookspath*") }

// switchesHooksOff reports whether `git config` points the hooks at nothing. A folder of hooks is a way to set them up.
func (g gitCall) switchesHooksOff() bool {
	i := slices.IndexFunc(g.rest, movesHooks)
	return i >= 0 && i+1 < len(g.rest) && g.rest[i+1].Like("|/dev/null|/tmp*|/var/empty|/nonexistent*")
}

// alsoMeans adds other spellings of a flag, for trigger words.
func (g gitCall) alsoMeans(flags ...string) { g.outer.words = g.outer.words.Prepend(flags...) }
