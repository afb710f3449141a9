package openclaw

import (
	"crypto/rand"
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

// Request is one request that OpenClaw made of the model.
type Request struct {
	Body     string // all of it, as JSON
	Messages []Message
	HasTools bool // false for OpenClaw's side jobs, such as summaries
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
}

// Exec is the Answer that runs a shell command and waits for it.
func Exec(command string) Answer {
	return Answer{Tool: "exec", Args: map[string]any{"command": command, "yieldMs": 120_000}}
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

// ServeHTTP answers a streamed request of OpenAI's chat completions API.
func (m *Model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	request, err := readRequest(r.Body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	m.mu.Lock()
	m.requests = append(m.requests, request)
	script := m.script
	m.mu.Unlock()
	if script == nil {
		script = Steps()
	}

	type object = map[string]any
	answer := script(request)
	delta, finish := object{"role": "assistant", "content": answer.Text}, "stop"
	if answer.Tool != "" {
		args, _ := json.Marshal(answer.Args)
		function := object{"name": answer.Tool, "arguments": string(args)}
		delta["tool_calls"] = []object{{"index": 0, "id": "call" + rand.Text(), "type": "function", "function": function}}
		finish = "tool_calls"
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, choice := range []object{{"index": 0, "delta": delta}, {"index": 0, "delta": object{}, "finish_reason": finish}} {
		chunk, _ := json.Marshal(object{"id": "scripted", "object": "chat.completion.chunk", "model": "m", "choices": []object{choice}})
		fmt.Fprintf(w, "data: %s\n\n", chunk)
	}
	fmt.Fprint(w, "data: [DONE]\n\n")
}

func readRequest(r io.Reader) (Request, error) {
	body, err := io.ReadAll(r)
	if err != nil {
		return Request{}, err
	}
	var in struct {
		Tools    []json.RawMessage
		Messages []struct {
			Role    string
			Content any
		}
	}
	err = json.Unmarshal(body, &in)
	request := Request{Body: string(body), HasTools: len(in.Tools) > 0}
	for _, m := range in.Messages {
		request.Messages = append(request.Messages, Message{m.Role, textOf(m.Content)})
	}
	return request, err
}

// textOf flattens a message's content, which is a string or a list of parts.
func textOf(content any) (text string) {
	switch content := content.(type) {
	case string:
		return content
	case map[string]any:
		return textOf(content["text"])
	case []any:
		for _, part := range content {
			text += textOf(part)
		}
	}
	return text
}
