//go:build rig

package rig

import (
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

// runSuite runs tests of the end-to-end suite against the rig, and wants each to pass.
func runSuite(t *testing.T, r *Rig, tests ...string) {
	t.Helper()
	suite := exec.CommandContext(t.Context(), "go", "test", "-v", "-count=1", "-tags=browser",
		"-run", "^("+strings.Join(tests, "|")+")$", "./localstack/suites/e2e")
	suite.Dir, suite.Env = harness.Root(), append(os.Environ(), "TEST_RELAY_URL="+r.Relay.URL, "TEST_RELAY_KEY="+r.Relay.Key)
	out, err := suite.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, test := range tests {
		harness.Contains(t, string(out), "--- PASS: "+test+" ")
	}
	if len(r.Cloud.Calls()) == 0 {
		t.Fatal("the suite ran against some other relay")
	}
}

func TestRigPassesTheEndToEndSuite(t *testing.T) {
	runSuite(t, Start(t, Options{}),
		"TestRelayAPI",
		"TestApprovalAndDenial",
		"TestTestphonePairsAndAnswersByText",
		"TestOfTwoIdenticalRequestsOnlyTheApprovedOneRuns",
		"TestALateAnswerIsUsedOnceWithNoSecondCard",
		"TestARequestSurvivesKillingTheAgent",
		"TestALongCommandWithHiddenCharactersArrivesWhole",
		"TestBrowserMainJob",
	)
}

func TestRigResolvesTwentyChecksWithAConcurrencyOfTen(t *testing.T) {
	r := Start(t, Options{Concurrency: 10, Parameters: map[string]string{"LowConcurrency": "true"}})
	runSuite(t, r, "TestTwentyRequestsEachGetTheirOwnAnswer")
	if _, throttled := r.Lambda.Load(); throttled == 0 {
		t.Fatal("the limit was never reached, so this showed nothing")
	}
}

func TestRigAsLocalStackServesTheApp(t *testing.T) {
	// Go's client, like the deployment's own check, asks for gzip and sends no Accept.
	index := func(r *Rig) error {
		response, err := http.Get(r.Relay.URL + "/")
		harness.Must(t, err)
		defer response.Body.Close()
		_, err = io.Copy(io.Discard, response.Body)
		return err
	}
	if index(Start(t, Options{LocalStack: true})) == nil {
		t.Fatal("functions set for AWS were understood, so this is not LocalStack's behaviour")
	}
	r := Start(t, Options{LocalStack: true, Parameters: map[string]string{"Gateway": "localstack"}})
	harness.Must(t, index(r))
	runSuite(t, r, "TestRelayAPI", "TestApprovalAndDenial", "TestBrowserMainJob")
}
