//go:build moto

package main

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/budgets"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/sns"

	"github.com/agentconstitution/agent-constitution/localstack/aws/stack"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/shared/function"
)

var words = strings.Fields

func TestAFirstDeployPrintsASetupStringThatWorks(t *testing.T) {
	w := newWorld(t)
	w.succeeds(words("check"))
	if len(w.samRuns) != 0 {
		t.Fatal("check ran sam")
	}
	relay := w.succeeds(words("deploy"), "account "+stack.Account, "App and relay: "+w.url+"/prod/", "█")
	harness.OpenChannel(t, relay)
	harness.Curl(t, "GET", relay.URL+"/health", "").Want(200, `"maxWait":25`)

	if !w.protected {
		t.Error("the stack has no termination protection")
	}
	if strings.Contains(fmt.Sprint(w.parameters, w.samRuns), relay.Key) || strings.Contains(fmt.Sprint(w.samRuns), w.parameters["VapidPrivateKey"]) {
		t.Error("the relay key reached the stack, or a key reached a command line")
	}
	if file, err := os.Stat(w.keys.path(function.KeyHash(relay.Key))); err != nil || file.Mode().Perm() != 0o600 {
		t.Errorf("the key's file: %v, %v", file, err)
	}
}

func TestALaterDeployKeepsKeysAndSettings(t *testing.T) {
	w := newWorld(t)
	first := w.succeeds(words("deploy MaxWaitSeconds=7"))
	before := maps.Clone(w.parameters)
	if again := w.succeeds(words("deploy")); again.Key != first.Key || !maps.Equal(w.parameters, before) {
		t.Fatalf("the parameters went from %v to %v", before, w.parameters)
	}

	harness.Must(t, os.WriteFile(w.keys.path(before["RelayKeyHash"]), []byte("\ufeff"+first.Key), 0o600))
	w.succeeds(words("deploy"), "was changed", "byte-order mark")
	w.keys = keyring(t.TempDir()) // Another machine.
	if w.succeeds(words("deploy"), "The relay key is unchanged", "make rotate-key") != nil || !maps.Equal(w.parameters, before) {
		t.Fatal("a machine without the key changed it")
	}
}

func TestLittleConcurrencyShortensTheWait(t *testing.T) {
	w := newWorld(t)
	for _, step := range []struct {
		concurrency        int
		args, says, health string
	}{
		{10, "deploy", "only 10 Lambdas", `"maxWait":1,`},
		{roomyConcurrency, "deploy", "", `"maxWait":25,`},
		{0, "deploy", "cannot be read", `"maxWait":1,`},
		{10, "deploy MaxWaitSeconds=0", "", `"maxWait":0,`},
	} {
		w.concurrency = step.concurrency
		harness.Curl(t, "GET", w.succeeds(words(step.args), step.says).URL+"/health", "").Want(200, step.health)
	}
}

func TestRotatingTheKeyKeepsChannelsAndPushKeys(t *testing.T) {
	w := newWorld(t)
	w.fails(words("rotate-key"), "not deployed")
	old := w.succeeds(words("deploy"))
	channel, pushKey := harness.OpenChannel(t, old), w.parameters["VapidPrivateKey"]

	w.samFails = true
	w.fails(words("rotate-key"), "sam deploy failed")
	w.samFails = false
	if w.succeeds(words("deploy")).Key != old.Key {
		t.Fatal("a failed rotation lost the key")
	}

	harness.OpenChannel(t, w.succeeds(words("rotate-key")))
	harness.Curl(t, "POST", old.URL+"/pair", `{"offer": "x"}`, harness.Bearer(old.Key)).Want(401)
	channel.Do("POST /push?role=app", "{}").Want(200)
	if _, err := w.keys.find(function.KeyHash(old.Key)); err == nil || w.parameters["VapidPrivateKey"] != pushKey {
		t.Fatal("the old relay key was kept, or the push key was not")
	}
}

func TestRevokeAllAsksFirst(t *testing.T) {
	w := newWorld(t)
	relay := w.succeeds(words("deploy"))
	first, second := harness.OpenChannel(t, relay), harness.OpenChannel(t, relay)
	w.fails(words("revoke-all"), "nothing was changed")
	w.fails(words("revoke-all --confirm yes"), "CONFIRM="+w.name)
	first.Do("GET /pull?role=app", "").Want(200)

	out, err := w.run(w.name+"\r\n", "revoke-all")
	harness.Must(t, err)
	harness.Contains(t, out, "Channels revoked: 2")
	first.Do("GET /pull?role=app", "").Want(401)
	second.Do("GET /pull?role=gateway", "").Want(401)
}

// apnsArgs writes a new signing key as Windows would save it, and returns it as SNS should get it.
func apnsArgs(t *testing.T) (args []string, clean string) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	harness.Must(t, err)
	der, err := x509.MarshalPKCS8PrivateKey(key)
	harness.Must(t, err)
	file, clean := filepath.Join(t.TempDir(), "Auth Key.p8"), string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}))
	harness.Must(t, os.WriteFile(file, []byte(strings.ReplaceAll(clean, "\n", "\r\n")), 0o600))
	return append(words("deploy --apns-key-id ABCDE12345 --apns-team-id TEAM123456 --apns-bundle-id com.example.app --apns-key"), file), clean
}

// application returns a platform application's attributes, or nil.
func (w *world) application(platform string) map[string]string {
	out, err := sns.NewFromConfig(server.Config()).GetPlatformApplicationAttributes(w.t.Context(),
		&sns.GetPlatformApplicationAttributesInput{PlatformApplicationArn: new(stack.ARN("sns", "app/"+platform+"/"+w.name))})
	if err != nil {
		return nil
	}
	return out.Attributes
}

