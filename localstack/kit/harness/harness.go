// Package harness runs the real binaries in tests: a relay on loopback, an agent
// in a scratch home, and a phone paired with it. Everything that it starts ends
// with the test. It makes no promise of stability.
package harness

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"
)

// Patience is how long a test waits for an event before it fails. It is far
// above what a loaded machine needs, and costs nothing when the event comes.
const Patience = 2 * time.Minute

var root = sync.OnceValue(func() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
})

// Root returns the checkout's top folder.
func Root() string { return root() }

var build = sync.OnceValues(func() (string, error) {
	bin := filepath.Join(Root(), "build", "test")
	if err := os.MkdirAll(bin, 0o755); err != nil {
		return "", err
	}
	lock := flock.New(bin + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	// go test caches a result until something that the test looked at changes.
	for _, dir := range []string{"agentcli", "shared", "infra", "localstack", "app/dist"} {
		_ = filepath.WalkDir(filepath.Join(Root(), dir), func(string, fs.DirEntry, error) error { return nil })
	}
	compile := exec.Command("make", "-s", "-C", Root(), "build", "BIN="+bin, "VERSION=test")
	if out, err := compile.CombinedOutput(); err != nil {
		return "", fmt.Errorf("make build: %w\n%s", err, out)
	}
	return bin, nil
})

// Bin returns the path of agentcli, relay or testphone, built as for a release.
func Bin(t testing.TB, name string) string {
	t.Helper()
	bin, err := build()
	Must(t, err)
	return filepath.Join(bin, name)
}

// Tool returns the path of a program that localstack/tools.sh installed.
func Tool(t testing.TB, tool, program string) string {
	t.Helper()
	path := filepath.Join(Root(), ".tools", tool, "bin", program)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%v; run localstack/tools.sh %s", err, tool)
	}
	return path
}

// Must fails the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Context ends with the test, or after Patience.
func Context(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), Patience)
	t.Cleanup(cancel)
	return ctx
}

// Eventually waits for something that gives no event to wait on.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Patience); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// Contains fails the test unless text holds every one of parts.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("want %q in:\n%s", part, text)
		}
	}
}

// Env returns an environment with nothing of the user's but PATH, in which no
// AWS SDK can find an account.
func Env(home string) []string {
	return []string{
		"HOME=" + home, "PATH=" + os.Getenv("PATH"), "AWS_EC2_METADATA_DISABLED=true", "AWS_REGION=us-east-1",
		"AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test", "AWS_ENDPOINT_URL=http://127.0.0.1:1",
	}
}
