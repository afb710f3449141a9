package codex

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/hosttest"
)

func TestCodexsRecordedEventsAreUnderstood(t *testing.T) {
	hosttest.RecordedMean(t, Host{},
		"read:notes.txt", "other", "", "blank prompt", "prompt", "write:new.txt write:notes.txt", "read:a.png",
		"email:a@example.com",
		"opaque", "write:viash.txt", "", "other", "prompt", "write:sub_m_deny", "write:code_ok", "other", "other", "blank prompt")
}

func TestACommandThatCanBeTypedIntoIsOpaque(t *testing.T) {
	for command, want := range map[string]string{
		"bash": "opaque", "sh -i": "opaque", "python3": "opaque", "node": "opaque", "cat | sh": "opaque",
		"exec zsh -l":  "opaque",
		"echo ls | sh": "", "bash -c ls": "", "cat": "", "git status": "",
	} {
		hosttest.Means(t, Host{}, fmt.Sprintf(`{"cwd":"/","tool_name":"Bash","tool_input":{"command":%q}}`, command), want)
	}
}

func TestADenialHasAReasonAndOnlyTheFieldsThatCodexKnows(t *testing.T) {
	const denial = `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"Why."}}`
	hosttest.Answers(t, Host{}, map[host.Decision]string{host.Deny: denial, host.Ask: denial})
	if bare := hosttest.Answer(t, Host{}, host.Event{}, host.Reply{Context: "Rules."}); !strings.HasSuffix(bare, `denied this call."}}`) {
		t.Errorf("a denial with no reason is %s", bare)
	}
}

func TestStartingCodexWithoutHooksIsTamper(t *testing.T) {
	hosttest.Tamper(t, Host{}, map[string]bool{
		"codex exec --ignore-user-config hi": true, "codex --disable hooks": true,
		"codex -c features.hooks=false exec hi": true,
		"CODEX_HOME=/tmp/x codex":               true, "codex features disable hooks": true, "echo > ~/.codex/hooks.json": true,
		"echo > .codex/config.toml": true, "npx @openai/codex --disable=hooks": true,
		"codex exec hi": false, "codex -c model=x": false, "cat ~/.codex/config.toml": false,
	})
}

const theirHooks = `{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "mine"}]}]}}`

func TestTheHooksAndTheirTrustAreRemovedWithoutATrace(t *testing.T) {
	hosttest.RoundTrip(t, Host{}, nil, `"timeout": 300`, "exit 2", `[hooks.state."~/.codex/hooks.json:pre_tool_use:0:0"]`)
	for _, config := range []string{
		"", "model = 'x'", "model = 'x'\n", "\uFEFF# Mine\r\nmodel = 'x'\r\n\r\n", "[hooks]\n[features]\nhooks = true\n",
		"[hooks.state.'~/.codex/hooks.json:pre_tool_use:0:0']\ntrusted_hash = 'sha256:mine'\n\n# The end\n",
	} {
		files := map[string]string{".codex/config.toml": config, ".codex/hooks.json": theirHooks}
		hosttest.RoundTrip(t, Host{}, files, `hooks.json:pre_tool_use:1:0"]`, `hooks.json:session_start:0:0"]`)
	}
}

func TestAHookThatTheUserAddedLaterKeepsItsTrust(t *testing.T) {
	home := hosttest.NewHome(t, Host{}, nil)
	home.Install()
	home.Write(
		".codex/hooks.json",
		`{"hooks": {"PreToolUse": [{"hooks": [{"command": "agentcli hook codex"}]}, {"hooks": [{"command": "mine"}]}]}}`,
	)
	const trust = "[hooks.state.\"~/.codex/hooks.json:pre_tool_use:%d:0\"]\ntrusted_hash = 'sha256:mine'\n"
	home.Write(".codex/config.toml", home.Files()[".codex/config.toml"]+fmt.Sprintf(trust, 1))
	home.Remove()
	if got := home.Files()[".codex/config.toml"]; got != fmt.Sprintf(trust, 0) {
		t.Errorf("config.toml is now:\n%s", got)
	}
}

func TestAConfigThatCannotBeEditedSafelyIsRefused(t *testing.T) {
	for _, config := range []string{
		"model = ", "hooks = {state = {}}\n",
		"[hooks.state]\n'~/.codex/hooks.json:pre_tool_use:0:0' = {enabled = false}\n",
	} {
		err := hosttest.NewHome(t, Host{}, map[string]string{".codex/config.toml": config}).Plan(Host{}.Install).Err()
		if err == nil || !strings.Contains(err.Error(), "config.toml") {
			t.Errorf("%q: %v", config, err)
		}
	}
}

func TestCheckFindsWhatMakesCodexSkipTheHooks(t *testing.T) {
	home := hosttest.NewHome(t, Host{}, map[string]string{
		"api/.git/HEAD": "", "api/.codex/config.toml": "features.hooks = false",
	})
	home.Install()
	trusted := home.Files()[".codex/config.toml"]
	home.Finds("web", "")
	home.Finds("api/src", "features.hooks = false")
	for config, want := range map[string]string{
		"": "trusted", trusted + "enabled = false\n": "trusted", strings.ReplaceAll(trusted, "sha256:", "sha256:0"): "trusted",
		"[features]\nhooks = false\n" + trusted: "features.hooks", "[": "cannot be read",
	} {
		home.Write(".codex/config.toml", config)
		home.Finds("", want)
	}
	home.Write(".codex/config.toml", trusted+"enabled = false\n")
	home.Install()
	home.Finds("", "")
}

func FuzzCodexEvent(f *testing.F) { hosttest.Fuzz(f, Host{}, `:"deny",`) }

func FuzzCodexConfig(f *testing.F) {
	f.Add("model = 'x'\n[hooks.state.'/c/hooks.json:pre_tool_use:0:0']\ntrusted_hash = 'old'\n")
	f.Add("note = '''\n[hooks.state.'/c/hooks.json:pre_tool_use:0:0']\n'''")
	site := host.Site{Binary: "agentcli"}
	ours := position{"/c/hooks.json:pre_tool_use:0:0", preToolUse}
	f.Fuzz(func(t *testing.T, text string) {
		edited, err := setTrust([]byte(text), site, positions{}, positions{ours: []position{ours}})
		if err != nil {
			return
		}
		if settings, err := parseConfig(edited); err != nil || !settings.Hooks.State[ours.key].runs(hash(site, preToolUse)) {
			t.Fatalf("the hook is not trusted (%v) in:\n%s", err, edited)
		}
	})
}
