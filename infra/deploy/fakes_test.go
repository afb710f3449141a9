//go:build moto

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/agentconstitution/agent-constitution/app"
	"github.com/agentconstitution/agent-constitution/localstack/aws/moto"
	"github.com/agentconstitution/agent-constitution/localstack/aws/stack"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/shared/function"
)

var (
	server   *moto.Server
	template = filepath.Join(harness.Root(), "template.yaml")
)

// TestMain is also the fake sam, which hands its arguments to the test's world.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "sam" {
		response, err := http.PostForm(os.Getenv("AWS_ENDPOINT_URL")+"/sam", url.Values{"arg": os.Args[1:]})
		if err != nil {
			os.Exit(2)
		}
		_, _ = io.Copy(os.Stderr, response.Body)
		if response.Body.Close() != nil || response.StatusCode != http.StatusOK {
			os.Exit(1)
		}
		return
	}
	var err error
	if server, err = moto.Launch(); err != nil {
		panic(err)
	}
	defer server.Close()
	m.Run()
}

// world is an AWS account: moto, and in front of it what moto lacks. Deploying
// in it checks the parameters against the real template, records a stack in
// moto, and serves the functions' real handlers with the template's settings.
type world struct {
	t                *testing.T
	name, url, table string
	keys             keyring
	stacks           *cloudformation.Client

	mu          sync.Mutex
	concurrency int
	protected   bool
	status      string // If set, the status that the stack is reported to have.
	samFails    bool
	lastBudget  string // moto does not give its subscribers back.
	samRuns     [][]string
	parameters  map[string]string
	relay       http.Handler
}

func newWorld(t *testing.T) *world {
	w := &world{
		t: t, name: t.Name(), table: server.Table(t), keys: keyring(filepath.Join(t.TempDir(), "keys")),
		stacks: cloudformation.NewFromConfig(server.Config()), concurrency: 1000, parameters: map[string]string{},
	}
	front := httptest.NewServer(w)
	t.Cleanup(front.Close)
	w.url = front.URL

	bin := t.TempDir()
	self, err := os.Executable()
	harness.Must(t, errors.Join(err, os.Symlink(self, filepath.Join(bin, "sam"))))
	for _, setting := range append(harness.Env(bin), "PATH="+bin, "AWS_ENDPOINT_URL="+w.url, "AWS_PROFILE=", "AWS_DEFAULT_REGION=") {
		name, value, _ := strings.Cut(setting, "=")
		t.Setenv(name, value)
	}
	return w
}

// run runs the tool, and returns all that it wrote.
func (w *world) run(stdin string, args ...string) (string, error) {
	var out bytes.Buffer
	err := run(w.t.Context(), options{stdin: strings.NewReader(stdin), stdout: &out, stderr: &out},
		append([]string{"--stack", w.name, "--template", template, "--keys", string(w.keys)}, args...))
	return out.String(), err
}

// succeeds returns the relay that the setup string names, if one was printed.
func (w *world) succeeds(args []string, parts ...string) *harness.Relay {
	w.t.Helper()
	out, err := w.run("", args...)
	if err != nil {
		w.t.Fatalf("%v\n%s", err, out)
	}
	harness.Contains(w.t, out, parts...)
	if setup := regexp.MustCompile(`(?m)^Setup string: (\S+)/#key=(\S+)$`).FindStringSubmatch(out); setup != nil {
		return &harness.Relay{URL: setup[1], Key: setup[2]}
	}
	return nil
}

func (w *world) fails(args []string, parts ...string) {
	w.t.Helper()
	out, err := w.run("", args...)
	if err == nil || strings.Contains(out, "#key=") {
		w.t.Fatalf("want a failure and no setup string, got %v:\n%s", err, out)
	}
	harness.Contains(w.t, err.Error(), parts...)
}

