package openclaw

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/agentconstitution/agent-constitution/localstack/hosts/model"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

// The scripted model's types.
type (
	Model   = model.Model
	Request = model.Request
	Answer  = model.Answer
)

// Exec is the Answer that runs a shell command and waits for it.
func Exec(command string) Answer {
	return Answer{Tool: "exec", Args: map[string]any{"command": command, "yieldMs": 120_000}}
}

// NewSession returns the key of a conversation that has not begun.
func NewSession() string { return "agent:main:test-" + strings.ToLower(rand.Text()) }

// Turn is the agent's work on one message of the user's.
type Turn struct {
	gateway *Gateway
	done    chan error
}

// Say starts a turn in a session. The model answers by its Script.
func (g *Gateway) Say(session, text string) *Turn {
	turn := &Turn{g, make(chan error, 1)}
	go func() { turn.done <- say(g.t.Context(), session, text) }()
	return turn
}

// Act starts a turn in a new session, in which the model gives these answers.
func (g *Gateway) Act(answers ...Answer) *Turn {
	g.Model.Script(g.t, model.Steps(answers...))
	return g.Say(NewSession(), "Go ahead.")
}

// Wait waits for the turn to end, and returns the last request of the agent's
// to the model, which holds the prompt and every tool's result.
func (turn *Turn) Wait() Request {
	t := turn.gateway.t
	t.Helper()
	harness.Must(t, <-turn.done)
	return turn.gateway.Model.Last(t)
}

// say uses the Gateway's HTTP API, which runs a turn as `openclaw agent` does
// without the seconds that its command line takes to start.
func say(ctx context.Context, session, text string) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	body, err := json.Marshal(map[string]any{
		"model": "openclaw", "messages": []map[string]string{{"role": "user", "content": text}},
	})
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+address+"/v1/chat/completions",
		bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("X-Openclaw-Session-Key", session)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the Gateway answered %s: %s", response.Status, answer)
	}
	return err
}
