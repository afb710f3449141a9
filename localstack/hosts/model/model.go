// Package model is a scripted language model for tests of real hosts. It speaks the
// streaming APIs of Anthropic, OpenAI (chat and responses) and Gemini, told apart by
// the request's path. It makes no promise of stability.
package model

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Model stands in for a language model. It answers by a script, and records
// what it was sent.
type Model struct {
	mu       sync.Mutex
	script   func(Request) Answer
	requests []Request
}

// Request is one request that a host made of the model.
type Request struct {
	Body     string // all of it, as JSON
	Messages []Message
	HasTools bool // false for a host's side jobs, such as titles and summaries
}

// Message is one message of a Request, with its text parts joined.
type Message struct{ Role, Text string }

// Text joins the messages of that role: system, user, assistant or tool.
func (r Request) Text(role string) string {
	var texts []string
	for _, m := range r.Messages {
		if m.Role == role {
			texts = append(texts, m.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// Answer is what the model says, or the tool that it calls.
type Answer struct {
	Text string
	Tool string
	Args map[string]any
	// Input stands in for Args where a tool takes free text, and Namespace groups
	// tools. Only OpenAI's responses API has them.
	Input, Namespace string
	// Tokens is how full the model says its context is, which makes a host compact it.
	Tokens int
	// Status, if set, is an HTTP error that stands in for any answer.
	Status int
}

// Steps is a script that gives these answers in order, and then says "done".
func Steps(answers ...Answer) func(Request) Answer {
	var mu sync.Mutex
	return func(r Request) Answer {
		mu.Lock()
		defer mu.Unlock()
		if len(answers) == 0 || !r.HasTools {
			return Answer{Text: "done"}
		}
		next := answers[0]
		answers = answers[1:]
		return next
	}
}

// Script makes the model answer by script until the test ends, and forgets the
// requests so far. With no script it says "done".
func (m *Model) Script(t testing.TB, script func(Request) Answer) {
	set := func(script func(Request) Answer) {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.script, m.requests = script, nil
	}
	set(script)
	t.Cleanup(func() { set(nil) })
}

// Requests returns the requests since the last Script.
func (m *Model) Requests() []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

// Last returns the last request of the agent's own, which holds the prompt and every
// tool's result.
func (m *Model) Last(t testing.TB) Request {
	t.Helper()
	for _, request := range slices.Backward(m.Requests()) {
		if request.HasTools {
			return request
		}
	}
	t.Fatal("the host did not ask the model")
	return Request{}
}

type object = map[string]any

// api is one maker's wire format.
type api struct {
	path  string
	read  func(body object) []Message
	write func(http.ResponseWriter, Answer, object)
}

var apis = []api{
	{"/messages", readAnthropic, writeAnthropic},
	{"/chat/completions", readChat, writeChat},
	{"/responses", readResponses, writeResponses},
	{":streamGenerateContent", readGemini, streamGemini},
	{":generateContent", readGemini, writeGemini},
}

// ServeHTTP answers one request by the script.
func (m *Model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	index := slices.IndexFunc(apis, func(a api) bool { return strings.HasSuffix(r.URL.Path, a.path) })
	if index < 0 || r.Method != http.MethodPost {
		http.NotFound(w, r)
		return
	}
	var body object
	data, err := io.ReadAll(r.Body)
	if err == nil {
		err = json.Unmarshal(data, &body)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	request := Request{Body: string(data), Messages: apis[index].read(body), HasTools: len(objects(body["tools"])) > 0}
	m.mu.Lock()
	m.requests = append(m.requests, request)
	script := m.script
	m.mu.Unlock()
	if script == nil {
		script = Steps()
	}
	answer := script(request)
	if answer.Status != 0 {
		http.Error(w, `{"error":{"message":"The model is down."}}`, answer.Status)
		return
	}
	apis[index].write(w, answer, body)
}

// send writes server-sent events, each named by its type if it has one.
func send(w http.ResponseWriter, events ...object) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		if name, named := event["type"]; named {
			fmt.Fprintf(w, "event: %s\n", name)
		}
		fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
}

func encode(value any) string {
	data, _ := json.Marshal(value) // Scripts and requests hold only what JSON can.
	return string(data)
}

// objects returns the objects in a JSON list.
func objects(list any) (found []object) {
	items, _ := list.([]any)
	for _, item := range items {
		if item, ok := item.(object); ok {
			found = append(found, item)
		}
	}
	return found
}

// textOf flattens a message's content, which is a string or a list of parts.
func textOf(content any) (text string) {
	switch content := content.(type) {
	case string:
		return content
	case object:
		return textOf(content["text"])
	case []any:
		for _, part := range content {
			text += textOf(part)
		}
	}
	return text
}
