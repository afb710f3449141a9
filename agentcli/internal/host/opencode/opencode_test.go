package opencode

import (
	"fmt"
	"testing"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/hosttest"
)

func TestOpenCodesRecordedEventsAreUnderstood(t *testing.T) {
	hosttest.RecordedMean(t, Host{},
		"other", "", "other", "write:new.txt", "read:notes.txt", "write:notes.txt", "email:a@example.com", "", "", "other",
		"write:sub_m_deny", "write:new.txt")
}

func TestOpenCodesToolsHaveTheirEffects(t *testing.T) {
	for _, c := range [][3]string{
		{"bash", `{"command":"cat key","workdir":"sub"}`, "read:sub/key"},
		{"apply_patch", `{"patchText":"*** Begin Patch\n*** Add File:key\n+x\n*** End Patch"}`, "write:key"},
		{"apply_patch", `{"patch":"elsewhere"}`, "opaque"},
		{"github_delete_repo", `{"name":"x"}`, "delete:github_delete_repo"},
		{"bash", `"ls"`, "refused"},
	} {
		const event = `{"hook":"tool.execute.before","directory":%q,"input":{"tool":%q},"output":{"args":%s}}`
		hosttest.Means(t, Host{}, fmt.Sprintf(event, hosttest.Project, c[0], c[1]), c[2])
	}
}

func TestThePluginIsToldToAllowOnlyWhatMayRun(t *testing.T) {
	const denial, allowed = `{"allow":false,"reason":"Why."}`, `{"allow":true,"reason":"Why."}`
	hosttest.Answers(t, Host{}, map[host.Decision]string{
		host.Deny: denial, host.Ask: denial, host.Pass: allowed, host.Approve: allowed,
	})
}

func TestStartingOpenCodeWithoutPluginsIsTamper(t *testing.T) {
	hosttest.Tamper(t, Host{}, map[string]bool{
		"opencode run --pure hi": true, "OPENCODE_PURE=1 opencode": true, "XDG_CONFIG_HOME=/tmp opencode": true,
		"rm ~/.config/opencode/plugins/agent-constitution.js": true, "echo > .opencode/plugins/mine.js": true,
		"opencode run hi": false, "XDG_CONFIG_HOME=/tmp ls": false,
	})
}

func TestThePluginIsRemovedWithoutATrace(t *testing.T) {
	t.Setenv("OPENCODE_PURE", "")
	hosttest.RoundTrip(
		t, Host{}, map[string]string{".config/opencode/plugins/mine.js": ""},
		`["/opt/my tools/agentcli","hook","opencode"]`,
	)
	t.Setenv("OPENCODE_PURE", "1")
	hosttest.NewHome(t, Host{}, nil).Finds("", "OPENCODE_PURE")
}

func FuzzOpenCodeEvent(f *testing.F) { hosttest.Fuzz(f, Host{}, `{"allow":false`) }
