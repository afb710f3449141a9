package function

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/aws/stack"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/shared/internal/api"
	"github.com/agentconstitution/agent-constitution/shared/internal/wire"
)

func deploy(t *testing.T, settings map[string]string) *stack.Stack {
	t.Helper()
	private, public, err := NewPushKeys()
	harness.Must(t, err)
	parameters := map[string]string{"RelayKeyHash": KeyHash(NewRelayKey()), "VapidPrivateKey": private, "VapidPublicKey": public}
	maps.Copy(parameters, settings)
	deployed, err := stack.Load(filepath.Join(harness.Root(), "template.yaml"), parameters)
	harness.Must(t, err)
	return deployed
}

func TestTheTemplateHasExactlyTheRouteTable(t *testing.T) {
	want, got := map[string]bool{"app HEAD /health": true}, map[string]bool{}
	for _, route := range api.Routes() {
		switch route.Path {
		case "/{$}":
			want[route.Function+" "+route.Method+" /"] = true
		case "/{file...}":
			want[route.Function+" ANY /{proxy+}"] = true
		default:
			want[route.Function+" "+route.Method+" "+route.Path] = true
			want[route.Function+" OPTIONS "+route.Path] = true
		}
	}
	for name, f := range deploy(t, nil).Functions {
		for _, event := range f.Events {
			got[name+" "+event.Route.Method+" "+event.Route.Path] = true
		}
	}
	if !maps.Equal(got, want) {
		t.Fatalf("the template has\n%q\nand the route table needs\n%q", slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)))
	}
}

func TestEachFunctionHasAMainOfItsName(t *testing.T) {
	functions := deploy(t, nil).Functions
	mains, err := filepath.Glob(filepath.Join(harness.Root(), "functions", "*", "main.go"))
	if err != nil || len(mains) != len(functions) {
		t.Fatalf("%d functions, but these mains: %v", len(functions), mains)
	}
	for name := range functions {
		source, err := os.ReadFile(filepath.Join(harness.Root(), "functions", name, "main.go"))
		harness.Must(t, err)
		harness.Contains(t, string(source), "function.Start("+strconv.Quote(name))
	}
}

func TestAWaitEndsBeforeItsFunctionWhichEndsBeforeTheGateway(t *testing.T) {
	functions := deploy(t, nil).Functions
	pull := functions["pull"]
	if pull.Environment.Variables["MAX_WAIT_SECONDS"] != strconv.Itoa(longestWait) || pull.Timeout < longestWait+3 {
		t.Errorf("pull has %d s, with %v", pull.Timeout, pull.Environment.Variables)
	}
	for name, f := range functions {
		if f.Timeout >= 29 {
			t.Errorf("%s outlasts the gateway", name)
		}
	}
}

func TestOnlyTheFunctionsThatNotifyHoldThePushKey(t *testing.T) {
	for name, f := range deploy(t, nil).Functions {
		if _, holds := f.Environment.Variables["VAPID_PRIVATE_KEY"]; holds != (name == "push" || name == "device") {
			t.Errorf("%s holds it: %t", name, holds)
		}
	}
}

func TestNoFunctionMayScanOrReachAnotherStacksResources(t *testing.T) {
	others := []string{stack.ARN("dynamodb", "table/Other"), stack.ARN("sns", "a-topic"), stack.ARN("sns", "app/APNS/other"), stack.ARN("sns", "endpoint/APNS/other/1")}
	for name, f := range deploy(t, nil).Functions {
		for _, action := range f.Actions() {
			if action == "dynamodb:Scan" || slices.ContainsFunc(others, func(arn string) bool { return f.Allows(action, arn) }) {
				t.Errorf("%s is allowed too much with %s", name, action)
			}
		}
	}
}

func TestByDefaultNothingHasAMonthlyPrice(t *testing.T) {
	deployed := deploy(t, nil)
	perUse := []string{"AWS::DynamoDB::Table", "AWS::Logs::LogGroup", "AWS::Serverless::Api", "AWS::Serverless::Function"}
	if types := slices.Compact(slices.Sorted(slices.Values(deployed.Types))); !slices.Equal(types, perUse) {
		t.Errorf("the stack has %v", types)
	}
	harness.Contains(t, fmt.Sprint(deployed.Table), "BillingMode:PAY_PER_REQUEST", "TimeToLiveSpecification:map[AttributeName:expires Enabled:true]")

	all := deploy(t, map[string]string{"DomainName": "relay.example.com", "HostedZoneId": "Z1", "AlertEmail": "me@example.com", "MonthlyBudget": "5"})
	harness.Contains(t, fmt.Sprint(all.Types), "ApiGateway::DomainName", "BasePathMapping", "RecordSet", "Alarm")
}

func TestTheTableOutlivesItsStackUnlessThatWasNeverMade(t *testing.T) {
	text, err := os.ReadFile(filepath.Join(harness.Root(), "template.yaml"))
	harness.Must(t, err)
	harness.Contains(t, string(text), "AWS::DynamoDB::Table\n    DeletionPolicy: RetainExceptOnCreate")
}

func TestTheGatewaysErrorsHaveOurShapeAndCORS(t *testing.T) {
	responses := deploy(t, nil).API.GatewayResponses
	harness.Contains(t, fmt.Sprint(slices.Collect(maps.Keys(responses))), "DEFAULT_4XX", "DEFAULT_5XX", "THROTTLED")
	for kind, response := range responses {
		var said wire.Error
		harness.Must(t, json.Unmarshal([]byte(response.Templates["application/json"]), &said))
		// A client takes "unauthorized" to mean that its pairing is gone.
		if said.Code == "" || said.Code == wire.CodeUnauthorized || said.Message == "" || response.Parameters["Headers"]["Access-Control-Allow-Origin"] != "'*'" {
			t.Errorf("%s is %+v", kind, response)
		}
	}
}
