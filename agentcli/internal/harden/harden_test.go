package harden

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/claudecode"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

const requirementsFile = "etc/codex/requirements.toml"

func newChange(t *testing.T, files map[string]string) Change {
	t.Helper()
	c := Change{Root: Root(t.TempDir()), Hosts: Names(), Binary: filepath.Join(t.TempDir(), "agentcli")}
	harness.Must(t, os.WriteFile(c.Binary, []byte("#!/bin/sh\n"), 0o700))
	for name, text := range files {
		write(t, c, name, text)
	}
	return c
}

func write(t *testing.T, c Change, name, text string) {
	t.Helper()
	harness.Must(t, os.MkdirAll(filepath.Dir(c.Root.path(name)), 0o755))
	harness.Must(t, os.WriteFile(c.Root.path(name), []byte(text), 0o644))
}

func tree(t *testing.T, c Change) map[string]string {
	t.Helper()
	files := map[string]string{}
	harness.Must(t, fs.WalkDir(os.DirFS(string(c.Root)), ".", func(name string, _ fs.DirEntry, err error) error {
		text, _ := os.ReadFile(c.Root.path(name))
		files[name] = string(text)
		return err
	}))
	return files
}

func apply(t *testing.T, c Change) Outcome {
	t.Helper()
	outcome, err := Apply(c)
	harness.Must(t, err)
	return outcome
}

func problems(t *testing.T, root Root) (text string) {
	t.Helper()
	hooks, err := root.Inspect()
	harness.Must(t, err)
	for _, hook := range hooks {
		for _, problem := range hook.Problems {
			text += problem.What + "\n"
		}
	}
	return text
}

func TestHardenMergesRepeatsNothingAndIsUndone(t *testing.T) {
	const admins = "# Ours\nallowed_web_search_modes = ['cached']\n\n[ features ] # locked\nmemories = false\n\n" +
		"[[hooks.PreToolUse]]\n[[hooks.PreToolUse.hooks]]\ntype = 'command'\ncommand = 'audit'\n"
	for _, files := range []map[string]string{
		nil,
		{requirementsFile: ""},
		{requirementsFile: admins, "etc/claude-code/managed-settings.json": "{}"},
		{requirementsFile: "\uFEFF" + strings.ReplaceAll(strings.TrimSpace(admins), "\n", "\r\n")},
		{requirementsFile: "features.hooks = true"},
	} {
		c := newChange(t, files)
		before := tree(t, c)
		apply(t, c)
		after := tree(t, c)
		values, err := parseTOML([]byte(after[requirementsFile]))
		if err != nil || values["features"].(object)["hooks"] != true || values["default_permissions"] != profile {
			t.Errorf("%v in:\n%s", err, after[requirementsFile])
		}
		for name, text := range after {
			if strings.Contains(text, string(c.Root)) {
				t.Errorf("%s names the root", name)
			}
		}
		if again := apply(t, c); len(again.Changes) > 0 || problems(t, c.Root) != "" {
			t.Errorf("again: %d changes, and %s", len(again.Changes), problems(t, c.Root))
		}
		for _, name := range Names() {
			apply(t, Change{Root: c.Root, Hosts: []string{name}, Remove: true})
			if got := problems(t, c.Root); got != "" {
				t.Errorf("without %s: %s", name, got)
			}
		}
		if got := tree(t, c); !maps.Equal(got, before) {
			t.Errorf("left %q, want %q", got, before)
		}
	}
}

