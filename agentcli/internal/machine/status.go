package machine

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/repo"
)

// listingLimit bounds the wait for git's answer.
const listingLimit = 2 * time.Second

func status(path string) effect.Status {
	path = Resolve(path)
	r := repo.Find(filepath.Dir(path))
	if r == "" {
		return effect.Untracked
	}
	ctx, cancel := context.WithTimeout(context.Background(), listingLimit)
	defer cancel()
	ids, _ := r.Committed(ctx, path) // What git does not list, it is not known to hold.
	id, tracked := ids[path]
	if !tracked {
		return effect.Untracked
	}
	if info, err := os.Lstat(path); err == nil && repo.Unchanged(path, info, id) {
		return effect.Committed
	}
	return effect.Changed
}
