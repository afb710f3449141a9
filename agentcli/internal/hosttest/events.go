// Package hosttest holds the checks that every host's package must pass.
package hosttest

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/toolcall"
)

// Project is where the recorded events took place.
const Project = "/home/me/project"

// Input returns an event as a hook with an empty environment gets it.
func Input(event string) host.Input {
	return host.Input{Data: []byte(event), Getenv: func(string) string { return "" }}
}

// Recorded returns the events in the package's testdata/events.jsonl.
func Recorded(t testing.TB) []string {
	t.Helper()
	data, err := os.ReadFile("testdata/events.jsonl")
	must(t, err)
	return strings.Split(strings.TrimSpace(string(data)), "\n")
}

func env(h host.Host, dir string) effect.Env {
	return effect.Env{Dir: dir, Home: "/home/me", Hooks: []effect.Hooks{h.Hooks()}}
}

// Meaning puts an event in a few words: "refused", its kind, or for a tool call its
// sorted effects, each with its targets, as in "delete:notes.txt read:a.png".
func Meaning(h host.Host, input host.Input) string {
	event, err := h.Parse(input)
	switch {
	case err != nil:
		return "refused"
	case event.Blank:
		return "blank prompt"
	case event.Kind != host.ToolCall:
		kinds := map[host.Kind]string{
			host.Prompt: "prompt", host.ToolResult: "result", host.Compacting: "compacting", host.Other: "other",
		}
		return kinds[event.Kind]
	}
	found := host.Call(h, event).Examine(env(h, event.Dir))
	var words []string
	for _, finding := range slices.Concat(found.Findings, found.Accesses) {
		if len(finding.Targets) == 0 || finding.Effect == effect.Tamper || finding.Effect == effect.Opaque {
			words = append(words, string(finding.Effect))
			continue
		}
		for _, target := range finding.Targets {
			words = append(words, fmt.Sprint(finding.Effect, ":", strings.TrimPrefix(target.Value, Project+"/")))
		}
	}
	slices.Sort(words)
	return strings.Join(slices.Compact(words), " ")
}

// Means checks an event's Meaning.
func Means(t *testing.T, h host.Host, event, want string) {
	t.Helper()
	if got := Meaning(h, Input(event)); got != want {
		t.Errorf("%s\nmeans %q, want %q", event, got, want)
	}
}

// RecordedMean checks the Meaning of each recorded event.
func RecordedMean(t *testing.T, h host.Host, want ...string) {
	t.Helper()
	events := Recorded(t)
	if len(events) != len(want) {
		t.Fatalf("%d events are recorded, and %d meanings given", len(events), len(want))
	}
	for i, event := range events {
		Means(t, h, event, want[i])
	}
}

// Answer returns what a host writes.
func Answer(t testing.TB, h host.Host, event host.Event, reply host.Reply) string {
	t.Helper()
	var out bytes.Buffer
	must(t, h.Write(&out, event, reply))
	return strings.TrimSpace(out.String())
}

// Answers checks what a host writes for each decision on a tool call, whose reason is "Why.".
func Answers(t *testing.T, h host.Host, want map[host.Decision]string) {
	t.Helper()
	for _, decision := range []host.Decision{host.Deny, host.Pass, host.Ask, host.Approve} {
		if got := Answer(t, h, host.Event{}, host.Reply{Decision: decision, Reason: "Why."}); got != want[decision] {
			t.Errorf("decision %d is written as %s, want %s", decision, got, want[decision])
		}
	}
}

// Tamper checks which shell commands are found to switch the host's hooks off.
func Tamper(t *testing.T, h host.Host, commands map[string]bool) {
	t.Helper()
	for command, want := range commands {
		if got := toolcall.Command("Bash", command).Examine(env(h, Project)).Has(effect.Tamper); got != want {
			t.Errorf("%s: tamper is %v, want %v", command, got, want)
		}
	}
}

// Fuzz checks that whatever a host is sent, it is either refused or understood, and
// that a denial of it holds the given text.
func Fuzz(f *testing.F, h host.Host, denial string) {
	for _, event := range append(Recorded(f), "", "null", "[]", "{}", `{"tool_input":1}`) {
		f.Add(event)
	}
	f.Fuzz(func(t *testing.T, data string) {
		if borrower, ok := h.(host.Borrower); ok {
			borrower.Sent(Input(data))
		}
		event, err := h.Parse(Input(data))
		if event.Kind != host.ToolCall {
			if err != nil {
				t.Fatalf("an event that was refused (%v) cannot be denied", err)
			}
			return
		}
		if err == nil {
			if event.Tool == "" || !bytes.HasPrefix(event.Params, []byte("{")) {
				t.Fatalf("a call was accepted that does not say what would run: %+v", event)
			}
			host.Call(h, event).Examine(env(h, Project))
		}
		if answer := Answer(t, h, event, host.Reply{Reason: data}); !strings.Contains(answer, denial) {
			t.Fatalf("the denial is %s", answer)
		}
	})
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
