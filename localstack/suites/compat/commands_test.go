//go:build compat

package compat

import (
	"encoding/json"
	"os/exec"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/localstack/kit/released"
)

var (
	commandLine = regexp.MustCompile(`(?m)^  ([a-z][a-z-]*) `)
	flagLine    = regexp.MustCompile(`(?m)^ +((?:-\w, )?--[a-z-]+)`)
)

// surface lists a command, its flags and all below it, as their help shows them.
func surface(t *testing.T, program string, command ...string) []string {
	t.Helper()
	cmd := exec.Command(program, slices.Concat(command, []string{"--help"})...)
	cmd.Env = harness.Env(t.TempDir())
	_, usage, _ := strings.Cut(harness.Start(t, cmd).Wait().Want(0, "Usage:").Stdout, "Usage:")
	commands, flags, _ := strings.Cut(usage, "\nFlags:")
	_, commands, _ = strings.Cut(commands, "Available Commands:")

	var found []string
	for _, flag := range flagLine.FindAllStringSubmatch(flags, -1) {
		found = append(found, strings.Join(command, " ")+" "+flag[1])
	}
	for _, below := range commandLine.FindAllStringSubmatch(commands, -1) {
		if name := below[1]; name != "help" && name != "completion" {
			found = append(found, surface(t, program, slices.Concat(command, []string{name})...)...)
		}
	}
	return found
}

func TestEveryReleasedCommandAndFlagRemains(t *testing.T) {
	for program, known := range map[string]string{"agentcli": "vault run --timeout", "relay": " --push-rate", "testphone": "answer --count"} {
		then, now := surface(t, released.Bin(t, program)), surface(t, harness.Bin(t, program))
		if !slices.Contains(then, known) {
			t.Fatalf("%s's help was misread as %q", program, then)
		}
		for _, use := range then {
			if !slices.Contains(now, use) {
				t.Errorf("%s %s is gone", program, use)
			}
		}
	}
}

// wantKept fails unless now has every key of then, with a value of the same type.
func wantKept(t *testing.T, path string, then, now any) {
	t.Helper()
	if then != nil && reflect.TypeOf(then) != reflect.TypeOf(now) {
		t.Errorf("%s was %#v, and is %#v", path, then, now)
		return
	}
	switch then := then.(type) {
	case map[string]any:
		for key, value := range then {
			wantKept(t, path+"."+key, value, now.(map[string]any)[key])
		}
	case []any:
		if now := now.([]any); len(now) < len(then) {
			t.Errorf("%s was %v, and is %v", path, then, now)
		} else if len(then) > 0 {
			wantKept(t, path+"[0]", then[0], now[0])
		}
	}
}

func TestJSONKeepsItsKeysAndCommandsTheirExitCodes(t *testing.T) {
	agent := released.NewAgent(t)
	commands := [][]string{
		{"status", "--json"},
		{"rules", "--json"},
		{"explain", "--json", "rm -rf /srv/photos && git push origin main"},
		{"check", "--rule", "Deploy", "--action", "Ship it", "--timeout", "0", "--json"},
	}
	owner := harness.Pair(t, released.StartRelay(t), agent)
	owner.Testphone("rules", "--templates").Wait().Want(0)
	agent.Run("heartbeat").Want(0)
	var before []harness.Result
	for _, args := range commands {
		before = append(before, agent.Run(args...))
	}

	released.Upgrade(t, agent)
	for i, args := range commands {
		var then, now any
		harness.Must(t, json.Unmarshal([]byte(before[i].Stdout), &then))
		harness.Must(t, json.Unmarshal([]byte(agent.Run(args...).Want(before[i].Code).Stdout), &now))
		wantKept(t, args[0], then, now)
	}
}
