package install

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/claudecode"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/openclaw"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/plan"
)

const stateFolder = ".agent-constitution"

func adding(s Setup) Change   { return s }
func removing(s Setup) Change { return Removal(s) }

// scratch is a home folder with a workspace and an agentcli in it.
type scratch struct {
	*testing.T
	home string
}

func newScratch(t *testing.T, files map[string]string) scratch {
	t.Helper()
	for _, name := range []string{"OPENCLAW_HOME", "OPENCLAW_STATE_DIR", "OPENCLAW_CONFIG_PATH", "OPENCLAW_PROFILE", "OPENCLAW_WORKSPACE_DIR", "CLAUDE_CONFIG_DIR"} {
		t.Setenv(name, "")
	}
	s := scratch{t, t.TempDir()}
	s.write("my bin/agentcli", "#!/bin/sh\n")
	s.write("ws/notes.txt", "mine")
	for name, text := range files {
		s.write(name, text)
	}
	return s
}

func (s scratch) path(name string) string { return filepath.Join(s.home, name) }

func (s scratch) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s scratch) write(name, text string) {
	s.Helper()
	s.must(os.MkdirAll(filepath.Dir(s.path(name)), 0o750))
	s.must(os.WriteFile(s.path(name), []byte(text), 0o750))
}

func (s scratch) replace(name, old, with string) {
	s.Helper()
	text := s.files()[name]
	if !strings.Contains(text, old) {
		s.Fatalf("no %q in %s", old, name)
	}
	s.write(name, strings.ReplaceAll(text, old, with))
}

func (s scratch) load() Installation {
	s.Helper()
	in, err := Load(s.home, s.path(stateFolder))
	s.must(err)
	return in
}

func (s scratch) try(do func(Setup) Change, setup Setup) (Outcome, error) {
	setup.Workspace, setup.Binary = s.path(cmp.Or(setup.Workspace, "ws")), s.path("my bin/agentcli")
	return Apply(s.Context(), s.load(), do(setup))
}

func (s scratch) run(do func(Setup) Change, setup Setup) Outcome {
	s.Helper()
	outcome, err := s.try(do, setup)
	s.must(err)
	return outcome
}

// files returns every file and folder outside agentcli's own state.
func (s scratch) files() map[string]string {
	files := map[string]string{}
	s.must(fs.WalkDir(os.DirFS(s.home), ".", func(name string, _ fs.DirEntry, err error) error {
		if text, _ := os.ReadFile(s.path(name)); !strings.HasPrefix(name, stateFolder) {
			files[name] = string(text)
		}
		return err
	}))
	return files
}

func (s scratch) expect(want map[string]string) {
	s.Helper()
	got := s.files()
	for name, text := range got {
		if old, ok := want[name]; !ok || old != text {
			s.Errorf("%s is %q, want %q (%v)", name, text, old, ok)
		}
	}
	if len(got) < len(want) {
		s.Errorf("files were lost: %v", got)
	}
}

var usersFiles = map[string]string{
	"ws/AGENTS.md":            "\uFEFF# Mine\r\n\r\nNo final line break",
	"ws/HEARTBEAT.md":         "- water the plants\n",
	claudeFile:                "{\n    \"model\": \"x\",\n    \"big\": 12345678901234567890,\n    \"hooks\": {\n        \"PreToolUse\": [\n            {\"matcher\": \"Bash\", \"hooks\": [{\"type\": \"command\", \"command\": \"a && b\"}]}\n        ]\n    }\n}\n",
	".openclaw/openclaw.json": "// mine\n{\n  plugins: {\n    allow: ['voice'], // only these\n    entries: {\n      'rule-guard': { config: { rulesPath: '~/my-rules.md' } },\n    },\n  },\n}\n",
}

func TestSetupTwiceChangesNothingAndRemoveUndoesIt(t *testing.T) {
	for _, files := range []map[string]string{nil, usersFiles, {"ws/AGENTS.md": "", claudeFile: "{}\n"},
		{claudeFile: `{"hooks": {"PreToolUse": []}, "model": "x"}`, openClawFile: "{plugins: {entries: {}}}"}, {claudeFile: ""},
		{openClawFile: "{plugins: {$include: 'p.json5'}}", ".openclaw/p.json5": "{allow: ['voice']}"},
		{openClawFile: "{$include: ['p.json5']}", ".openclaw/p.json5": "{plugins: {allow: ['voice']}}"}} {
		for _, setup := range []Setup{{}, {Host: openclaw.Name}, {Host: claudecode.Name}, {Host: openclaw.Name, GuardOnly: true}, {Host: claudecode.Name, GuardOnly: true}} {
			for _, undo := range []Setup{setup, {}} {
				s := newScratch(t, files)
				before := s.files()
				if first := s.run(adding, setup); len(first.Changes) == 0 || (len(first.Hosts) == 1) != (setup.Host != "") {
					t.Errorf("%+v: %+v", setup, first)
				}
				installed := s.files()
				if again := s.run(adding, setup); len(again.Changes)+len(again.Hosts) > 0 || again.Recorded || !maps.Equal(s.files(), installed) {
					t.Errorf("%+v again: %+v", setup, again)
				}
				s.run(removing, undo)
				s.expect(before)
			}
		}
	}
}

