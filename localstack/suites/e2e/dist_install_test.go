//go:build dist

package e2e

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

func distServe(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func distTestScript(t *testing.T, dist string) {
	path, home := filepath.Join(dist, "install.sh"), filepath.Join(t.TempDir(), "a home")
	harness.Start(t, exec.Command(harness.Tool(t, "lint", "shellcheck"), path)).Wait().Want(0)
	script, err := os.ReadFile(path)
	harness.Must(t, err)
	install := func(script []byte, from string, env ...string) harness.Result {
		cmd := exec.Command("sh")
		cmd.Stdin, cmd.Env = bytes.NewReader(script), append(harness.Env(home), append(env, "RELEASE_URL="+from)...)
		return harness.Start(t, cmd).Wait()
	}
	bin := filepath.Join(home, ".local", "bin")
	wantFiles := func(count int) {
		t.Helper()
		if files, _ := os.ReadDir(bin); len(files) != count {
			t.Fatalf("the folder holds %v", files)
		}
	}

	good := distServe(t, http.FileServer(http.Dir(dist)))
	// Another archive of the release is well formed, and not the one asked for.
	swapped := distServe(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.ServeFile(w, r, filepath.Join(dist, "agent-constitution_"+distVersion+"_lambda.tar.gz"))
	}))
	install(script, swapped).Want(1, "checksum", "nothing was installed")
	install(script, good+"/missing").Want(1, "could not download")
	install(script, good, "PREFIX="+path).Want(1, "cannot write")
	install(script[:bytes.Index(script, []byte(`  echo "Installed`))], good)
	wantFiles(0)

	install(script, good+"/").Want(0, distVersion, "not on your PATH", "agentcli init")
	if again := install(script, good, "PATH="+bin+":"+os.Getenv("PATH")).Want(0); strings.Contains(again.Stdout, "PATH") {
		t.Error(again.Stdout)
	}
	install(script, swapped).Want(1, "checksum")
	wantFiles(2)
	distMainJob(t, bin)
}

func distTestFormula(t *testing.T, dist string) {
	prefix := t.TempDir()
	brew := exec.Command("ruby", "testdata/brew.rb", filepath.Join(dist, "agent-constitution.rb"),
		distServe(t, http.FileServer(http.Dir(dist))), prefix)
	brew.Env = harness.Env(t.TempDir())
	harness.Start(t, brew).Wait().Want(0, "/releases/download/"+distVersion+"/", "2 assertions")
	for _, file := range []string{"bin/relay", "bash_completion/agentcli", "zsh_completion/_relay", "doc/docs/self-hosting.md"} {
		_, err := os.Stat(filepath.Join(prefix, file))
		harness.Must(t, err)
	}
}

// The module comes from a tagged clone, by way of git, and its dependencies from this machine's cache.
func TestDistGoInstallNeedsNoCloneAndKnowsItsVersion(t *testing.T) {
	const module = "github.com/agentconstitution/agent-constitution"
	dir := t.TempDir()
	run := func(env []string, args ...string) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", cmd, err, out)
		}
		return strings.TrimSpace(string(out))
	}
	run(nil, "go", "-C", harness.Root(), "mod", "download")
	run(nil, "git", "clone", "-q", "--bare", harness.Root(), "origin")
	run(nil, "git", "-C", "origin", "tag", distVersion)
	env := []string{
		"GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url.file://" + dir + "/origin.insteadOf", "GIT_CONFIG_VALUE_0=https://" + module,
		"GOPRIVATE=" + module, "GOSUMDB=off", "GOPROXY=file://" + run(nil, "go", "env", "GOMODCACHE") + "/cache/download",
		"GOMODCACHE=" + dir + "/modules", "GOBIN=" + dir + "/bin", "GOFLAGS=-modcacherw -trimpath", "CGO_ENABLED=0",
	}
	run(env, "go", "install", module+"/agentcli@"+distVersion, module+"/infra/relay@"+distVersion)
	distMainJob(t, filepath.Join(dir, "bin"))
}