func TestAnAPNsKeyMakesAndThenUpdatesTheApplications(t *testing.T) {
	w := newWorld(t)
	args, key := apnsArgs(t)
	w.succeeds(append(args, "--apns-environment", "sandbox"))
	if w.application("APNS") != nil || w.application("APNS_SANDBOX")["PlatformCredential"] != key || w.parameters["Apns"] != "sandbox" {
		t.Fatal("want only a sandbox application, with the key")
	}

	args, key = apnsArgs(t)
	w.succeeds(args)
	w.succeeds(words("deploy"))
	want := map[string]string{"PlatformCredential": key, "PlatformPrincipal": "ABCDE12345", "ApplePlatformTeamID": "TEAM123456", "ApplePlatformBundleID": "com.example.app"}
	if !maps.Equal(w.application("APNS"), want) || !maps.Equal(w.application("APNS_SANDBOX"), want) || w.parameters["Apns"] != "both" {
		t.Fatal("want both applications, with the new key")
	}
}

func TestTeardownKeepsTheTableUnlessTold(t *testing.T) {
	w := newWorld(t)
	tableExists := func() bool {
		_, err := dynamodb.NewFromConfig(server.Config()).DescribeTable(t.Context(), &dynamodb.DescribeTableInput{TableName: &w.table})
		return err == nil
	}
	args, _ := apnsArgs(t)
	w.succeeds(append(args, "--apns-environment", "production"))
	if w.fails(words("teardown"), "nothing was changed"); !w.protected {
		t.Fatal("a refused teardown removed the protection")
	}
	w.succeeds(words("teardown --confirm "+w.name), "table was kept", w.table)
	if keys, _ := os.ReadDir(string(w.keys)); !tableExists() || w.application("APNS") != nil || len(keys) != 0 {
		t.Fatal("want the table kept, and the application and the key gone")
	}
	w.fails(words("teardown --confirm "+w.name), "does not exist")

	w.succeeds(words("deploy"))
	if w.succeeds(words("teardown --delete-data=1 --confirm " + w.name)); tableExists() {
		t.Fatal("the table is still there")
	}
}

func TestAFailedFirstDeployIsClearedAway(t *testing.T) {
	w := newWorld(t)
	harness.Must(t, w.record(map[string]string{"RelayKeyHash": function.KeyHash("lost")}))
	w.status = "UPDATE_IN_PROGRESS"
	w.fails(words("deploy"), "is busy")
	w.status = "ROLLBACK_COMPLETE"
	harness.OpenChannel(t, w.succeeds(words("deploy"), "Removing what is left"))
}

func TestARelayThatDoesNotWorkIsReported(t *testing.T) {
	w := newWorld(t)
	w.table = "missing"
	w.fails(words("deploy"), "cannot read its table", "503", "the-logs")
}

func TestLocalStackHasItsOwnAddress(t *testing.T) {
	w := newWorld(t)
	w.succeeds(words("deploy --localstack "+w.url), "Setup string: "+w.url+"/_aws/execute-api/abc123/prod/#key=")
	if w.parameters["Gateway"] != "localstack" {
		t.Error("the functions were not told that they are behind LocalStack")
	}
}

func TestTheBudgetFollowsItsSettingUntilTeardown(t *testing.T) {
	w := newWorld(t)
	amounts := func() (found []string) {
		input := &budgets.DescribeBudgetsInput{AccountId: new(stack.Account)}
		out, err := budgets.NewFromConfig(server.Config()).DescribeBudgets(t.Context(), input)
		harness.Must(t, err)
		for _, budget := range out.Budgets {
			found = append(found, *budget.BudgetLimit.Amount)
		}
		return found
	}
	for _, step := range [][2]string{
		{"deploy", ""}, {"deploy AlertEmail=me@example.com MonthlyBudget=5", "5"}, {"deploy", "5"}, {"deploy MonthlyBudget=7.5", "7.5"},
		{"deploy MonthlyBudget=0", ""}, {"rotate-key MonthlyBudget=9", "9"}, {"teardown --confirm " + w.name, ""},
	} {
		if w.succeeds(words(step[0])); strings.Join(amounts(), " ") != step[1] {
			t.Fatalf("after %s, the budgets are %v", step[0], amounts())
		}
	}
	harness.Contains(t, w.lastBudget, `"Address":"me@example.com"`, `"NotificationType":"ACTUAL"`, `"Threshold":100`)
}

func TestWhatIsMissingIsNamedBeforeAnythingChanges(t *testing.T) {
	w := newWorld(t)
	args, _ := apnsArgs(t)
	w.fails(words("deploy --stack my_stack"), "cannot name a stack")
	w.fails(words("deploy Domain=relay.example.com"), `"Domain" is not a setting`, "DomainName")
	w.fails(words("deploy --template nowhere.yaml"), "top folder")
	w.fails(words("deploy --apns-key-id ABCDE12345"), "APNs needs all of")
	w.fails(append(args, "--apns-environment", "live"), "production, sandbox or both")
	w.fails(append(args, "--apns-key", template), "not an APNs signing key")

	harness.Must(t, w.record(map[string]string{"Other": "project"}))
	w.fails(words("deploy"), "is not a relay")
	w.fails(words("teardown --confirm "+w.name), "is not a relay")

	t.Setenv("PATH", t.TempDir())
	w.fails(words("check"), "SAM CLI is not on PATH")
	t.Setenv("AWS_ACCESS_KEY_ID", "")
	w.fails(words("check"), "cannot sign in to AWS")
	t.Setenv("AWS_REGION", "")
	w.fails(words("check"), "set AWS_REGION")
	if _, err := os.Stat(string(w.keys)); err == nil || len(w.samRuns) != 0 {
		t.Fatal("a key was made, or sam ran")
	}
}
