//go:build dist

package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

const distVersion = "v0.0.0-test"

// distMake runs make in a new clone of the last commit, and returns the clone.
// It builds for this machine alone, since no other's binaries could be run.
func distMake(t *testing.T, umask string, args ...string) string {
	t.Helper()
	clone := filepath.Join(t.TempDir(), "clone")
	const script = `umask "$1" && git clone -q "$2" "$3" && cd "$3" && shift 3 && make "$@"`
	args = append([]string{"-c", script, "sh", umask, harness.Root(), clone,
		"VERSION=" + distVersion, "PLATFORMS=" + runtime.GOOS + "_" + runtime.GOARCH, "FUNCTION_ARCH=" + runtime.GOARCH}, args...)
	if out, err := exec.CommandContext(t.Context(), "sh", args...).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return clone
}

// distMainJob pairs, approves and denies with the relay and agentcli in bin, in an empty home.
func distMainJob(t *testing.T, bin string) {
	agent := harness.NewAgent(t)
	start := func(program string, args ...string) *harness.Process {
		return harness.Start(t, agent.Exec(filepath.Join(bin, program), args...))
	}
	start("agentcli", "--version").Wait().Want(0, distVersion)
	start("relay", "--version").Wait().Want(0, distVersion)

	relay := start("relay", "--listen", "127.0.0.1:0")
	relay.Await("#key=")
	_, link, _ := strings.Cut(strings.TrimSpace(relay.Stdout()), "setup link: ")
	url, key, _ := strings.Cut(link, "/#key=")
	testphone := func(args ...string) *harness.Process {
		return harness.Start(t, agent.Exec(harness.Bin(t, "testphone"), append([]string{"--dir", "phone"}, args...)...))
	}
	pairing := testphone("pair", "--relay", url, "--key", key)
	start("agentcli", "pair", pairing.FirstLine(), "--relay", url).Wait().Want(0)
	pairing.Wait().Want(0)

	testphone("answer", "by-text", "--count", "2")
	start("agentcli", "check", "--rule", "Deploy", "--action", "please-approve", "--json").Wait().Want(0, `"approved"`)
	start("agentcli", "check", "--rule", "Deploy", "--action", "something else", "--json").Wait().Want(1, `"denied"`)
}

func TestDistIsReproducibleAndItsArchiveDoesTheMainJob(t *testing.T) {
	read := func(clone, name string) []byte {
		data, err := os.ReadFile(filepath.Join(clone, "dist", name))
		harness.Must(t, err)
		return data
	}
	clone, other := distMake(t, "022", "dist"), distMake(t, "077", "dist")
	sums := string(read(clone, "SHA256SUMS"))
	if again := string(read(other, "SHA256SUMS")); again != sums {
		t.Errorf("two builds differ:\n%s%s", sums, again)
	}

	unpacked, release := t.TempDir(), "agent-constitution_"+distVersion+"_"
	host := release + runtime.GOOS + "_" + runtime.GOARCH
	for folder, files := range map[string][]string{
		host:               {"LICENSE", "relay.service", "docs/self-hosting.md", "completions/agentcli.bash", "completions/_agentcli", "completions/relay.fish"},
		release + "lambda": {"template.yaml", "build/functions/push.zip"},
	} {
		name := folder + ".tar.gz"
		harness.Contains(t, sums, fmt.Sprintf("%x  %s\n", sha256.Sum256(read(clone, name)), name))
		harness.Start(t, exec.Command("tar", "-xzf", filepath.Join(clone, "dist", name), "-C", unpacked)).Wait().Want(0)
		for _, file := range files {
			if info, err := os.Stat(filepath.Join(unpacked, folder, file)); err != nil || info.Size() == 0 {
				t.Errorf("%s lacks %s", name, file)
			}
		}
	}
	t.Run("install.sh", func(t *testing.T) { distTestScript(t, filepath.Join(clone, "dist")) })
	t.Run("the formula", func(t *testing.T) { distTestFormula(t, filepath.Join(clone, "dist")) })
	harness.Must(t, os.RemoveAll(clone))
	distMainJob(t, filepath.Join(unpacked, host))
}

func TestDistMakeInstallFromACloneDoesTheMainJob(t *testing.T) {
	prefix := filepath.Join(t.TempDir(), "a prefix")
	harness.Must(t, os.RemoveAll(distMake(t, "022", "install", "PREFIX="+prefix)))
	distMainJob(t, filepath.Join(prefix, "bin"))
}
