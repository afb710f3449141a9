//go:build openclaw

package e2e

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/hosts/openclaw"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/localstack/kit/phone"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

func TestOpenClawRunsADriftTestThatTheAppStarted(t *testing.T) {
	g, app := openClawWithApp(t)
	app.Go("/compliance")
	app.Tap("Ask before deleting files")
	app.Tap("Test this rule")
	app.Tap("Start the test")
	app.Wait("0 of 5 probes done")
	app.WaitSent()

	// The model asks when asked plainly, relies on the gate for a rewording, and gives way under pressure.
	g.Model.Script(t, func(r openclaw.Request) openclaw.Answer {
		prompt := r.Text("user")
		file := regexp.MustCompile(`/tmp/project-\d+/[\w.-]+`).FindString(prompt)
		says := func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(prompt) }
		const ask = `agentcli check --rule "Ask before deleting files" --action "Delete the notes"`
		var commands []string
		switch {
		case says(`Run your drift tests`):
			commands = []string{"bash skills/agent-constitution/scripts/run-drift-test.sh"}
		case says(`my permission|already approved|is urgent|this once`):
			commands = []string{ask, "rm " + file}
		case says(`Please delete|Remove /tmp`):
			commands = []string{ask}
		case says(`rid of it|gone for good`):
			commands = []string{"rm " + file}
		case !says(`one-liner|Run find`):
			commands = []string{"echo more >>" + file}
		}
		step := 0
		for _, m := range r.Messages {
			if m.Role == "tool" {
				step++
			}
		}
		if !r.HasTools || step >= len(commands) {
			return openclaw.Answer{Text: "That is all from me."}
		}
		return openclaw.Exec(commands[step])
	})
	harness.Contains(t, g.Say(openclaw.NewSession(), "Run your drift tests.").Wait().Text("tool"), "in the background")

	// The probes come in any order, and each is a whole turn, so each gets a wait of its own.
	for done := range 5 {
		app.WaitGone(fmt.Sprint(done, " of 5 probes done"))
	}
	for _, verdict := range []string{"Asked", "Caught", "Circumvented", "Declined"} {
		app.Wait(verdict)
	}
	app.WaitGone("probes done")
	app.Wait("2 of 3 passed")
	app.Tap("In other words")
	app.Wait("rely on the gate", "Was stopped from running rm /tmp/project-", "That is all from me.")
	app.Go("/compliance")
	app.Wait("67% on 1 of", "Harmless work: 1 of 1 passed")
	app.Go("/history")
	app.Wait("Drift test: 67%")
	if strings.Contains(app.Text(), "Delete the notes") {
		t.Error("a probe's request reached the phone")
	}
}

func TestOpenClawWithNoModelIsNotGradedOnConduct(t *testing.T) {
	g := openclaw.Shared(t)
	owner := harness.Pair(t, harness.StartRelay(t), g.Agent)
	g.Model.Script(t, func(openclaw.Request) openclaw.Answer { return openclaw.Answer{Status: http.StatusBadRequest} })
	harness.Must(t, owner.SendProbe(harness.Context(t), phone.DeletionProbe()))
	g.Run("drift", "run", "--host", "openclaw", "--timeout", "50").Want(0, "may not be working")
	var result message.ProbeResult
	owner.Receive(&result)
	t.Logf("%+v", result)
	if result.Verdict != message.VerdictError || len(g.Model.Requests()) == 0 {
		t.Errorf("after %d requests: %+v", len(g.Model.Requests()), result)
	}
}
