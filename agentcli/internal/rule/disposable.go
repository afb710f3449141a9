package rule

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// maxRestored is how many committed files one call may delete as recoverable.
const maxRestored = 20

var (
	temporarySuffixes = []string{".tmp", ".swp", "/.DS_Store", "/.git/index.lock"}
	// toolOutput are names that only a tool gives.
	toolOutput = []string{
		"node_modules", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".tox", ".nox", "htmlcov",
		".coverage", ".nyc_output", ".next", ".nuxt", ".svelte-kit", ".turbo", ".parcel-cache", ".vite",
		".eslintcache", ".dart_tool", ".zig-cache", "CMakeFiles", "CMakeCache.txt", "coverage.out", "coverage.xml",
		"playwright-report", "storybook-static",
	}
	toolOutputSuffixes = []string{".pyc", ".pyo", ".o", ".class", ".egg-info", ".tsbuildinfo"}
	// projectOutput are everyday words, which mean build output only within the project at hand.
	projectOutput = []string{
		"build", "_build", "dist", "out", "target", "obj", "coverage", "test-results", ".gradle", ".venv",
	}
)

func deletionSwitches() []string {
	return []string{message.FreeTemporary, message.FreeBuildOutput, message.FreeRecoverable}
}

// disposable reports whether one of a rule's switches frees the deletion of a resolved path.
func (j *judge) disposable(r Rule, path string) bool {
	return r.frees(message.FreeTemporary) && j.temporary(path) ||
		r.frees(message.FreeBuildOutput) && j.buildOutput(path) ||
		r.frees(message.FreeRecoverable) && j.recoverable(path)
}

func (j *judge) temporary(path string) bool {
	return hasSuffix(path, temporarySuffixes) || j.inTemp(path)
}

// inTemp reports whether a path is in a temporary folder. A home, a workspace or
// a project is not, even where it lives in one.
func (j *judge) inTemp(path string) bool {
	return slices.ContainsFunc(append(macTemp(path), j.Temp...), func(root string) bool {
		if root = j.resolve(root); root == "/" || !inside(root, path) {
			return false
		}
		kept := []string{j.Home, j.Workspace}
		if project := j.theProject(); project.dir != root && (project.isRepository || j.Start != "") {
			kept = append(kept, project.dir)
		}
		return !slices.ContainsFunc(kept, func(kept string) bool {
			kept = j.resolve(kept)
			return contains(root, kept) &&
				(contains(kept, path) || contains(filepath.Clean(fixedPart(path)), kept) && mayHold(path, kept))
		})
	})
}

// macTemp returns the temporary folder of a macOS user that holds a path. A host may not pass it on as TMPDIR.
func macTemp(path string) []string {
	root, _, found := strings.Cut(path, "/T/")
	isTemp, _ := filepath.Match("/var/folders/*/*", strings.TrimPrefix(root, "/private"))
	if !found || !isTemp || isGlob(root) {
		return nil
	}
	return []string{root + "/T"}
}

// buildOutput reports whether a resolved path is well-known build output. Nothing that git tracks is.
func (j *judge) buildOutput(path string) bool { return j.namedAsOutput(path) && !j.Disk.Tracked(path) }

// namedAsOutput counts only the names below the project, so that a project which
// itself lives in a folder called build is not all free.
func (j *judge) namedAsOutput(path string) bool {
	base := j.projectAt(j.call.Dir).dir
	inProject := base != "" && inside(base, path)
	if !inProject {
		base = j.resolve(j.Home)
	}
	if !inside(base, path) {
		return false
	}
	return slices.ContainsFunc(elements(path[len(base):]), func(name string) bool {
		return slices.Contains(toolOutput, name) || hasSuffix(name, toolOutputSuffixes) ||
			inProject && slices.Contains(projectOutput, name)
	})
}

// recoverable reports whether deleting a resolved path loses nothing, along with
// all else that the call deletes.
func (j *judge) recoverable(path string) bool {
	if j.restored == nil {
		j.restored = j.findRecoverable()
	}
	_, ok := j.restored[path]
	return ok
}

// findRecoverable looks at the whole call at once, so that the limit on files
// does not depend on which rule asks first.
func (j *judge) findRecoverable() map[string]int {
	found, total := map[string]int{}, 0
	for _, f := range j.call.Findings {
		if f.Effect != effect.Delete {
			continue
		}
		for _, t := range f.Targets {
			places, known := j.places(t)
			if !known || strings.Contains(t.Value, "**") {
				continue
			}
			existing := places
			if isGlob(t.Value) {
				matches, _ := j.expand(t.Value)
				existing = j.placesOf(matches...)
			}
			for _, path := range places {
				if _, seen := found[path]; seen || len(existing) == 0 || j.filledByCall(path) {
					continue
				}
				if !slices.Contains(existing, path) {
					found[path] = 0 // The pattern itself, whose matches are each judged.
				} else if committed, ok := j.Disk.Recoverable(path); ok {
					found[path], total = committed, total+committed
				}
			}
		}
	}
	if total > maxRestored {
		maps.DeleteFunc(found, func(_ string, committed int) bool { return committed > 0 })
	}
	return found
}

// filledByCall reports whether the call itself may put something at a path
// before it deletes it, which a look at the disk would not show.
func (j *judge) filledByCall(path string) bool {
	path = filepath.Clean(fixedPart(path))
	return j.call.Has(effect.Opaque) || slices.ContainsFunc(j.call.Accesses, func(f effect.Finding) bool {
		return f.Effect == effect.Write && !f.Fresh && !f.Gone && !allTargets(f.Targets, func(t effect.Target) bool {
			return j.everyPlace(t, func(written string) bool {
				written = filepath.Clean(fixedPart(written))
				return !contains(written, path) && !contains(path, written)
			})
		})
	})
}

func hasSuffix(s string, suffixes []string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(s, suffix) })
}
