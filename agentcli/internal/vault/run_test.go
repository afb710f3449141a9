package vault

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

func TestStreamsThatGoToOneFileKeepTheirOrderAndOneMask(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "out"))
	must(t, err)
	defer file.Close()
	code, err := Run(exec.Command("sh", "-c", "echo a; echo b >&2; printf 42424242; echo 42424242 >&2; printf 42"), card(), file, file)
	if got, _ := os.ReadFile(file.Name()); code != 0 || string(got) != "a\nb\n[VAULT_NUMBER]\n42" {
		t.Errorf("got %q, exit %d (%v)", got, code, err)
	}
}

func TestRunEndsThoughTheCommandLeftSomethingRunning(t *testing.T) {
	t.Parallel()
	var stdout, stderr strings.Builder
	code, err := Run(exec.Command("sh", "-c", "sleep 3600 & echo $!; exit 3"), card(), &stdout, &stderr)
	pid, _ := strconv.Atoi(strings.TrimSpace(stdout.String()))
	if code != 3 || pid <= 0 {
		t.Fatalf("got %q, exit %d (%v)", stdout.String(), code, err)
	}
	must(t, syscall.Kill(pid, syscall.SIGKILL))
}

func TestACommandCannotDumpItsCore(t *testing.T) {
	must(t, ForbidCoreDumps())
	var stdout, stderr strings.Builder
	if _, err := Run(exec.Command("sh", "-c", "ulimit -H -c"), card(), &stdout, &stderr); stdout.String() != "0\n" {
		t.Errorf("the limit is %q (%v)", stdout.String(), err)
	}
}

func TestOutputThatNobodyReadsIsNeverChangedSilently(t *testing.T) {
	for printed, want := range map[string]string{
		`\0\377737\0`:  "binary, and is now DAMAGED: [VAULT_CVV]",
		`cvv=737\n`:    "went to a file, with [VAULT_CVV]",
		`\0\37717378 `: "",
	} {
		file, err := os.Create(filepath.Join(t.TempDir(), "out"))
		must(t, err)
		var stderr strings.Builder
		_, err = Run(exec.Command("printf", printed), map[string]string{"cvv": "737"}, file, &stderr)
		must(t, errors.Join(err, file.Close()))
		if got := stderr.String(); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: stderr has %q, want %q", printed, got, want)
		}
	}
}
