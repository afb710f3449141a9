package rig

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/aws/stack"
)

// Call is one request from a function to AWS.
type Call struct {
	// Action is named as in a policy, such as dynamodb:PutItem.
	Function, Action string
	// Response is empty if the call did not reach moto.
	Request, Response []byte
}

// A Fault is what becomes of a call.
type Fault int

// The faults. LoseAnswer carries the call out, and then reports a failure.
const (
	NoFault Fault = iota
	Throttle
	ServerError
	Stall
	LoseAnswer
)

// Cloud stands between the functions and moto. It enforces the template's
// policies, which moto cannot, records calls, and injects faults.
type Cloud struct {
	t         testing.TB
	stack     *stack.Stack
	url, moto string

	mu     sync.Mutex
	calls  []Call
	choose func(Call) Fault
}

func startCloud(t testing.TB, deployed *stack.Stack, moto string) *Cloud {
	c := &Cloud{t: t, stack: deployed, moto: moto}
	server := httptest.NewServer(http.HandlerFunc(c.serve))
	t.Cleanup(server.Close)
	c.url = server.URL
	return c
}

// Calls returns every call so far.
func (c *Cloud) Calls() []Call {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.calls)
}

// Inject has choose pick each later call's fault, one call at a time. Nil ends the faults.
func (c *Cloud) Inject(choose func(Call) Fault) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.choose = choose
}

func (c *Cloud) fault(call Call) Fault {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.choose == nil {
		return NoFault
	}
	return c.choose(call)
}

func (c *Cloud) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // The function hung up.
	}
	call, resource := identify(r.Header, body)
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.calls = append(c.calls, call)
	}()
	if !c.stack.Functions[call.Function].Allows(call.Action, resource) {
		c.t.Errorf("template.yaml does not allow %s to call %s on %s", call.Function, call.Action, resource)
		refuse(w, call, http.StatusForbidden, "AccessDeniedException")
		return
	}
	switch fault := c.fault(call); fault {
	case Throttle:
		refuse(w, call, http.StatusBadRequest, "ThrottlingException")
	case ServerError:
		refuse(w, call, http.StatusInternalServerError, "InternalServerError")
	case Stall:
		<-r.Context().Done()
	case NoFault, LoseAnswer:
		status, header, err := c.forward(r.Header, &call)
		if err != nil || fault == LoseAnswer {
			refuse(w, call, http.StatusServiceUnavailable, "ServiceUnavailable")
			return
		}
		maps.Copy(w.Header(), header)
		w.Header().Del("Content-Length") // So that the answer ends only once the call is recorded.
		w.Header().Del("Connection")
		w.WriteHeader(status)
		_, _ = w.Write(call.Response) // The function may have left.
	}
}

func (c *Cloud) forward(header http.Header, call *Call) (int, http.Header, error) {
	request, err := http.NewRequest(http.MethodPost, c.moto, bytes.NewReader(call.Request))
	if err != nil {
		return 0, nil, err
	}
	request.Header = header
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	call.Response, err = io.ReadAll(response.Body)
	return response.StatusCode, response.Header, err
}

// identify reads who asks for what, and returns the ARN that IAM would check.
func identify(header http.Header, body []byte) (call Call, resource string) {
	_, credential, _ := strings.Cut(header.Get("Authorization"), "Credential=")
	call.Function, _, _ = strings.Cut(credential, "/")
	call.Request = body
	if operation, ok := strings.CutPrefix(header.Get("X-Amz-Target"), "DynamoDB_20120810."); ok {
		var request struct {
			TableName    string
			RequestItems map[string]json.RawMessage
		}
		_ = json.Unmarshal(body, &request) // No policy covers a table with no name.
		call.Action = "dynamodb:" + operation
		return call, stack.ARN("dynamodb",
			"table/"+request.TableName+strings.Join(slices.Collect(maps.Keys(request.RequestItems)), ","))
	}
	form, _ := url.ParseQuery(string(body))
	call.Action = "sns:" + form.Get("Action")
	return call, cmp.Or(form.Get("PlatformApplicationArn"), form.Get("EndpointArn"), form.Get("TargetArn"))
}

// refuse words an error as the call's service would.
func refuse(w http.ResponseWriter, call Call, status int, code string) {
	w.WriteHeader(status)
	format := `{"__type":"com.amazonaws.dynamodb.v20120810#%s","message":"from the rig"}`
	if strings.HasPrefix(call.Action, "sns:") {
		format = "<ErrorResponse><Error><Code>%s</Code><Message>from the rig</Message></Error></ErrorResponse>"
	}
	_, _ = fmt.Fprintf(w, format, code)
}
