package rig

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"github.com/agentconstitution/agent-constitution/localstack/aws/stack"
)

// API Gateway's limits.
const (
	integrationTimeout = 29 * time.Second
	maxRequestBody     = 10 << 20
)

// gateway stands in for a REST API with proxy integrations. It does not throttle.
type gateway struct {
	stack  *stack.Stack
	lambda *Lambda
	// localStack makes it behave as LocalStack does, where that differs.
	localStack bool
}

func (g *gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	stage, path, _ := strings.Cut(strings.TrimPrefix(r.URL.EscapedPath(), "/"), "/")
	if stage != g.stack.API.StageName {
		http.Error(w, `{"message":"Forbidden"}`, http.StatusForbidden)
		return
	}
	function, event := g.route(r.Method, path)
	if function == "" {
		kind := "MISSING_AUTHENTICATION_TOKEN"
		if r.Header.Get("Authorization") != "" {
			kind = "INVALID_SIGNATURE"
		}
		g.refuse(w, kind, http.StatusForbidden)
		return
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestBody))
	if err != nil {
		g.refuse(w, "REQUEST_TOO_LARGE", http.StatusRequestEntityTooLarge)
		return
	}
	g.describe(&event, r, body)
	payload, err := json.Marshal(event)
	if err != nil || len(payload) > maxPayload {
		g.refuse(w, "REQUEST_TOO_LARGE", http.StatusRequestEntityTooLarge)
		return
	}

	// As on AWS, a function goes on when its caller or the gateway has given up.
	done := make(chan []byte, 1)
	go func() { done <- g.lambda.invoke(function, payload) }()
	select {
	case result := <-done:
		g.answer(w, r, result)
	case <-time.After(integrationTimeout):
		g.refuse(w, "INTEGRATION_TIMEOUT", http.StatusGatewayTimeout)
	case <-r.Context().Done():
	}
}

// route picks the resource that has this method, and a greedy one only if no other does.
func (g *gateway) route(method, path string) (function string, event events.APIGatewayProxyRequest) {
	for name, f := range g.stack.Functions {
		for _, e := range f.Events {
			parameters, ok := match(e.Route.Path, path)
			if ok && (e.Route.Method == method || e.Route.Method == "ANY") &&
				(function == "" || strings.HasSuffix(event.Resource, "+}")) {
				function, event.Resource, event.PathParameters = name, e.Route.Path, parameters
			}
		}
	}
	event.Path = "/" + path
	return function, event
}

func match(resource, path string) (parameters map[string]string, ok bool) {
	parameters = map[string]string{}
	parts, segments := strings.Split(resource, "/")[1:], strings.Split(strings.TrimSuffix(path, "/"), "/")
	for i, part := range parts {
		switch {
		case i >= len(segments) || part != "" && segments[i] == "":
			return nil, false
		case strings.HasSuffix(part, "+}"):
			parameters[strings.Trim(part, "{+}")] = strings.Join(segments[i:], "/")
			return parameters, true
		case strings.HasPrefix(part, "{"):
			parameters[strings.Trim(part, "{}")] = segments[i]
		case part != segments[i]:
			return nil, false
		}
	}
	return parameters, len(parts) == len(segments)
}

func (g *gateway) describe(event *events.APIGatewayProxyRequest, r *http.Request, body []byte) {
	event.HTTPMethod, event.MultiValueQueryStringParameters = r.Method, r.URL.Query()
	event.MultiValueHeaders = map[string][]string{}
	for name, values := range r.Header {
		event.MultiValueHeaders[strings.ToLower(name)] = values // As HTTP/2 clients send them.
	}
	event.RequestContext.Stage, event.RequestContext.Path = g.stack.API.StageName, r.URL.EscapedPath()
	event.RequestContext.Identity.SourceIP, _, _ = net.SplitHostPort(r.RemoteAddr)
	if event.Body = string(body); g.encodesRequest(body) {
		event.Body, event.IsBase64Encoded = base64.StdEncoding.EncodeToString(body), true
	}
}

func (g *gateway) answer(w http.ResponseWriter, r *http.Request, result []byte) {
	var response events.APIGatewayProxyResponse
	err := json.Unmarshal(result, &response)
	body := []byte(response.Body)
	if err == nil && response.IsBase64Encoded && g.decodesAnswer(r) {
		body, err = base64.StdEncoding.DecodeString(response.Body)
	}
	if err != nil || response.StatusCode == 0 {
		g.refuse(w, "API_CONFIGURATION_ERROR", http.StatusInternalServerError)
		return
	}
	for name, values := range response.MultiValueHeaders {
		w.Header()[name] = values
	}
	w.WriteHeader(response.StatusCode)
	_, _ = w.Write(body) // The caller may have left.
}

// refuse gives the template's response of this kind, or else its default, or else the gateway's.
func (g *gateway) refuse(w http.ResponseWriter, kind string, status int) {
	response, ok := g.stack.API.GatewayResponses[kind]
	if !ok && status < 500 {
		response = g.stack.API.GatewayResponses["DEFAULT_4XX"]
	} else if !ok {
		response = g.stack.API.GatewayResponses["DEFAULT_5XX"]
	}
	if g.localStack {
		response = stack.GatewayResponse{} // It applies neither headers nor templates.
	}
	for name, value := range response.Parameters["Headers"] {
		w.Header().Set(name, strings.Trim(value, "'"))
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(cmp.Or(response.StatusCode, status))
	_, _ = io.WriteString(w, cmp.Or(response.Templates["application/json"], `{"message":"`+kind+`"}`))
}
