package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

func TestTheDemoPlaysThePhoneAndLeavesNothingBehind(t *testing.T) {
	demo := filepath.Join(t.TempDir(), "demo")
	harness.Start(t, exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-o", demo, "../../cmd/demo")).Wait().Want(0)

	user := t.TempDir()
	cmd := exec.Command(demo, filepath.Dir(harness.Bin(t, "agentcli")))
	cmd.Dir, cmd.Env = user, append(harness.Env(user), "TMPDIR="+user, "WORKSPACE="+user)
	harness.Start(t, cmd).Wait().Want(0, "http://localhost:", "CLAW-", "APPROVED")
	if left, err := os.ReadDir(user); err != nil || len(left) > 0 {
		t.Fatalf("left behind: %v, %v", left, err)
	}
}
