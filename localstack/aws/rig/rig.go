// Package rig runs template.yaml with no AWS account and no Docker: the real
// bootstrap binaries under AWS's Runtime Interface Emulator, behind a gateway
// that keeps API Gateway's limits, over moto. Everything is on loopback, and
// ends with the test. `localstack/tools.sh moto rie` installs what it needs.
package rig

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/gofrs/flock"

	"github.com/agentconstitution/agent-constitution/localstack/aws/moto"
	"github.com/agentconstitution/agent-constitution/localstack/aws/stack"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/shared/function"
)

// Options describe an account and a deployment in it.
type Options struct {
	// Parameters are the template's. The keys are made, and Apns is both.
	Parameters map[string]string
	// Concurrency is how many functions may run at once. It defaults to 1000.
	Concurrency int
	// LocalStack gives the gateway LocalStack's ways with binary bodies and errors.
	LocalStack bool
	// Arm64 runs the functions as they are deployed, under qemu-user.
	Arm64 bool
}

// Rig is a running stack.
type Rig struct {
	// Relay has the stage's URL and the relay key.
	Relay *harness.Relay
	Stack *stack.Stack
	// Moto takes a test's own calls, which are neither checked nor recorded.
	Moto    *moto.Server
	Cloud   *Cloud
	Lambda  *Lambda
	WebPush *PushService
}

// Start deploys the template. The test fails if a function makes an AWS call
// that its policy does not allow.
func Start(t testing.TB, opts Options) *Rig {
	t.Helper()
	build, runner := buildNative, []string(nil)
	if opts.Arm64 {
		build, runner = buildArm64, []string{armEmulator(t)}
	}
	bootstraps, err := build()
	harness.Must(t, err)
	key := function.NewRelayKey()
	private, public, err := function.NewPushKeys()
	harness.Must(t, err)
	parameters := map[string]string{
		"RelayKeyHash": function.KeyHash(key), "VapidPrivateKey": private, "VapidPublicKey": public, "Apns": "both",
	}
	maps.Copy(parameters, opts.Parameters)
	deployed, err := stack.Load(filepath.Join(harness.Root(), "template.yaml"), parameters)
	harness.Must(t, err)

	r := &Rig{Stack: deployed, Moto: moto.Start(t), WebPush: startPushService(t)}
	r.createResources(t)
	r.Cloud = startCloud(t, deployed, r.Moto.URL)
	r.Lambda = &Lambda{
		emulator: harness.Tool(t, "rie", "aws-lambda-rie"), bootstraps: bootstraps, runner: runner,
		environment: r.environment, limit: cmp.Or(opts.Concurrency, 1000), idle: map[string][]*instance{},
	}
	server := httptest.NewServer(&gateway{deployed, r.Lambda, opts.LocalStack})
	t.Cleanup(func() {
		r.Lambda.close()
		server.Close()
		if complaints := r.Lambda.complaints(); t.Failed() && complaints != "" {
			t.Log("the functions' warnings and errors:\n" + complaints)
		}
	})
	// Passkeys do not work on an IP address.
	r.Relay = &harness.Relay{
		URL: strings.Replace(server.URL, "127.0.0.1", "localhost", 1) + "/" + deployed.API.StageName, Key: key,
	}
	return r
}

// createResources makes the template's table, and what `make deploy` makes for APNs.
func (r *Rig) createResources(t testing.TB) {
	t.Helper()
	properties, err := json.Marshal(r.Stack.Table)
	harness.Must(t, err)
	table := dynamodb.CreateTableInput{TableName: new("Table")}
	harness.Must(t, json.Unmarshal(properties, &table))
	_, err = dynamodb.NewFromConfig(r.Moto.Config()).CreateTable(context.Background(), &table)
	harness.Must(t, err)
	for _, platform := range []string{"APNS", "APNS_SANDBOX"} {
		_, err := sns.NewFromConfig(r.Moto.Config()).CreatePlatformApplication(context.Background(),
			&sns.CreatePlatformApplicationInput{
				Name: new(stack.Name), Platform: &platform, Attributes: map[string]string{"PlatformCredential": "test"},
			})
		harness.Must(t, err)
	}
}

// environment is what Lambda gives a function, with every way out led to loopback.
func (r *Rig) environment(name string) []string {
	f := r.Stack.Functions[name]
	env := []string{
		"AWS_LAMBDA_FUNCTION_NAME=" + name, "AWS_LAMBDA_FUNCTION_TIMEOUT=" + strconv.Itoa(f.Timeout),
		"AWS_LAMBDA_LOG_FORMAT=" + f.Logging["LogFormat"], "AWS_LAMBDA_LOG_LEVEL=" + f.Logging["ApplicationLogLevel"],
		"AWS_REGION=" + stack.Region, "AWS_EC2_METADATA_DISABLED=true", "AWS_ENDPOINT_URL=" + r.Cloud.url,
		// The key's id tells the Cloud who is calling.
		"AWS_ACCESS_KEY_ID=" + name, "AWS_SECRET_ACCESS_KEY=test",
		"HTTPS_PROXY=" + r.WebPush.proxy, "SSL_CERT_FILE=" + r.WebPush.certificate,
	}
	for variable, value := range f.Environment.Variables {
		env = append(env, variable+"="+value)
	}
	return env
}

func armEmulator(t testing.TB) string { return harness.Tool(t, "qemu", "qemu-execve-aarch64") }

var (
	buildNative = sync.OnceValues(func() (string, error) { return buildFor(runtime.GOOS, runtime.GOARCH) })
	buildArm64  = sync.OnceValues(func() (string, error) { return buildFor("linux", "arm64") })
)

// buildFor makes the functions, and returns their folder.
func buildFor(system, arch string) (string, error) {
	dir := filepath.Join(harness.Root(), "build", "rig", system+"-"+arch)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	lock := flock.New(dir + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	out, err := exec.Command("make", "-s", "-C", harness.Root(), "bootstraps", "BOOTSTRAPS="+dir, "VERSION=test",
		"FUNCTION_OS="+system, "FUNCTION_ARCH="+arch).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("make bootstraps: %w\n%s", err, out)
	}
	return dir, nil
}
