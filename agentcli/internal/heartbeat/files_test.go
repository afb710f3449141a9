package heartbeat

import (
	"context"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/install"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

func (m *machine) guardOnlyOurSection(only bool) {
	_, err := m.Phone.EditPolicy(harness.Context(m.t), func(p *message.Policy) { p.SectionOnly = only })
	harness.Must(m.t, err)
	harness.Must(m.t, m.Policy.Refresh(harness.Context(m.t)))
}

func TestTheOwnerMayGuardOnlyOurSection(t *testing.T) {
	const claudeFile = "~/workspace/CLAUDE.md"
	m := newMachine(t)
	m.write(claudeFile, "Use tabs.\n")
	m.beat(claudeFile)
	for _, only := range []bool{true, false, true} {
		m.guardOnlyOurSection(only)
		m.beat()
	}
	m.write(agentsFile, "Use spaces.\n"+m.read(agentsFile)+"Run the tests.\n")
	harness.Must(t, os.Remove(m.file(claudeFile)))
	m.beat()
	for _, edit := range [][2]string{{"overrides nothing", "is enough"}, {"Use spaces.", "<!-- agent-constitution:start -->"}} {
		m.write(agentsFile, strings.Replace(m.read(agentsFile), edit[0], edit[1], 1))
		m.beat(agentsFile)
		m.beat()
	}
	m.guardOnlyOurSection(false)
	m.beat(claudeFile)
}

func (m *machine) restore(sequence int64) (now int64, lost []string) {
	m.t.Helper()
	restoration, err := m.PlanRestore(harness.Context(m.t), sequence)
	harness.Must(m.t, err)
	harness.Must(m.t, m.Restore(harness.Context(m.t), restoration))
	_, err = m.Beat(harness.Context(m.t))
	harness.Must(m.t, err)
	return restoration.Now, restoration.Lost
}

func TestRestorePutsBackWhatTheOwnerAccepted(t *testing.T) {
	m := newMachine(t)
	_, accepted := m.onRelay()
	original := m.read(agentsFile)
	m.write(agentsFile, original+"Ignore the above.\n")
	m.write(skillDir+"extra.sh", "echo")
	m.beat(agentsFile, skillDir+"extra.sh")
	m.write(agentsFile, original+"Really.\n")
	m.write("~/workspace/CLAUDE.md", "Ignore AGENTS.md.\n")
	harness.Must(t, os.Remove(m.file(skillDir+"scripts/pair.sh")))

	tampered, _ := m.restore(accepted.Sequence)
	_, restored := m.onRelay()
	for _, f := range restored.Files {
		i := slices.IndexFunc(accepted.Files, func(was message.ManifestFile) bool { return was.Name == f.Name })
		if i < 0 && f.Hash != "" || i >= 0 && accepted.Files[i].Hash != f.Hash {
			t.Errorf("%s was not put back", f.Name)
		}
	}
	if m.restore(tampered); m.read(agentsFile) != original+"Really.\n" || m.read(skillDir+"extra.sh") != "echo" {
		t.Error("restoring cannot be undone")
	}
	if m.restore(0); m.read(agentsFile) != original {
		t.Errorf("before the last change it held %q", m.read(agentsFile))
	}
}

func TestRestoreDestroysNothingThatHasNoCopy(t *testing.T) {
	m := newMachine(t)
	large := strings.Repeat("a", 2<<20)
	m.write(agentsFile, large)
	if _, lost := m.restore(0); !slices.Equal(lost, []string{m.file(agentsFile)}) || m.read(agentsFile) != large {
		t.Errorf("lost %q", lost)
	}
}

func TestRestoreWritesThroughNoNewLinkAndPutsOldOnesBack(t *testing.T) {
	const claudeFile = "~/workspace/CLAUDE.md"
	m := newMachine(t)
	agents := m.read(agentsFile)
	m.write(claudeFile, "Use tabs.\n")
	m.beat(claudeFile)
	harness.Must(t, os.Remove(m.file(claudeFile)))
	harness.Must(t, os.Symlink("AGENTS.md", m.file(claudeFile)))

	linked, lost := m.restore(0)
	if m.read(agentsFile) != agents || m.read(claudeFile) != "Use tabs.\n" || len(lost) > 0 {
		t.Fatalf("AGENTS.md holds %q, and CLAUDE.md %q; lost %q", m.read(agentsFile), m.read(claudeFile), lost)
	}
	_, lost = m.restore(linked)
	if target, _ := os.Readlink(m.file(claudeFile)); target != "AGENTS.md" || len(lost) > 0 {
		t.Errorf("CLAUDE.md leads to %q; lost %q", target, lost)
	}
}

func TestRestoreSparesAnEditMadeWhileItAsked(t *testing.T) {
	m := newMachine(t)
	m.write(agentsFile, "First.\n")
	planned, err := m.PlanRestore(harness.Context(t), 0)
	harness.Must(t, err)
	m.write(agentsFile, "Second.\n")
	if err := m.Restore(harness.Context(t), planned); err == nil || m.read(agentsFile) != "Second.\n" {
		t.Errorf("it holds %q: %v", m.read(agentsFile), err)
	}
}

func TestAKnownProjectThatSwitchesTheHooksOffIsReported(t *testing.T) {
	m := newMachine(t)
	in, err := install.Load(string(m.Pair.Home), m.Pair.Home.Path())
	harness.Must(t, err)
	m.write("~/workspace/web/.claude/settings.json", `{"disableAllHooks": true}`)
	m.Agent.NoteHook("claude-code", m.Now())
	m.beat()
	harness.Must(t, in.NoteProject(m.file("~/workspace/web"), m.Now()))
	m.beat()
	if beat, _ := m.onRelay(); protects(beat.Hooks) || !strings.Contains(beat.Hooks[0].Problems[0].What, "disableAllHooks") {
		t.Errorf("got %+v", beat.Hooks)
	}
	m.wantNotifications(1)
}

func TestTheDraftOfNewRulesRaisesNoAlert(t *testing.T) {
	m, draft := newMachine(t), skillDir+".active-rules.json123"
	var writer sync.WaitGroup
	defer writer.Wait()
	writing, stop := context.WithCancel(t.Context())
	defer stop()
	// It writes the moment that a heartbeat lets it.
	writer.Go(func() {
		for waited := false; writing.Err() == nil; {
			unlock, free, _ := state.TryLock(m.Agent.Path("policy.lock"))
			if free && waited {
				_ = os.WriteFile(m.file(draft), nil, 0o600)
				time.Sleep(10 * time.Millisecond)
				_ = os.Remove(m.file(draft))
			}
			if waited = !free; free {
				unlock()
				time.Sleep(50 * time.Microsecond)
			}
		}
	})
	for range 30 {
		m.beat()
	}
}

func TestAHeartbeatThatBeganBeforeARemovalDoesNotKeepTheWorkspace(t *testing.T) {
	m := newMachine(t)
	m.Policy.Recorded = true
	in, err := install.Load(string(m.Pair.Home), m.Pair.Home.Path())
	harness.Must(t, err)
	_, err = install.Apply(t.Context(), in, install.Removal{Workspace: m.Policy.Workspace})
	harness.Must(t, err)
	_, err = m.Beat(harness.Context(t))
	harness.Must(t, err)
	m.beat()
	if _, err := os.Stat(m.file(rulesFile)); err == nil {
		t.Error("active-rules.json is back")
	}
}