func TestHardenDoesNotOverruleTheAdmin(t *testing.T) {
	for text, cause := range map[string]string{
		"[features]\nhooks = false":             "hooks = false",
		"default_permissions = ':read-only'":    "--no-sandbox",
		"features = { memories = false }":       "[header]",
		"[features\n":                           "requirements.toml",
		"allowed_sandbox_modes = ['read-only']": "--no-sandbox",
	} {
		c := newChange(t, map[string]string{requirementsFile: text})
		before := tree(t, c)
		if _, err := Apply(c); err == nil || !strings.Contains(err.Error(), cause) || !maps.Equal(tree(t, c), before) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestAKeyThatTheAdminAddsUnderOurHeaderStaysInItsTable(t *testing.T) {
	c := newChange(t, nil)
	apply(t, c)
	write(t, c, requirementsFile, strings.Replace(tree(t, c)[requirementsFile], "hooks = true", "memories = false\nhooks = true", 1))
	if got := problems(t, c.Root); got != "" {
		t.Error(got)
	}
	c.Remove = true
	if apply(t, c); tree(t, c)[requirementsFile] != "[features]\nmemories = false\n" {
		t.Errorf("left %q", tree(t, c)[requirementsFile])
	}
}

func TestEveryUserCanReadTheFilesWhateverTheUmask(t *testing.T) {
	c := newChange(t, nil)
	defer syscall.Umask(syscall.Umask(0o077))
	apply(t, c)
	for name := range tree(t, c) {
		if info, err := os.Stat(c.Root.path(name)); name != "." && (err != nil || info.Mode()&0o026 != 0o004) {
			t.Errorf("%s: %v, %v", name, info.Mode(), err)
		}
	}
}

func TestInspectFindsWhatStopsAHookAndCallsNothingLockedThatThisUserCanChange(t *testing.T) {
	c := newChange(t, nil)
	apply(t, c)
	hooks, err := c.Root.Inspect()
	if err != nil || len(hooks) != len(Names()) || hooks[0].Locked {
		t.Fatalf("got %+v, %v", hooks, err)
	}
	write(t, c, requirementsFile, strings.Replace(tree(t, c)[requirementsFile], "PreToolUse", "Stop", 1))
	harness.Must(t, os.Remove(c.Root.path(binaryPath)))
	harness.Contains(t, problems(t, c.Root), "requirements.toml is missing, changed", "missing or not executable")
}

func TestTheStoredRecordOpens(t *testing.T) {
	rec, err := Root("testdata/v1").load()
	if err != nil || !maps.Equal(rec.Sandbox, map[string]bool{"codex": true, "copilot": false}) || len(rec.Created) == 0 {
		t.Errorf("got %+v, %v", rec, err)
	}
}

func FuzzRequirements(f *testing.F) {
	for _, text := range []string{"", "a = 1", "[features]\r\nb = true\r\n", "a = '''\n[features]\n'''\n", "a = [\n[1],\n]\nb = 2\r\n"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		site := targets()[1].site()
		added, err := editRequirements([]byte(text), site, true)
		if err != nil || strings.Contains(text, mark) {
			return
		}
		values, err := parseTOML(added)
		if features, _ := values["features"].(object); err != nil || features["hooks"] != true {
			t.Errorf("added %q: %v", added, err)
		}
		if removed, _ := editRequirements(added, nil, false); string(removed) != text {
			t.Errorf("added %q, removed %q", added, removed)
		}
	})
}

func TestNoLinkLeadsAChangeOutOfTheRoot(t *testing.T) {
	for link, target := range map[string]string{"etc/codex": "", "opt": "", requirementsFile: "mine.toml"} {
		c, outside := newChange(t, nil), newChange(t, map[string]string{"mine.toml": "# mine\n"})
		harness.Must(t, os.MkdirAll(filepath.Dir(c.Root.path(link)), 0o755))
		harness.Must(t, os.Symlink(outside.Root.path(target), c.Root.path(link)))
		before := tree(t, outside)
		if _, err := Apply(c); err == nil || !maps.Equal(tree(t, outside), before) {
			t.Errorf("through %s: %v, %v", link, err, tree(t, outside))
		}
	}
}

func TestTheFoldersAboveALinksTargetHoldItToo(t *testing.T) {
	c := newChange(t, map[string]string{"home/me/codex/requirements.toml": "", "etc/hosts": ""})
	harness.Must(t, os.Symlink("../home/me/codex", c.Root.path("etc/codex")))
	home, err := filepath.EvalSymlinks(c.Root.path("home/me"))
	harness.Must(t, err)
	if got := holders(c.Root.path(requirementsFile)); !slices.Contains(got, home) {
		t.Errorf("got %q", got)
	}
}

func TestAnAdminsOwnSwitchIsNotTakenForHardening(t *testing.T) {
	folder := filepath.Dir(claudecode.AdminSettings())
	for _, name := range []string{folder + "/../managed-settings.json", folder + "/90-ours.json"} {
		c := newChange(t, nil)
		apply(t, c)
		write(t, c, name, `{"disableAllHooks": true}`)
		if _, err := Apply(c); err == nil || !strings.Contains(problems(t, c.Root), "disableAllHooks") {
			t.Errorf("%s: %v, and %q", name, err, problems(t, c.Root))
		}
		c.Remove = true
		apply(t, c)
	}
}

func TestAnEditedFileKeepsItsGroup(t *testing.T) {
	c := newChange(t, map[string]string{requirementsFile: "# mine\n"})
	group := func() uint32 {
		info, err := os.Stat(c.Root.path(requirementsFile))
		harness.Must(t, err)
		return info.Sys().(*syscall.Stat_t).Gid
	}
	first := group()
	groups, _ := os.Getgroups()
	if !slices.ContainsFunc(append(groups, int(first)+1), func(id int) bool {
		return id != int(first) && os.Chown(c.Root.path(requirementsFile), -1, id) == nil
	}) {
		t.Skip("this user has only one group")
	}
	want := group()
	if apply(t, c); group() != want {
		t.Errorf("the group was %d, and is %d", want, group())
	}
}
