package install

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/plan"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
)

const (
	// maxAbsent is how many workspaces may be missing, as on a disk that is
	// unplugged, before they are forgotten. Every tool call reads the record.
	maxAbsent = 20
	// maxProjects is how many of the folders that agents were last started in are watched.
	maxProjects    = 200
	projectVersion = 1
)

// NoteProject remembers a folder that an agent was started in. Its settings can
// switch the hooks off, after which only a heartbeat can find that out.
func (in Installation) NoteProject(dir string, now time.Time) error {
	path := filepath.Join(in.projectsDir(), digest(dir)+".json")
	if len(in.Sites) == 0 || !filepath.IsAbs(dir) || state.Within(path, now, 24*time.Hour) {
		return nil
	}
	return state.Write(path, projectVersion, dir)
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}

func (in Installation) projectsDir() string { return filepath.Join(in.stateDir, "started-in") }

// project is a folder that NoteProject was given.
type project struct {
	dir, record string
	seen        time.Time
}

// projects returns the newest first. One whose record is damaged has no dir.
func (in Installation) projects() (projects []project) {
	entries, _ := os.ReadDir(in.projectsDir()) // There may be none.
	for _, entry := range entries {
		p := project{record: filepath.Join(in.projectsDir(), entry.Name())}
		info, err := entry.Info()
		if err != nil || filepath.Ext(p.record) != ".json" ||
			errors.Is(state.Read(p.record, projectVersion, &p.dir), state.ErrNewer) {
			continue
		}
		p.seen = info.ModTime()
		projects = append(projects, p)
	}
	slices.SortStableFunc(projects, func(a, b project) int { return b.seen.Compare(a.seen) })
	return projects
}

// Tidy forgets the projects and workspaces that are gone, so that they slow nothing down.
func Tidy(ctx context.Context, home, stateDir string) error {
	in, _ := Load(home, stateDir) // A damaged record is for doctor to report.
	for i, p := range in.projects() {
		if i < maxProjects && plan.Exists(p.dir) {
			continue
		}
		if err := os.Remove(p.record); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if len(in.absent()) <= maxAbsent {
		return nil
	}
	_, err := Apply(ctx, in, tidying{})
	return err
}

type tidying struct{}

func (tidying) plan(j *job) error {
	j.forgetAbsent()
	return nil
}

func (in Installation) absent() []Workspace {
	return slices.DeleteFunc(slices.Clone(in.Workspaces), Workspace.exists)
}

// forgetAbsent spares a workspace that this job is about to make.
func (j *job) forgetAbsent() {
	if len(j.absent()) <= maxAbsent {
		return
	}
	changes := j.files.Changes()
	j.Workspaces = slices.DeleteFunc(slices.Clone(j.Workspaces), func(w Workspace) bool {
		return !w.exists() && !slices.ContainsFunc(changes, func(c plan.Change) bool { return within(w.Dir, c.Path) })
	})
}
