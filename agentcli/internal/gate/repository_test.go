package gate

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule/template"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/toolcall"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

func (r rig) git(args ...string) {
	r.t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir, cmd.Env = r.Dir, harness.Env(string(r.Home))
	harness.Start(r.t, cmd).Wait().Want(0)
}

// committed returns a rig whose project is a repository with these files in its one commit.
func committed(t *testing.T, id string, files ...string) rig {
	asking, _ := template.Lookup(id)
	r := newRig(t, asking)
	for _, file := range files {
		r.write(file, "text")
	}
	r.write(".gitignore", ".env\ndist\n")
	r.git("init")
	r.git("remote", "add", "origin", "git@github.com:Acme/Shop.git")
	r.git("add", ".")
	r.git("commit", "-m", "one")
	return r
}

func (r rig) held(commands ...string) {
	r.t.Helper()
	for _, command := range commands {
		if v := r.bash(command).Verdict(); v.Outcome == rule.Allow {
			r.t.Errorf("%s runs", command)
		}
	}
}

func TestNothingThatGitTracksIsBuildOutput(t *testing.T) {
	r := committed(t, "deleting-files", "src/cmd/build/main.go", "internal/target/parse.go")
	r.Phone.SetRules(deleting)
	r.refresh()
	r.write("dist/a.js", "built")
	r.allows("rm -rf dist", "rm dist/*", "find . -name __pycache__ -delete")
	r.held("rm -rf src/cmd/build", "rm internal/target/parse.go", "rm internal/target/*.go", "find . -name build -delete")
}

func TestOnlyWhatGitCanRestoreIsRecoverable(t *testing.T) {
	files := []string{"a.txt", "edited.txt", "docs/a.md", "docs/b.md", "mixed/a.md", "app/[id]/page.tsx", "app/s"}
	for i := range 21 {
		files = append(files, fmt.Sprint("many/", i))
	}
	r := committed(t, "deleting-files", files...)
	for _, file := range []string{"edited.txt", "mixed/new.md", ".env", "staged.txt", "app/[slug]/new.tsx"} {
		r.write(file, "work")
	}
	r.git("add", "staged.txt")
	r.allows("rm a.txt", "git rm -r docs", "rm docs/*.md", "rm many/1*", "git worktree remove ../tree", "git branch -d done")
	r.allows("rm 'app/[id]/page.tsx'", "rm -r 'app/[id]'")
	r.held("rm -r 'app/[slug]'", "rm 'app/[slug]/new.tsx'")
	r.held("rm edited.txt", "rm staged.txt", "rm -r mixed", "rm .env", "rm -rf .git", "rm -r .", "rm missing.txt", "rm *.none", "rm -r many", "rm many/1*; rm many/[2-9]* many/0",
		"mv ~/photos/a.jpg a.txt && rm a.txt", "cp -r ~/photos docs/ && rm -r docs", "git worktree remove --force ../tree", "rm -r out/")

	forbid, _ := template.Lookup("deleting-files")
	forbid.Action = message.ActionNever
	r.Phone.SetRules(forbid)
	r.refresh()
	r.held("rm a.txt")
}

func TestWhatTheConversationMadeIsRecoverableUntilSomethingReplacesIt(t *testing.T) {
	r := committed(t, "deleting-files")
	old := time.Now().Add(-time.Hour)
	harness.Must(t, os.Chtimes(string(r.Home)+"/other/c", old, old))
	for _, name := range []string{"notes/a.md", "notes/b.md", "copied.txt", "moved.txt", "filled/a"} {
		r.Decide(t.Context(), r.tool("Write", map[string]any{"file_path": r.Dir + "/" + name}))
		r.write(name, "scratch")
	}
	r.Decide(t.Context(), r.tool("Edit", map[string]any{"file_path": r.Dir + "/notes/a.md"}))
	r.allows("rm -r notes", "rm copied.txt moved.txt")

	r.Decide(t.Context(), r.tool("Write", map[string]any{"file_path": r.Dir + "/src/main.go"}))
	r.write("src/main.go", "the owner's, and changed")
	r.gate().Examine("claude-code", host.Event{Dir: r.Dir, Session: r.Session}, toolcall.Command("Bash", "cp ~/photos/a.jpg copied.txt")).noteWrites(false)
	harness.Must(t, os.Rename(string(r.Home)+"/other/c", r.Dir+"/moved.txt"))
	r.write("filled/b", "the owner's")
	r.held("rm src/main.go", "rm copied.txt", "rm moved.txt", "rm -r filled")
	r.Session = "two"
	r.held("rm -r notes")
}