func (w *world) ServeHTTP(rw http.ResponseWriter, r *http.Request) {
	if relay := w.relayFor(r); relay != nil {
		relay.ServeHTTP(rw, r)
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	body, _ := io.ReadAll(r.Body)
	form, _ := url.ParseQuery(string(body))
	if strings.HasSuffix(r.Header.Get("X-Amz-Target"), ".CreateBudget") {
		w.lastBudget = string(body)
	}
	switch {
	case r.URL.Path == "/sam":
		if err := w.sam(form["arg"]); err != nil {
			http.Error(rw, err.Error(), http.StatusBadRequest)
		}
	case strings.Contains(r.URL.Path, "/account-settings") && w.concurrency == 0:
		rw.WriteHeader(http.StatusForbidden)
	case strings.Contains(r.URL.Path, "/account-settings"):
		fmt.Fprintf(rw, `{"AccountLimit": {"ConcurrentExecutions": 1000, "UnreservedConcurrentExecutions": %d}}`, w.concurrency)
	case form.Get("Action") == "UpdateTerminationProtection":
		w.protected = form.Get("EnableTerminationProtection") == "true"
		fmt.Fprint(rw, "<UpdateTerminationProtectionResponse><UpdateTerminationProtectionResult/></UpdateTerminationProtectionResponse>")
	default:
		r.Body = io.NopCloser(bytes.NewReader(body))
		target, _ := url.Parse(server.URL)
		answer := httptest.NewRecorder()
		httputil.NewSingleHostReverseProxy(target).ServeHTTP(answer, r)
		text := answer.Body.String()
		if w.status != "" {
			text = strings.ReplaceAll(text, "CREATE_COMPLETE", w.status)
		}
		maps.Copy(rw.Header(), answer.Header())
		rw.Header().Del("Content-Length")
		rw.WriteHeader(answer.Code)
		fmt.Fprint(rw, text)
	}
}

func (w *world) relayFor(r *http.Request) http.Handler {
	w.mu.Lock()
	defer w.mu.Unlock()
	if base, _, isStage := strings.Cut(r.URL.Path, "/prod/"); isStage {
		return http.StripPrefix(base+"/prod", w.relay)
	}
	return nil
}

func (w *world) sam(args []string) error {
	w.samRuns = append(w.samRuns, args)
	flag := func(name string) string { return args[slices.Index(args, name)+1] }
	switch {
	case w.samFails:
		return errors.New("Error: Failed to create/update the stack")
	case flag("--stack-name") != w.name || flag("--region") != moto.Region:
		return errors.New("Error: another stack")
	case args[0] == "delete" && w.protected:
		return errors.New("Error: TerminationProtection is enabled")
	case args[0] == "delete":
		w.parameters, w.status = map[string]string{}, ""
		_, err := w.stacks.DeleteStack(context.Background(), &cloudformation.DeleteStackInput{StackName: &w.name})
		return err
	case w.status == "ROLLBACK_COMPLETE":
		return errors.New("Error: the stack is in ROLLBACK_COMPLETE state and can not be updated")
	}
	config, err := os.ReadFile(flag("--config-file"))
	if err != nil {
		return err
	}
	// As SAM does, this keeps the value of any parameter that is not named.
	for _, override := range regexp.MustCompile(`(\w+)="([^"]*)"`).FindAllStringSubmatch(string(config), -1) {
		w.parameters[override[1]] = override[2]
	}
	deployed, err := stack.Load(flag("--template-file"), w.parameters)
	if err != nil {
		return err
	}
	for _, f := range deployed.Functions {
		for name, value := range f.Environment.Variables {
			w.t.Setenv(name, value)
		}
	}
	w.t.Setenv("TABLE_NAME", w.table)
	w.relay, err = function.Handler(context.Background(), function.Options{App: app.Bundle()})
	return errors.Join(err, w.record(w.parameters))
}

// record replaces moto's stack with one that has these parameters, and no resource of note.
func (w *world) record(parameters map[string]string) error {
	type object = map[string]any
	declared, outputs, input := object{}, object{}, &cloudformation.CreateStackInput{StackName: &w.name}
	for name, value := range parameters {
		declared[name] = object{"Type": "String", "NoEcho": name == "VapidPrivateKey"}
		input.Parameters = append(input.Parameters, types.Parameter{ParameterKey: &name, ParameterValue: &value})
	}
	for name, value := range map[string]string{
		"Url": w.url + "/prod", "GatewayUrl": w.url + "/prod", "ApiId": "abc123", "TableName": w.table, "LogGroup": "the-logs",
	} {
		outputs[name] = object{"Value": value}
	}
	body, err := json.Marshal(object{"Parameters": declared, "Resources": object{}, "Outputs": outputs})
	input.TemplateBody = new(string(body))
	_, deleteErr := w.stacks.DeleteStack(context.Background(), &cloudformation.DeleteStackInput{StackName: &w.name})
	_, createErr := w.stacks.CreateStack(context.Background(), input)
	return errors.Join(err, deleteErr, createErr)
}
