package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/localstack/kit/phone"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

func TestTheOriginalsCommandsRunAsTheManualWritesThem(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(harness.Root(), "docs", "migrating.md"))
	harness.Must(t, err)
	rows := regexp.MustCompile("(?m)^\\| `(bash .*?)` \\| `agentcli (.*?)` \\|").FindAllStringSubmatch(string(page), -1)
	if len(rows) != 8 {
		t.Fatalf("the table has %d commands", len(rows))
	}
	relay, agent := harness.StartRelay(t), harness.NewAgent(t)
	t.Cleanup(func() { vaultStopKeepers(t, agent) })
	agent.Run("setup", "--host", "claude-code", "--relay", relay.URL).Want(0)
	agent.Run("health", "import", filepath.Join(harness.Root(), "agentcli/internal/health/export/testdata/export.xml")).Want(0)
	shell := func(line string) *harness.Process { return harness.Start(t, agent.Exec("sh", "-c", line)) }

	var owner *harness.Phone
	for _, row := range rows {
		line, ours := row[1], row[2]
		switch ours {
		case "pair":
			var pair *harness.Process
			paired, err := phone.Pair(harness.Context(t), t.TempDir(), relay.URL, relay.Key, func(code string) {
				pair = shell(strings.Replace(line, "CLAW-A1B2C3D4", code, 1))
			})
			harness.Must(t, err)
			pair.Wait().Want(0, "Paired")
			owner = harness.Hold(t, paired)
			harness.Contains(t, agent.Read("../.secrets/relay4agents.env"), "RELAY_URL=", "CHANNEL_ID=", "CHANNEL_TOKEN=")
		case "check":
			denied := shell(line)
			owner.Deny(owner.Request(), "")
			denied.Wait().Want(1, "DENIED")
			approved := shell(line)
			owner.Approve(owner.Request())
			approved.Wait().Want(0, "APPROVED")
		case "vault get":
			get := shell("cat \"$(" + line + ")\"")
			harness.Must(t, owner.Release(harness.Context(t), vaultRequest(t, owner), message.VaultFields{"code": "493817"}))
			get.Wait().Want(0, `"code":"493817"`)
		default:
			shell(line).Wait().Want(0, agent.Run(strings.Fields(ours)...).Want(0).Stdout)
		}
	}
}
