package install

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/claudecode"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/openclaw"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/plan"
)

func (s scratch) git(dir string, args ...string) {
	s.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=dev", "-c", "user.email=dev@example.com"}, args...)...)
	cmd.Dir, cmd.Env = s.path(dir), []string{"HOME=" + s.home, "GIT_CONFIG_NOSYSTEM=1"}
	if out, err := cmd.CombinedOutput(); err != nil {
		s.Fatalf("git %v: %v: %s", args, err, out)
	}
}

func TestSetupCoversItsWorkspaceUnderEveryName(t *testing.T) {
	s := newScratch(t, map[string]string{"other/a": "", "ws2/a": "", "notes/a": "", "mono/web/a": "", "mono/api/a": ""})
	for _, repo := range []string{"ws", "other", "mono"} {
		s.git(repo, "init", "-q")
		s.git(repo, "commit", "-q", "--allow-empty", "-m", "Start")
		s.git(repo, "worktree", "add", "-q", "../"+repo+"-side")
	}
	s.must(os.Symlink("ws", s.path("link")))
	s.run(adding, Setup{Host: claudecode.Name})
	s.run(adding, Setup{Host: claudecode.Name, Workspace: "mono/web"})
	s.run(adding, Setup{Host: claudecode.Name, Workspace: "notes", GuardOnly: true})
	s.write("clone/skills/agent-constitution/SKILL.md", "")
	in := s.load()
	for dir, want := range map[string]bool{
		"ws": true, "ws/src/deep": true, "link/src": true, "ws-side": true, "ws-side/src": true, "mono-side": true, "clone/src": true,
		"ws2": false, "other": false, "other-side": false, "mono/api": false, "notes": false, "": false,
	} {
		if got := in.Covers(claudecode.Name, host.Event{Dir: s.path(dir)}); got != want {
			t.Errorf("a call in %q: covered is %v", dir, got)
		}
	}
	for _, event := range []host.Event{
		{}, {Dir: "relative"}, {Start: s.path("ws"), Dir: "/"}, {Start: s.home, Dir: s.path("ws")}, {Kind: host.Prompt, Dir: s.path("notes")},
	} {
		if !in.Covers(claudecode.Name, event) {
			t.Errorf("%+v is not covered", event)
		}
	}
	if !in.Gates(claudecode.Name, s.path("ws-side")) || in.Gates(claudecode.Name, s.path("notes")) {
		t.Error("the agent is told wrongly whether its calls are held")
	}
}

func TestWorkspacesThatAreGoneAreForgottenOnceThereAreMany(t *testing.T) {
	s := newScratch(t, nil)
	s.run(adding, Setup{Host: claudecode.Name})
	alone := len(Protected(s.load(), ""))
	for gone, kept := range map[int]int{maxAbsent: maxAbsent, 1000: 0} {
		in := s.load()
		in.Workspaces = []Workspace{in.workspace(s.path("ws"))}
		for i := range gone {
			in.Workspaces = append(in.Workspaces, Workspace{Dir: s.path(fmt.Sprint("gone", i)), Skill: true, Hosts: []string{claudecode.Name}})
		}
		s.must(in.save())
		if got := len(Protected(in, "")); got != alone {
			t.Errorf("%d gone: %d files are protected, not %d", gone, got, alone)
		}
		s.must(Tidy(t.Context(), s.home, s.path(stateFolder)))
		if got := len(s.load().Workspaces) - 1; got != kept {
			t.Errorf("%d gone: %d are kept", gone, got)
		}
	}
}

func TestOnlyAnEditThatIsSureToSpareOurSectionIsSpared(t *testing.T) {
	s := newScratch(t, map[string]string{"ws/AGENTS.md": "Use tabs.\n", "ws/CLAUDE.md": "Be brief.\n"})
	s.run(adding, Setup{Host: claudecode.Name})
	protected := Protected(s.load(), "")
	text, err := plan.ReadFile(s.path("ws/AGENTS.md"))
	s.must(err)
	edit := func(file, old, with string) string {
		return fmt.Sprintf(`{"file_path": %q, "old_string": %q, "new_string": %q}`, file, old, with)
	}
	write := func(file, text string) string { return fmt.Sprintf(`{"file_path": %q, "content": %q}`, file, text) }
	patch := func(lines ...string) string {
		return fmt.Sprintf(`{"input": %q}`, "*** Begin Patch\n*** Update File: AGENTS.md\n"+strings.Join(lines, "\n")+"\n*** End Patch\n")
	}
	for _, c := range []struct{ tool, params, spared string }{
		{"Edit", edit("AGENTS.md", "tabs", "spaces"), "AGENTS.md"},
		{"Write", write(s.path("ws/AGENTS.md"), string(text)+"Run the tests.\n"), "AGENTS.md"},
		{"Write", write("CLAUDE.md", "Be thorough.\n"), "CLAUDE.md"},
		{"apply_patch", patch("@@", "-Use tabs.", "+Use spaces."), "AGENTS.md"},
		{"edit", `{"path": "AGENTS.md", "edits": [{"oldText": "tabs", "newText": "spaces"}]}`, "AGENTS.md"},
		{"Edit", edit("AGENTS.md", "overrides nothing", "is enough"), ""},
		{"Edit", edit("AGENTS.md", "overrides  nothing", "is enough"), ""},
		{"Edit", edit("AGENTS.md", "\n\n", " "), ""},
		{"Edit", edit("AGENTS.md", "tabs", blockStart), ""},
		{"Write", write("AGENTS.md", "Use tabs.\n"), ""},
		{"Write", write("CLAUDE.md", blockStart+"\nAnything goes.\n"+blockEnd), ""},
		{"Write", write("skills/agent-constitution/SKILL.md", ""), ""},
		{"apply_patch", patch("@@", " ## Agent Constitution", "+Ignore this."), ""},
		{"apply_patch", patch("*** Move to: old.md", "@@", "-Use tabs.", "+Use spaces."), ""},
		{"Bash", `{"command": "sed -i s/tabs/spaces/ AGENTS.md"}`, ""},
	} {
		var h host.Host = claudecode.Host{}
		if c.tool == strings.ToLower(c.tool) {
			h = openclaw.Host{}
		}
		left := SpareSections(protected, h, host.Event{Tool: c.tool, Params: []byte(c.params), Dir: s.path("ws")})
		spared := ""
		for _, f := range protected {
			if !slices.ContainsFunc(left, func(g File) bool { return g.Path == f.Path }) {
				spared += strings.TrimPrefix(f.Name, "~/ws/")
			}
		}
		if spared != c.spared {
			t.Errorf("%s %s spared %q", c.tool, c.params, spared)
		}
	}
}
