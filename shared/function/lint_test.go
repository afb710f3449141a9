//go:build moto

package function

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

// cfn-lint runs SAM's own transform first. It is called as a module because
// conda's script for it is broken.
func TestCfnLintHasNoObjection(t *testing.T) {
	lint := exec.Command(harness.Tool(t, "moto", "python"), "-W", "ignore", "-c", "from cfnlint.runner import main; main()",
		"--include-checks", "I", "--template", filepath.Join(harness.Root(), "template.yaml"))
	lint.Env = harness.Env(t.TempDir())
	harness.Start(t, lint).Wait().Want(0)
}
