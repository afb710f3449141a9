//go:build compat

package compat

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/localstack/kit/released"
)

func output(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	return string(out)
}

// incompatible returns what apidiff holds against a package's change from one checkout to another.
func incompatible(t *testing.T, pkg, from, to string) string {
	t.Helper()
	apidiff, saved := harness.Tool(t, "apidiff", "apidiff"), filepath.Join(t.TempDir(), "api")
	output(t, from, apidiff, "-w", saved, pkg)
	return output(t, to, apidiff, "-incompatible", saved, pkg)
}

func TestNoExportedPackageChangedIncompatibly(t *testing.T) {
	const libraries = `{{if ne .Name "main"}}{{.ImportPath}}{{end}}`
	compared := 0
	for pkg := range strings.FieldsSeq(output(t, released.Source(t), "go", "list", "-f", libraries, "./...")) {
		if strings.Contains(pkg, "/internal/") || strings.Contains(pkg, "/localstack") {
			continue
		}
		compared++
		if changes := incompatible(t, pkg, released.Source(t), harness.Root()); changes != "" {
			t.Errorf("%s:\n%s", pkg, changes)
		}
	}
	if compared != 5 {
		t.Errorf("compared %d packages, and the release exports 5", compared)
	}
}

// What was added since the release is a removal on the way back.
func TestApidiffNoticesARemoval(t *testing.T) {
	harness.Contains(t, incompatible(t, "./shared/message", harness.Root(), released.Source(t)), "Policy.Requires: removed")
}
