package install

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/toolcall"
)

// tickLifetime is how long a tick shows that the plugin is loaded. The plugin
// sends one every 30 seconds.
const tickLifetime = 3 * time.Minute

// Hook is one installed hook or plugin, and what stops it from running.
type Hook struct {
	Host     string // OpenClaw or ClaudeCode
	Name     string // for people: "the rule-guard plugin", "the hooks in ~/project"
	Gates    bool   // it holds tool calls; otherwise it only injects rules
	Problems []Problem
}

// Problem is something wrong, and what to do about it.
type Problem struct{ What, Fix string }

// Inspect finds out whether each hook that setup installed is able to run.
// A workspace that no longer exists has no hook.
func Inspect(in Installation, now time.Time) []Hook {
	var hooks []Hook
	for _, id := range in.OpenClaw.Plugins {
		hooks = append(hooks, in.inspectPlugin(id, now))
	}
	for _, w := range in.Workspaces {
		if _, err := os.Stat(w.Dir); w.ClaudeCode && err == nil {
			hooks = append(hooks, in.inspectClaudeCode(w))
		}
	}
	return hooks
}

// InspectSkill finds what setup would have to change in a workspace's skill,
// AGENTS.md and HEARTBEAT.md, and whether the scripts have a binary to run.
func InspectSkill(in Installation, workspace string) []Problem {
	again := "run `agentcli setup --workspace " + toolcall.Quote(workspace) + "`"
	if !in.workspace(workspace).Skill {
		return []Problem{{"it is not set up in " + workspace, again}}
	}
	var h Hook
	h.needBinary(in.Binary, again)
	p := plan{in: &in}
	p.addSkill(workspace)
	if p.err != nil {
		h.problem("correct the file", "%v", p.err)
	}
	if len(p.writes) > 0 {
		h.problem(again, staleFile, p.writes[0].path)
	}
	return h.Problems
}

const staleFile = "%s is missing, changed, or from another version"

func (h *Hook) problem(fix, format string, args ...any) {
	h.Problems = append(h.Problems, Problem{What: fmt.Sprintf(format, args...), Fix: fix})
}

// setupAgain returns the fix that reinstalls the hook.
func (h *Hook) setupAgain(flags string) string {
	if !h.Gates {
		flags += " --only " + RuleGuard
	}
	return "run `agentcli setup --host " + h.Host + flags + "`"
}

func (h *Hook) needBinary(path, fix string) {
	if _, err := exec.LookPath(path); err != nil {
		h.problem(fix, "it runs %s, which is missing or not executable", path)
	}
}

func (in Installation) inspectClaudeCode(w Workspace) Hook {
	h := Hook{Host: ClaudeCode, Name: "the hooks in " + in.abbreviate(w.Dir), Gates: w.Skill}
	again := h.setupAgain(" --workspace " + toolcall.Quote(w.Dir))
	h.needBinary(in.Binary, again)
	for i, path := range in.claudeSettings(w.Dir) {
		settings, err := readClaudeSettings(path)
		if err != nil {
			h.problem("correct the file", "%v", err)
			continue
		}
		if settings.Get("disableAllHooks").Is(true) {
			h.problem("remove that setting", "disableAllHooks is true in %s", path)
		}
		for _, event := range w.claudeEvents() {
			if i == 0 && !sameJSON(ourClaudeGroups(settings, event), []claudeGroup{in.claudeGroup(event)}) {
				h.problem(again, "the %s hook in %s is missing or was changed", event, path)
			}
		}
	}
	return h
}

func (in Installation) inspectPlugin(id string, now time.Time) Hook {
	h := Hook{Host: OpenClaw, Name: "the " + id + " plugin", Gates: id == constitutionPlugin}
	again := h.setupAgain("")
	h.needBinary(in.Binary, again)
	if stale := firstStale(in.pluginFiles(id)); stale != "" {
		h.problem(again, staleFile, stale)
	}
	config, err := readSettings(in.OpenClaw.Config)
	if err != nil {
		h.problem("correct the file", "%v", err)
	} else if why := whyOff(config, id); why != "" {
		h.problem("change that in "+in.OpenClaw.Config, "it is switched off: %s", why)
	}
	if h.Gates && len(h.Problems) == 0 && !in.ticking(now) {
		h.problem("run `openclaw gateway restart`; if that does not help, `openclaw plugins inspect "+id+" --runtime` says why",
			"it is not loaded in a running Gateway")
	}
	return h
}

// RecordTick notes that the plugin is loaded in the Gateway with that process id.
func (in Installation) RecordTick(pid int, now time.Time) error {
	if in.tickingProcess() == pid && state.Within(in.tickPath(), now, tickLifetime) {
		return state.Touch(in.tickPath(), now)
	}
	// The app may have been told that the plugin is not loaded. The record's time makes a heartbeat due.
	_ = os.Chtimes(in.path(), now, now)
	return state.WriteFile(in.tickPath(), []byte(strconv.Itoa(pid)+"\n"))
}

func (in Installation) tickPath() string { return filepath.Join(in.stateDir, "openclaw.pid") }

// ticking needs the process as well as the time, because a Gateway that is
// restarted starts without a plugin that fails to load.
func (in Installation) ticking(now time.Time) bool {
	pid := in.tickingProcess()
	return state.Within(in.tickPath(), now, tickLifetime) && pid > 0 && syscall.Kill(pid, 0) == nil
}

// tickingProcess returns the process id of the last tick, or 0.
func (in Installation) tickingProcess() int {
	text, _ := os.ReadFile(in.tickPath())
	pid, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	return pid
}

// sameJSON reports whether two values mean the same in JSON.
func sameJSON(a, b any) bool {
	var plain [2]any
	for i, value := range []any{a, b} {
		if data, err := json.Marshal(value); err != nil || json.Unmarshal(data, &plain[i]) != nil {
			return false
		}
	}
	return reflect.DeepEqual(plain[0], plain[1])
}