func TestSetupKeepsWhatTheUserAddsLater(t *testing.T) {
	s := newScratch(t, nil)
	s.run(adding, Setup{Host: claudecode.Name})
	s.write("ws/AGENTS.md", "Above.\n\n"+s.files()["ws/AGENTS.md"]+"Below.\n")
	s.replace("ws/AGENTS.md", "overrides nothing", "is enough")
	s.replace(claudeFile, `"onFailure": "block"`, `"onFailure": "block"}, {"type": "command", "command": "mine"`)
	s.write("ws/skills/agent-constitution/mine.txt", "mine")
	s.run(adding, Setup{})
	if !strings.Contains(s.files()["ws/AGENTS.md"], "overrides nothing") {
		t.Error("our text was not restored")
	}
	s.run(removing, Setup{})
	files := s.files()
	settings := files[claudeFile]
	if files["ws/AGENTS.md"] != "Above.\nBelow.\n" || files["ws/skills/agent-constitution/mine.txt"] != "mine" ||
		!strings.Contains(settings, `"mine"`) || strings.Contains(settings, "agentcli") {
		t.Errorf("got %q", files)
	}
}

func TestSetupRefusesWhatItCannotParseAndWritesNothing(t *testing.T) {
	for _, c := range []struct{ host, name, text, cause string }{
		{claudecode.Name, claudeFile, "{\n\"a\": }", "line 2"},
		{claudecode.Name, claudeFile, "{ // note\n}", "not plain JSON"},
		{claudecode.Name, claudeFile, `{"hooks": []}`, "hooks should be an object"},
		{claudecode.Name, claudeFile, `{"hooks": {"PreToolUse": "x"}}`, "should be a list"},
		{openclaw.Name, ".openclaw/openclaw.json", "{plugins: {", "line 1"},
		{openclaw.Name, ".openclaw/openclaw.json", strings.Repeat(" ", plan.MaxFileMiB<<20+1), "16 MiB"},
		{"", "ws/AGENTS.md", "mine\n" + blockStart + "\nmine too", blockEnd},
		{"", "ws/AGENTS.md", "\xff\xfea\x00", "UTF-8"},
	} {
		s := newScratch(t, map[string]string{c.name: c.text})
		before := s.files()
		if _, err := s.try(adding, Setup{Host: c.host}); err == nil || !strings.Contains(err.Error(), c.cause) || !strings.Contains(err.Error(), c.name) {
			t.Errorf("%.30q: %v", c.text, err)
		}
		s.expect(before)
	}
}

func TestSetupKeepsLinksAndModes(t *testing.T) {
	s := newScratch(t, map[string]string{"ws/CLAUDE.md": "mine\n"})
	s.must(os.Symlink("CLAUDE.md", s.path("ws/AGENTS.md")))
	s.run(adding, Setup{})
	info, err := os.Lstat(s.path("ws/CLAUDE.md"))
	s.must(err)
	if info.Mode() != 0o750 || !strings.Contains(s.files()["ws/CLAUDE.md"], blockStart) {
		t.Errorf("CLAUDE.md has mode %v and holds %q", info.Mode(), s.files()["ws/CLAUDE.md"])
	}
}

func TestRemovingOneHostLeavesTheOther(t *testing.T) {
	for _, hosts := range [][2]string{{openclaw.Name, claudecode.Name}, {claudecode.Name, openclaw.Name}} {
		s := newScratch(t, nil)
		s.run(adding, Setup{Host: hosts[0]})
		one := s.files()
		s.run(adding, Setup{Host: hosts[1]})
		s.run(removing, Setup{Host: hosts[1]})
		s.expect(one)
	}
}

func TestRuleGuardAloneLeavesTheWorkspaceAlone(t *testing.T) {
	s := newScratch(t, nil)
	for _, change := range s.run(adding, Setup{Host: openclaw.Name, GuardOnly: true}).Changes {
		if !strings.Contains(change.Path, "/extensions/rule-guard/") && !strings.HasSuffix(change.Path, "openclaw.json") {
			t.Error(change.Path)
		}
	}
	if strings.Contains(s.files()[".openclaw/openclaw.json"], `"allow"`) {
		t.Error("setup started a list of allowed plugins")
	}
}

func TestTheStoredRecordOpensAndANewerOneIsRefused(t *testing.T) {
	in, err := Load("/home/owner", "testdata/v1")
	if err != nil || in.Binary != "/usr/local/bin/agentcli" || len(in.Workspaces[0].Hosts) != 2 || !in.Sites[0].Gate || !in.Sites[0].Markdown {
		t.Errorf("got %+v, %v", in, err)
	}
	in, err = Load("/home/owner", "testdata/v2")
	if err != nil || !in.AnswersPrompts("codex") || in.AnswersPrompts("gemini") || !in.workspace("/home/owner/shop").has("gemini") {
		t.Errorf("got %+v, %v", in, err)
	}
	if projects := in.projects(); len(projects) != 1 || projects[0].dir != "/home/owner/shop" || len(in.Created) != 11 {
		t.Errorf("got the projects %+v, and the files %q", projects, in.Created)
	}
	s := newScratch(t, map[string]string{stateFolder + "/installation.json": `{"version": 3, "workspaces": 7}`})
	if _, err := Load(s.home, s.path(stateFolder)); err == nil || !strings.Contains(err.Error(), "newer") {
		t.Errorf("got %v", err)
	}
}

func FuzzBlock(f *testing.F) {
	for _, text := range []string{"", "a", "a\n", "a\r\n\r\n", "\r", "\n\n", blockEnd + blockStart} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		added, err := withBlock(text, "ours")
		if err != nil || strings.Contains(text, blockStart) {
			return
		}
		again, _ := withBlock(added, "ours")
		if removed, _ := withBlock(added, ""); again != added || removed != text {
			t.Errorf("added %q, again %q, removed %q", added, again, removed)
		}
	})
}
