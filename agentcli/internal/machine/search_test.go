package machine_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/program"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/search"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/machine"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

var tree = map[string]string{
	".gitignore":        ".env\n/build/\n*.log\n!keep.log\ndocs/**/draft*\n",
	".env":              "KEY=secret\n",
	".env.example":      "KEY=\n",
	"main.go":           "// TODO: read the key\n",
	"keep.log":          "key (a|b)\n",
	"run.log":           "KEY\n",
	"build/out.txt":     "KEY\n",
	"docs/a/b/draft.md": "KEY\n",
	"docs/guide.md":     "keyboard\n",
	"web/.gitignore":    "local/\n!debug.log\n",
	"web/build/a.ts":    "TODO KEY\n",
	"web/debug.log":     "KEY\n",
	"web/local/.env":    "KEY=other\n",
	"web/mine.txt":      "KEY\n",
}

// run runs a command that only reads, or sets up the test's own repository.
func run(t testing.TB, dir, command string) []string {
	t.Helper()
	cmd := exec.Command("sh", "-c", command)
	cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.Output()
	if err != nil && cmd.ProcessState.ExitCode() != 1 { // grep's status for no match
		t.Fatalf("%s: %v", command, err)
	}
	files := strings.Fields(strings.ReplaceAll(string(out), "./", ""))
	slices.Sort(files)
	return files
}

func project(t testing.TB) string {
	t.Helper()
	dir := machine.Resolve(t.TempDir())
	for name, text := range tree {
		harness.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		harness.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	run(t, dir, `git init -q --template= && mkdir .git/info && echo mine.txt > .git/info/exclude &&
		git add main.go docs/guide.md && git -c user.name=a -c user.email=a@a.test commit -qm a && echo key >> docs/guide.md`)
	return dir
}

// reached returns the files that a report's searches would show, if each were the only one restricted.
func reached(t *testing.T, dir string, r effect.Report) []string {
	t.Helper()
	var files []string
	for name := range tree {
		for _, f := range r.Accesses {
			if f.Search == nil {
				continue
			}
			file, sure := f.Search.Reaches(func(path string) bool { return path == dir+"/"+name })
			if !sure {
				t.Errorf("%s: not sure", f.Summary)
			}
			if file != "" {
				files = append(files, name)
			}
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

func TestASearchReachesWhatTheRealToolWould(t *testing.T) {
	dir := project(t)
	for command, oracle := range map[string]string{
		`grep -rn TODO .`:                                 `grep -rl TODO . --exclude-dir=.git`,
		`grep -r KEY= web`:                                `grep -rl KEY= web`,
		`grep -riw key *`:                                 `grep -rliw key *`,
		`grep -r 'secret\|(a|b)' .`:                       `grep -rl 'secret\|(a|b)' . --exclude-dir=.git`,
		`grep -rF '(a|b)'`:                                `grep -rlF '(a|b)' . --exclude-dir=.git`,
		`grep -rv KEY --include='*.md'`:                   `find docs -type f`,
		`grep -r KEY --exclude-dir=web --exclude='.env*'`: `grep -rl KEY . --exclude-dir=web --exclude-dir=.git --exclude='.env*'`,
		`git add -A`:                                      `git ls-files -om --exclude-standard`,
		`cd web && git add .`:                             `git ls-files -om --exclude-standard web`,
		`git add -f web`:                                  `git ls-files -om web`,
		`git commit -am a`:                                `git ls-files -m`,
		`git grep key`:                                    `git grep -l key`,
		`rg --hidden KEY`:                                 `git grep -l --untracked KEY`,
		`rg KEY`:                                          `echo web/build/a.ts web/debug.log`,
		`rg -g '.env*' KEY`:                               `echo .env .env.example`,
		`rg -uu secret`:                                   `echo .env`,
		`rg -l KEY; make | rg --hidden KEY`:               `true`,
		`tar czf /tmp/a.tgz --exclude local web`:          `find web -type f ! -path '*/local/*'`,
		`find . -type f | xargs grep secret`:              `echo .env`,
		`find web -name .env | xargs cat`:                 `echo web/local/.env`,
		`find . -type f -exec grep secret {} +`:           `echo .env`,
	} {
		got := reached(t, dir, program.Shell(command, machine.Env(dir, dir)))
		if want := run(t, dir, oracle); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", command, got, want)
		}
	}
}

func TestAHostsSearchToolHonoursIgnoreFilesAndGlobs(t *testing.T) {
	dir := project(t)
	for look, want := range map[effect.Grep]string{
		{Pattern: "key="}:                        ".env.example",
		{Pattern: "key=", NoIgnore: true}:        ".env .env.example web/local/.env",
		{Pattern: "todo", Include: "*.{ts,tsx}"}: "web/build/a.ts",
		{Pattern: "todo", Include: "!web"}:       "main.go",
		{Pattern: "key", NamesOnly: true}:        "",
	} {
		look.Dir = dir
		r := program.Examine(machine.Env(dir, dir), func(tool effect.Tool) { tool.Greps(look) })
		if got := strings.Join(reached(t, dir, r), " "); got != want {
			t.Errorf("%+v: got %q, want %q", look, got, want)
		}
	}
}

func TestPastItsBoundASearchIsNotSure(t *testing.T) {
	dir := project(t)
	env := machine.Env(dir, dir)
	one := env.ReadDir(dir+"/docs/a/b", 1)
	env.ReadDir = func(_ string, limit int) []os.DirEntry { return slices.Repeat(one, limit) }
	looked := 0
	_, sure := program.Shell("grep -r a .", env).Accesses[0].Search.Reaches(func(string) bool { looked++; return false })
	if sure || looked > search.MaxEntries {
		t.Errorf("sure is %v after %d files", sure, looked)
	}
}

func TestARepositoryIsDescribedWithoutRunningWhatItConfigures(t *testing.T) {
	dir := project(t)
	run(t, dir, `git remote add origin git@github.com:Me/Shop.git && git remote add upstream https://github.com/acme/shop &&
		echo '* filter=a' > .gitattributes && git config filter.a.clean 'touch ran' && git config core.fsmonitor 'touch ran'`)
	env := machine.Env(dir, dir)
	r := env.Git(dir + "/web")
	if r.Root != dir || !slices.Equal(r.Remotes, []string{"github.com/acme/shop", "github.com/me/shop"}) {
		t.Errorf("got %+v", r)
	}
	for file, want := range map[string]effect.Status{
		"main.go": effect.Committed, "docs/guide.md": effect.Changed, ".env": effect.Untracked, "docs": effect.Untracked,
	} {
		if got := env.Status(dir + "/" + file); got != want {
			t.Errorf("%s: got %v, want %v", file, got, want)
		}
	}
	if env.Exists(dir + "/ran") {
		t.Error("the repository's own command ran")
	}
}