func TestRepliesAreFreeOnlyInTheRepositoryThatTheConversationBeganWith(t *testing.T) {
	r := committed(t, "public-comments")
	r.allows("gh pr comment 7 --body done", "gh pr review 7 --comment -b ok -R acme/shop")
	r.allows("gh pr comment $(gh pr view --json number -q .number) --body done")
	r.held("gh pr comment $(cat url) --body hi")
	r.held("gh pr comment 7 --body hi -R other/shop", "gh issue create -t a -b b", "gh pr create --fill")
	r.git("remote", "set-url", "origin", "https://github.com/other/shop")
	r.held("gh pr comment 7 --body hi")
}

func TestALookRunsNothingThatTheRepositoryConfigures(t *testing.T) {
	r := committed(t, "deleting-files", "a.txt", "build/b.txt")
	r.write(".gitattributes", "* filter=trap diff=trap\n")
	for _, key := range []string{"core.fsmonitor", "core.pager", "core.sshCommand", "filter.trap.clean", "filter.trap.process", "diff.trap.textconv"} {
		r.git("config", key, "touch "+r.Dir+"/ran;:")
	}
	r.write("build/b.txt", "changed")
	r.allows("rm a.txt")
	r.asks("rm -r build")
	if _, err := os.Stat(r.Dir + "/ran"); err == nil {
		t.Fatal("the repository's command ran")
	}
}

func TestTheCardLeadsWithWhatHoldsTheCallAndSaysWhatIsAtStake(t *testing.T) {
	r := committed(t, "deleting-files", "album/a.jpg")
	r.write("album/b.jpg", strings.Repeat("x", 2496))
	card := r.asks("rm -rf a.tmp b.tmp c.tmp d.tmp node_modules dist album")
	harness.Contains(t, card.ActionDescription+"|"+card.Stakes[0], "deletes album", "2 files, 2.5 KB; 1 is not in git")
	if want := (message.Origin{Host: "claude-code", Project: "~/build/shop", Branch: "feature", Conversation: "one"}); card.Origin != want ||
		strings.Contains(card.ActionDescription, ".tmp") || len(card.Exceptions) != 1 {
		t.Fatalf("the card is %s", card.Data)
	}
	harness.Contains(t, r.asks(`rm -r "$X"`).Stakes[0], "Could not tell")
	harness.Contains(t, r.asks("git clean -fd").Stakes[0], "Could not tell")

	r.Phone.SetRules(pushing)
	r.refresh()
	for range 3 {
		r.git("commit", "--allow-empty", "-m", "theirs")
	}
	r.git("update-ref", "refs/remotes/origin/main", "HEAD")
	r.git("reset", "HEAD~3")
	harness.Contains(t, r.asks("git push -f origin HEAD:main").Stakes[0], "Overwrites 3 commits on origin/main")
	harness.Contains(t, r.asks("git reset --hard HEAD~1 && git push -f origin HEAD:main").Stakes[0], "Could not tell")
}

func TestAConversationThatCannotBeRecordedHasNoRepositoryOfItsOwn(t *testing.T) {
	r := committed(t, "public-comments")
	harness.Must(t, os.WriteFile(r.Home.Path("conversations"), nil, 0o600))
	r.held("gh pr comment 7 --body hi")
}
