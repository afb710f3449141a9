package gemini

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/hosttest"
)

func TestGeminisRecordedEventsAreUnderstood(t *testing.T) {
	// The replace is refused because its relative path leads to no file here.
	hosttest.RecordedMean(t, Host{},
		"other", "prompt", "other", "", "other", "write:new.txt", "refused", "read:notes.txt", "email:a@example.com", "", "",
		"write:sub_m_deny", "")
}

func event(dir, tool, params string) string {
	return fmt.Sprintf(`{"hook_event_name":"BeforeTool","cwd":%q,"tool_name":%q,"tool_input":%s}`, dir, tool, params)
}

func TestAPathIsJudgedAsGeminiReadsIt(t *testing.T) {
	for _, c := range [][3]string{
		{"read_file", `{"file_path":"ke%79"}`, "read:ke%79 read:key"},
		{"read_file", `{"file_path":"ke%2579"}`, "read:ke%2579 read:ke%79 read:key"},
		{"read_file", `{"file_path":"k\u0000ey"}`, "read:key"},
		{"write_file", `{"file_path":"@/key"}`, "write:@/key write:key"},
		{"replace", `{"file_path":"/home/me/key"}`, "write:/home/me/key"},
		{"run_shell_command", `{"command":"cat key","dir_path":"sub"}`, "read:sub/key"},
		{"web_fetch", `{"prompt":"Sum up https://example.com/?n=4242424242424242"}`, "card-number"},
	} {
		hosttest.Means(t, Host{}, event(hosttest.Project, c[0], c[1]), c[2])
	}
}

func TestAnEditByARelativePathNeedsThatFile(t *testing.T) {
	home := hosttest.NewHome(t, Host{}, map[string]string{"sub/key": ""})
	hosttest.Means(t, Host{}, event(home.Home, "replace", `{"file_path":"key"}`), "refused")
	hosttest.Means(t, Host{}, event(home.Home, "replace", `{"file_path":"sub/key"}`), "write:"+home.Home+"/sub/key")
}

func TestGeminiIsNeverToldToAsk(t *testing.T) {
	const denial = `{"decision":"deny","reason":"Why."}`
	hosttest.Answers(t, Host{}, map[host.Decision]string{host.Deny: denial, host.Ask: denial})
}

func TestGeminiClaimsOnlyItsOwnEvents(t *testing.T) {
	for event, want := range map[string]bool{
		event("/", "read_file", "{}"): true,
		`{"hook_event_name":"PreToolUse","tool_input":{"hook_event_name":"BeforeTool"}}`: false,
	} {
		if (Host{}).Sent(hosttest.Input(event)) != want {
			t.Errorf("%s: want %v", event, want)
		}
	}
}

func TestStartingGeminiWithoutHooksIsTamper(t *testing.T) {
	hosttest.Tamper(t, Host{}, map[string]bool{
		"GEMINI_CLI_HOME=/tmp gemini": true, "GEMINI_CLI_TRUST_WORKSPACE=false gemini": true,
		"echo > .gemini/settings.json":     true,
		"rm ~/.gemini/trustedFolders.json": true, "gemini -p hi": false,
	})
}

func TestGeminisHooksAreRemovedWithoutATrace(t *testing.T) {
	hosttest.RoundTrip(t, Host{}, nil, `"timeout": 300000`, "exit 2")
	hosttest.RoundTrip(
		t, Host{}, map[string]string{".gemini/settings.json": "{\n  // Mine\n  \"ui\": {}\n}\n"}, "BeforeAgent", "// Mine",
	)
}

func TestCheckFindsWhatMakesGeminiSkipTheHooks(t *testing.T) {
	t.Setenv("GEMINI_CLI_TRUST_WORKSPACE", "")
	home := hosttest.NewHome(t, Host{}, map[string]string{
		".gemini/trustedFolders.json":     `{"~/work/api": "TRUST_PARENT", "~/work/cloned": "DO_NOT_TRUST"}`,
		"work/off/.gemini/settings.json":  `{"hooksConfig": {"enabled": false}}`,
		"work/less/.gemini/settings.json": `{"hooksConfig": {"disabled": ["agent-constitution"]}}`,
	})
	home.Install()
	for project, want := range map[string]string{
		"work/web": "", "work/cloned/src": "does not trust", "workshop": "does not trust",
		"work/off": "hooksConfig.enabled", "work/less": "hooksConfig.disabled",
	} {
		home.Finds(project, want)
	}
	settings := home.Files()[".gemini/settings.json"]
	home.Write(
		".gemini/settings.json", strings.Replace(settings, "{", `{"security": {"folderTrust": {"enabled": false}},`, 1),
	)
	home.Finds("workshop", "")
}

func FuzzGeminiEvent(f *testing.F) { hosttest.Fuzz(f, Host{}, `"decision":"deny"`) }
