//go:build moto

package function

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

// cfn-lint runs SAM's own transform first. It is called as a module because
// conda's script for it is broken.
func lint(t *testing.T, template string) harness.Result {
	cmd := exec.Command(harness.Tool(t, "moto", "python"), "-W", "ignore", "-c", "from cfnlint.runner import main; main()",
		"--include-checks", "I", "--regions", "ALL_REGIONS", "--template", template)
	cmd.Env = harness.Env(t.TempDir())
	return harness.Start(t, cmd).Wait()
}

func TestCfnLintHasNoObjectionInAnyRegion(t *testing.T) {
	lint(t, filepath.Join(harness.Root(), "template.yaml")).Want(0)
}

func TestCfnLintKnowsWhatARegionLacks(t *testing.T) {
	template := filepath.Join(t.TempDir(), "template.yaml")
	harness.Must(t, os.WriteFile(template, []byte("Resources: {Budget: {Type: 'AWS::Budgets::Budget'}}"), 0o600))
	lint(t, template).Want(2, "does not exist in", "eu-north-1")
}
