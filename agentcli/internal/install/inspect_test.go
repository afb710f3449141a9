package install

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/claudecode"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/openclaw"
)

const (
	claudeFile   = ".claude/settings.json"
	openClawFile = ".openclaw/openclaw.json"
	tickFile     = stateFolder + "/openclaw.pid"
)

func bothHosts(t *testing.T) scratch {
	t.Helper()
	s := newScratch(t, usersFiles)
	s.run(adding, Setup{Host: openclaw.Name})
	s.run(adding, Setup{Host: claudecode.Name})
	s.must(s.load().RecordTick(os.Getpid(), time.Now()))
	return s
}

func (s scratch) problems() string {
	var all strings.Builder
	for _, hook := range Inspect(s.load(), time.Now()) {
		for _, problem := range hook.Problems {
			fmt.Fprintln(&all, hook.Name, problem.What, problem.Fix)
		}
	}
	return all.String()
}

func TestInspectFindsWhatStopsAHook(t *testing.T) {
	for _, c := range []struct {
		want  string
		spoil func(scratch)
	}{
		{"missing or not executable", func(s scratch) { s.must(os.Rename(s.path("my bin"), s.path("moved"))) }},
		{"settings.json is missing, changed", func(s scratch) { s.replace(claudeFile, `"timeout": 300`, `"timeout": 5`) }},
		{"settings.json is missing, changed", func(s scratch) { s.replace(claudeFile, "UserPromptSubmit", "Stop") }},
		{"disableAllHooks", func(s scratch) { s.write("ws/.claude/settings.json", `{"disableAllHooks": true}`) }},
		{"model should be text", func(s scratch) { s.replace(claudeFile, `"hooks": {`, `"model": 4, "hooks": {`) }},
		{"defaultMode should be one of", func(s scratch) {
			s.replace(claudeFile, `"hooks": {`, `"permissions": {"defaultMode": "acceptedits"}, "hooks": {`)
		}},
		{"save it again as UTF-8", func(s scratch) { s.write(claudeFile, "\xff\xfe{\x00}\x00") }},
		{"line 2: it has curly quotes", func(s scratch) { s.write(claudeFile, "{\n“model”: 1}") }},
		{"cannot be read", func(s scratch) { s.write(claudeFile, "{") }},
		{"plugins.enabled", func(s scratch) { s.replace(openClawFile, "allow:", "enabled: false, allow:") }},
		{"plugins.deny lists it change that in", func(s scratch) {
			s.replace(openClawFile, "plugins: {", "$include: 'more.json5', plugins: {")
			s.write(".openclaw/more.json5", "{plugins: {deny: ['agent-constitution']}}")
		}},
		{"more than 10 deep", func(s scratch) { s.replace(openClawFile, "plugins: {", "$include: 'openclaw.json', plugins: {") }},
		{"plugins.deny", func(s scratch) { s.replace(openClawFile, "allow:", "deny:") }},
		{"allowConversationAccess", func(s scratch) { s.replace(openClawFile, "allowConversationAccess", "x") }},
		{"index.js", func(s scratch) { s.write(".openclaw/extensions/agent-constitution/index.js", "throw 1") }},
		{"not loaded", func(s scratch) { s.must(os.Remove(s.path(tickFile))) }},
		{"not loaded", func(s scratch) { s.must(os.Chtimes(s.path(tickFile), time.Time{}, time.Now().Add(-time.Hour))) }},
		{"not loaded", func(s scratch) {
			ended := exec.Command("true")
			s.must(ended.Run())
			s.must(s.load().RecordTick(ended.Process.Pid, time.Now()))
		}},
	} {
		s := bothHosts(t)
		if got := s.problems(); got != "" {
			t.Fatalf("a fresh setup has problems:\n%s", got)
		}
		c.spoil(s)
		if got := s.problems(); !strings.Contains(got, c.want) {
			t.Errorf("no %q in:\n%s", c.want, got)
		}
	}
}

func (s scratch) protected() map[string]string {
	contents := map[string]string{}
	for _, root := range Protected(s.load(), "") {
		for _, f := range root.Walk() {
			r, err := f.Open()
			if errors.Is(err, fs.ErrNotExist) {
				continue
			}
			s.must(err)
			data, err := io.ReadAll(r)
			s.must(errors.Join(err, r.Close()))
			contents[f.Name] = string(data)
		}
	}
	return contents
}

func TestOnlyOurPartOfTheSettingsIsProtected(t *testing.T) {
	s := bothHosts(t)
	before := s.protected()
	s.replace(claudeFile, "a && b", "c")
	s.replace(claudeFile, "    ", "\t")
	s.replace(openClawFile, "'voice'", "'voice', 'other'")
	s.write("ws/.claude/settings.local.json", `{"permissions": {}}`)
	s.write("ws/skills/agent-constitution/active-rules.json", "[]")
	if after := s.protected(); !maps.Equal(before, after) {
		t.Errorf("before %q\nafter %q", before, after)
	}
}

func TestEveryProtectedFileShowsAChange(t *testing.T) {
	s := bothHosts(t)
	for _, c := range [][3]string{
		{"ws/AGENTS.md"}, {"ws/CLAUDE.md"}, {"ws/HEARTBEAT.md"}, {"my-rules.md"}, {"my bin/agentcli"},
		{"ws/skills/agent-constitution/SKILL.md"}, {"ws/skills/agent-constitution/scripts/added.sh"},
		{".openclaw/extensions/rule-guard/index.js"},
		{"ws/.claude/settings.local.json", "", `{"disableAllHooks": true}`},
		{claudeFile, `"SessionStart"`, `"Stop"`},
		{openClawFile, "allow:", "deny:"},
	} {
		name, before := c[0], s.protected()
		if c[1] == "" {
			s.write(name, c[2]+"\n")
		} else {
			s.replace(name, c[1], c[2])
		}
		if s.protected()["~/"+name] == before["~/"+name] {
			t.Errorf("a change to %s does not show", name)
		}
	}
}
