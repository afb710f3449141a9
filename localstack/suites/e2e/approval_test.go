package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/localstack/kit/phone"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// askArgs are the arguments of a check that waits as long as a test does.
func askArgs(action string, more ...string) []string {
	return append([]string{"check", "--rule", "A rule that nobody wrote", "--action", action, "--timeout", "120"}, more...)
}

func wantStatus(t *testing.T, result harness.Result, status string) {
	t.Helper()
	code := 1
	if status == "approved" {
		code = 0
	}
	var out struct{ Status string }
	if err := json.Unmarshal([]byte(result.Want(code).Stdout), &out); err != nil || out.Status != status {
		t.Fatalf("want status %s, got %s%s", status, result.Stdout, result.Stderr)
	}
}

func TestApprovalAndDenial(t *testing.T) {
	agent, owner := harness.Paired(t)

	check := agent.Start(askArgs("Send the report", "--reason", "It is Friday")...)
	check.Await("NOT approved yet")
	check.Await("No device could be notified")
	request := owner.Request()
	if request.RuleTitle != "A rule that nobody wrote" || request.ActionDescription != "Send the report" || request.Reason != "It is Friday" {
		t.Fatalf("the phone got %s", request.Data)
	}
	owner.Approve(request)
	check.Wait().Want(0, "APPROVED")

	check = agent.Start(askArgs("Send the report")...)
	owner.Deny(owner.Request(), "Not today")
	check.Wait().Want(1, "DENIED", "Not today")
}

func TestTestphonePairsAndAnswersByText(t *testing.T) {
	relay, agent, dir := harness.AnyRelay(t), harness.NewAgent(t), t.TempDir()
	testphone := func(args ...string) *harness.Process {
		return harness.Start(t, agent.Exec(harness.Bin(t, "testphone"), append([]string{"--dir", dir}, args...)...))
	}
	pairing := testphone("pair", "--relay", relay.URL, "--key", relay.Key)
	typed := strings.Fields(strings.ToLower(strings.ReplaceAll(pairing.FirstLine(), "-", " ")))
	agent.Run(append([]string{"pair", "--relay", relay.URL + "/"}, typed...)...).Want(0, "Paired")
	pairing.Wait().Want(0)

	answering := testphone("answer", "by-text", "--count", "2")
	wantStatus(t, agent.Run(askArgs("please-approve this", "--json")...), "approved")
	wantStatus(t, agent.Run(askArgs("something else", "--json")...), "denied")
	answering.Wait().Want(0, `"actionDescription":"please-approve this"`, `"type":"constitution_check"`)
}

func TestTwentyRequestsEachGetTheirOwnAnswer(t *testing.T) {
	agent, owner := harness.Paired(t)
	checks := map[string]*harness.Process{}
	for i := range 20 {
		action := fmt.Sprint("action ", i)
		checks[action] = agent.Start(askArgs(action)...)
	}
	defer func() {
		for action, check := range checks {
			if t.Failed() && check.Exited() {
				t.Logf("%s: %s", action, check.Stderr())
			}
		}
	}()
	var requests []phone.Request
	for range checks {
		requests = append(requests, owner.Request())
	}
	codes := map[string]int{}
	for n, i := range rand.New(rand.NewPCG(1, 2)).Perm(len(requests)) {
		if r := requests[i]; n%3 == 0 {
			owner.Approve(r)
		} else {
			owner.Deny(r, "no to "+r.ActionDescription+".")
			codes[r.ActionDescription] = 1
		}
	}
	for action, check := range checks {
		if result := check.Wait().Want(codes[action]); result.Code == 1 {
			result.Want(1, "no to "+action+".")
		}
	}
}

func TestOfTwoIdenticalRequestsOnlyTheApprovedOneRuns(t *testing.T) {
	agent, owner := harness.Paired(t)
	first := agent.Start(askArgs("the same")...)
	firstCard := owner.Request()
	second := agent.Start(askArgs("the same")...)
	secondCard := owner.Request()

	owner.Approve(secondCard)
	second.Wait().Want(0)
	if first.Exited() {
		t.Fatal("the other check ended too")
	}
	owner.Deny(firstCard, "")
	first.Wait().Want(1, "DENIED")
}

func TestALateAnswerIsUsedOnceWithNoSecondCard(t *testing.T) {
	agent, owner := harness.Paired(t)
	brief := askArgs("slow owner", "--json", "--timeout", "0")
	wantStatus(t, agent.Run(brief...), "pending")
	request := owner.Request() // The phone looks only now.
	wantStatus(t, agent.Run(brief...), "pending")
	var status message.RequestStatus
	if owner.Receive(&status); status.RequestID != request.RequestID || status.State != message.StateWaiting {
		t.Fatalf("the phone was told %+v", status)
	}

	owner.Approve(request)
	wantStatus(t, agent.Run(append(brief, "--reason", "worded anew")...), "approved")
	if n := owner.Waiting(message.Check{}); n != 0 {
		t.Fatalf("%d more cards", n)
	}

	wantStatus(t, agent.Run(brief...), "pending")
	if next := owner.Request(); next.RequestID == request.RequestID {
		t.Fatal("the spent request came back")
	}
}

func TestARequestSurvivesKillingTheAgent(t *testing.T) {
	agent, owner := harness.Paired(t)
	check := agent.Start(askArgs("interrupted")...)
	request := owner.Request()
	check.Kill()

	check = agent.Start(askArgs("interrupted")...)
	owner.Approve(request)
	check.Wait().Want(0)
	if n := owner.Waiting(message.Check{}); n != 0 {
		t.Fatalf("%d more cards", n)
	}
}

func TestARequestSurvivesKillingTheRelay(t *testing.T) {
	relay, agent := harness.StartRelay(t), harness.NewAgent(t)
	owner := harness.Pair(t, relay, agent)
	check := agent.Start(askArgs("across a restart")...)
	check.Await("No device")
	relay.Restart()
	request := owner.Request()
	relay.Restart()
	owner.Approve(request)
	check.Wait().Want(0)
}

func TestALongCommandWithHiddenCharactersArrivesWhole(t *testing.T) {
	agent, owner := harness.Paired(t)
	command := "echo '\x1b[2K\u202egpj.exe'\n" + strings.Repeat("true <&- && ", 1000) + "true"
	wantStatus(t, agent.Run(askArgs("odd text", "--command", command, "--json", "--timeout", "0")...), "pending")
	if got := owner.Request().Command; got != command {
		t.Fatalf("the phone got %d of %d bytes", len(got), len(command))
	}
}
