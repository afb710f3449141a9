package vault

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

const filePrefix = "agent-constitution-vault-"

// fileDir prefers the folder that is kept in memory, and emptied at logout.
func fileDir() string {
	runtime := os.Getenv("XDG_RUNTIME_DIR")
	if info, err := os.Stat(runtime); err != nil || !info.IsDir() {
		runtime = ""
	}
	dir, _ := filepath.Abs(cmp.Or(runtime, os.TempDir())) // An empty one means the default.
	return dir
}

// File returns the path of a private JSON file of the release's fields, which
// keeper removes when they stop being good.
func File(keeper *exec.Cmd, release Release) (string, error) {
	return handOver(keeper, message.UseGet, fileDir(), release)
}

func keepFile(ctx context.Context, j job, life lifetime, ready func(path string) error) error {
	file, err := os.CreateTemp(j.Dir, filePrefix+"*.json")
	if err == nil {
		defer os.Remove(file.Name())
		enc := json.NewEncoder(file)
		enc.SetEscapeHTML(false)
		err = errors.Join(enc.Encode(j.Fields), file.Close())
	}
	if err != nil {
		return fmt.Errorf("cannot write the release; check that %s has room and is writable: %w", j.Dir, err)
	}
	if err := ready(file.Name()); err != nil {
		return err
	}
	life.wait(ctx, 0)
	return nil
}

// Sweep removes the files of keepers that were killed before they could.
func Sweep(now time.Time) {
	dir := fileDir()
	entries, _ := os.ReadDir(dir) // The next sweep tries again.
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if strings.HasPrefix(entry.Name(), filePrefix) && entry.Type().IsRegular() &&
			!state.Within(path, now, message.ReleaseLife) {
			_ = os.Remove(path) // It may be another user's.
		}
	}
}
