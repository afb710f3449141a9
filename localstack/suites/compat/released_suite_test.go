//go:build compat

package compat

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/localstack/kit/released"
)

// runReleasedTests runs some of the release's own end-to-end tests, which are
// programs written against it, with one of its binaries swapped for today's.
// They drive the released app by the released steps, whatever becomes of ours.
func runReleasedTests(t *testing.T, swapped string, tests ...string) {
	t.Helper()
	root := t.TempDir()
	harness.Must(t, os.CopyFS(root, os.DirFS(released.Source(t))))
	harness.Must(t, os.Symlink(filepath.Join(harness.Root(), "app/node_modules"), filepath.Join(root, "app/node_modules")))
	// They get their binaries from make.
	makefile := fmt.Sprintf("build:\n\tcp %q/* $(BIN)\n\tcp %q $(BIN)\n.PHONY: build\n",
		filepath.Dir(released.Bin(t, "relay")), harness.Bin(t, swapped))
	harness.Must(t, os.WriteFile(filepath.Join(root, "Makefile"), []byte(makefile), 0o600))

	suite := exec.CommandContext(t.Context(), released.Bin(t, "e2e.test"), "-test.v", "-test.run", "^("+strings.Join(tests, "|")+")$")
	suite.Dir = filepath.Join(root, "localstack", "e2e")
	out, err := suite.CombinedOutput()
	if err != nil {
		t.Fatalf("%v; the tests are in %s/localstack/e2e\n%s", err, released.Source(t), out)
	}
	for _, test := range tests {
		harness.Contains(t, string(out), "--- PASS: "+test+" ")
	}
	version := exec.Command(filepath.Join(root, "build", "test", swapped), "--version")
	harness.Start(t, version).Wait().Want(0, "version test")
}

var approvals = []string{
	"TestApprovalAndDenial",
	"TestTestphonePairsAndAnswersByText",
	"TestOfTwoIdenticalRequestsOnlyTheApprovedOneRuns",
	"TestALateAnswerIsUsedOnceWithNoSecondCard",
	"TestARequestSurvivesKillingTheAgent",
	"TestARequestSurvivesKillingTheRelay",
	"TestALongCommandWithHiddenCharactersArrivesWhole",
	"TestUnpairForgetsThePairingAndTellsThePhone",
	"TestTheGateHoldsARestrictedCallForTheOwner",
	"TestAHeartbeatCollectsSnapshotsFromANativeApp",
	"TestVaultRunMasksTheValuesAndLeavesNoTrace",
}

func TestReleasedClientsWorkWithTheNewRelay(t *testing.T) {
	t.Parallel()
	runReleasedTests(t, "relay", append([]string{"TestRelayAPI"}, approvals...)...)
}

func TestNewAgentWorksWithTheReleasedRelayAndPhone(t *testing.T) {
	t.Parallel()
	runReleasedTests(t, "agentcli", append([]string{
		"TestAPairingIsReplacedOnlyByForceAndOnlyOnceConfirmed",
		"TestTheGateDeniesWhenThePhoneIsSilentOrTheHookIsStopped",
		"TestWithNoRelayOrdinaryWorkGoesOnAndRestrictedWorkDoesNot",
		"TestTheTemplatesReachTheAgent",
		"TestVaultFillGoesThroughTheHookUnasked",
		"TestVaultGetPrintsAPrivateFile",
	}, approvals...)...)
}

func TestNewAgentWorksWithTheReleasedRelayAndApp(t *testing.T) {
	t.Parallel()
	runReleasedTests(t, "agentcli",
		"TestBrowserMainJob",
		"TestBrowserLateAnswerIsKeptForTheNextAsk",
		"TestBrowserRulesAreWrittenEnforcedAndRemoved",
		"TestBrowserGrantClearsWaitingRequestsUntilRevoked",
		"TestBrowserVaultReleasesToACommandOnlyWhenVerified",
		"TestBrowserHealth",
	)
}
