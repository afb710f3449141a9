package localstack

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

const module = "github.com/agentconstitution/agent-constitution/"

func TestWhichPackagesMayImportWhich(t *testing.T) {
	const aws, bbolt, sh = "github.com/aws/", "go.etcd.io/bbolt", "mvdan.cc/sh"
	const internal, cli = "./agentcli/internal/", module + "agentcli/internal/"
	opensMessages := []string{module + "shared/channel", module + "shared/message", module + "shared/internal/spake2", module + "agentcli"}
	rules := []struct {
		why, packages string
		// never may not be reached at all; notDirectly may, through other packages.
		never, notDirectly []string
	}{
		{why: "the relay cannot open messages", packages: "./infra/relay ./functions/... ./shared/relay ./shared/function", never: opensMessages},
		{why: "agentcli is thin", packages: "./agentcli", never: []string{aws, bbolt, module + "app", module + "shared/relay", module + "shared/internal/store"}},
		{why: "nothing released holds test code", packages: "./agentcli ./infra/... ./functions/... ./shared/channel ./shared/relay", never: []string{module + "localstack", "testing"}},
		{why: "handlers know no store and no cloud", packages: "./shared/internal/api", never: []string{aws, bbolt}},
		{why: "the one-process relay needs no AWS", packages: "./infra/relay", never: []string{aws}},
		{why: "a function carries no embedded store", packages: "./functions/...", never: []string{bbolt, sh}},
		{why: "the classifier is pure", packages: "./agentcli/internal/effect/...", notDirectly: []string{"os", "net/http", "syscall", module + "shared", module + "agentcli/internal/state"}},
		{why: "the verdict is pure", packages: internal + "rule", notDirectly: []string{"os", "net", "syscall", "math/rand", cli + "state", cli + "disk", cli + "machine"}, never: []string{cli + "host", cli + "ask"}},
		{why: "a call is neutral, and its effects know no host", packages: internal + "toolcall " + internal + "effect/...", never: []string{cli + "host", cli + "rule", cli + "install"}},
		{why: "a host decides nothing", packages: internal + "host/...", notDirectly: []string{cli + "rule", cli + "gate", cli + "ask", cli + "policy"}},
		{why: "asking knows no rule and no host", packages: internal + "ask", never: []string{cli + "rule", cli + "host", cli + "effect"}},
		{why: "only host/all lists the hosts", packages: internal + "gate " + internal + "hook", notDirectly: []string{cli + "host/claudecode", cli + "host/openclaw"}},
		{why: "the command line holds no decision", packages: internal + "cli", notDirectly: []string{cli + "effect/program", cli + "effect/shell", cli + "disk", cli + "conversation"}},
	}
	for _, rule := range rules {
		for field, banned := range map[string][]string{".Deps": rule.never, ".Imports": rule.notDirectly} {
			cmd := exec.Command("go", append([]string{"list", "-f", `{{.ImportPath}} {{join ` + field + ` " "}}`}, strings.Fields(rule.packages)...)...)
			cmd.Dir = harness.Root()
			out, err := cmd.Output()
			if err != nil || len(out) == 0 {
				t.Fatalf("go list %s: %v", rule.packages, err)
			}
			for line := range strings.Lines(string(out)) {
				paths := strings.Fields(line)
				for _, imported := range paths[1:] {
					for _, prefix := range banned {
						if strings.HasPrefix(imported+"/", strings.TrimSuffix(prefix, "/")+"/") {
							t.Errorf("%s imports %s, but %s", paths[0], imported, rule.why)
						}
					}
				}
			}
		}
	}
}
