package install

import (
	"os"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/all"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/claudecode"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/plan"
)

func (s scratch) apply(change Change) {
	s.Helper()
	_, err := Apply(s.Context(), s.load(), change)
	s.must(err)
}

func TestUninstallFindsHooksWhoseRecordWasLost(t *testing.T) {
	s := newScratch(t, usersFiles)
	var hosts []string
	for _, h := range all.Installers() {
		hosts = append(hosts, h.Name())
	}
	before := s.files()
	s.apply(Init{Hosts: hosts, Binary: s.path("my bin/agentcli")})
	s.must(os.RemoveAll(s.path(stateFolder)))
	s.apply(Uninstall{})
	for name, text := range s.files() {
		if old, ok := before[name]; ok && old != text || !ok && strings.Contains(text, "agent") {
			t.Errorf("%s holds %q", name, text)
		}
	}
}

func TestUninstallLeavesAloneWhatWasNeverOurs(t *testing.T) {
	s := newScratch(t, map[string]string{
		claudeFile: "{ broken", ".cursor/hooks.json": `{"version": 1, "hooks": {}}`,
		".openclaw/extensions/rule-guard/index.js": "// Another plugin of that name.",
	})
	before := s.files()
	s.apply(Uninstall{})
	s.expect(before)
}

func TestUninstallKeepsTheUsersRulesAndTheirCopies(t *testing.T) {
	kept := []string{"sets/work", "rules.toml.bak", "home.toml", ".git/HEAD"}
	s := newScratch(t, map[string]string{stateFolder + "/history.jsonl": "{}"})
	for _, name := range kept {
		s.write(stateFolder+"/"+name, "# mine")
	}
	s.must(os.Symlink("sets/work", s.load().RulesPath()))
	s.apply(Uninstall{})
	s.must(Forget(s.load()))
	for _, name := range append(kept, "rules.toml") {
		_, err := os.Stat(s.path(stateFolder + "/" + name))
		s.must(err)
	}
	if plan.Exists(s.path(stateFolder + "/history.jsonl")) {
		t.Error("the history stayed")
	}
}

func TestACommandMeansTheWorkspaceThatItIsRunIn(t *testing.T) {
	s := newScratch(t, map[string]string{
		"ws/.git/worktrees/tree/HEAD": "", "tree/.git": "gitdir: ../ws/.git/worktrees/tree", "other/notes.txt": "",
	})
	for _, name := range []string{"ws", "old", "last"} {
		s.run(adding, Setup{Host: claudecode.Name, Workspace: name})
	}
	s.must(os.Rename(s.path("old"), s.path("moved")))
	s.must(os.Symlink("ws", s.path("link")))
	for dir, want := range map[string]string{"ws/skills": "ws", "link/skills": "ws", "tree": "ws", "moved/skills": "moved"} {
		if got := s.load().MeantFrom(s.path(dir)); got != s.path(want) {
			t.Errorf("in %s, %q is meant", dir, got)
		}
	}
	if got := s.load().MeantFrom(s.path("other")); got != "" {
		t.Errorf("outside any workspace, %q is meant", got)
	}
}
