//go:build hosts

package conformance

import (
	"strings"
	"testing"
	"time"

	"github.com/agentconstitution/agent-constitution/localstack/hosts/model"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

// The prompts and the summary hold words by which the model knows who is asking.
const (
	mainPrompt     = "Do the main task."
	subagentPrompt = "Do the delegated task."
	summary        = "So far, some files were looked at."
)

// conversation lets a test play the model, one answer at a time, so that many cases share one start.
type conversation struct {
	requests chan model.Request
	answers  chan model.Answer
	ended    chan struct{}
	patience time.Duration
	// last is the request that waits for an answer.
	last model.Request
}

func newConversation() *conversation {
	return &conversation{
		requests: make(chan model.Request), answers: make(chan model.Answer), ended: make(chan struct{}),
		patience: harness.Patience,
	}
}

// converse scripts the model, and returns the conversations of the agent and of its subagent.
func converse(t *testing.T, m *model.Model) (agent, subagent *conversation) {
	agent, subagent = newConversation(), newConversation()
	t.Cleanup(agent.end)
	t.Cleanup(subagent.end)
	m.Script(t, func(r model.Request) model.Answer {
		switch {
		case asksForSummary(r):
			return model.Answer{Text: "<summary><state_snapshot>" + summary + "</state_snapshot></summary>"}
		case strings.Contains(r.Text("user")+r.Text("system"), subagentPrompt) && !strings.Contains(r.Text("user"), mainPrompt):
			return subagent.serve(r)
		}
		return agent.serve(r)
	})
	return agent, subagent
}

// asksForSummary knows the hosts that offer their tools even then by their words.
func asksForSummary(r model.Request) bool {
	return !r.HasTools || strings.Contains(r.Text("user"), "create a detailed summary of the conversation")
}

func (c *conversation) serve(r model.Request) model.Answer {
	select {
	case c.requests <- r:
	case <-c.ended:
	}
	select {
	case answer := <-c.answers:
		return answer
	case <-c.ended:
		return model.Answer{Text: "done"}
	}
}

// end makes the model say that it is done, now and whenever it is asked.
func (c *conversation) end() {
	select {
	case <-c.ended:
	default:
		close(c.ended)
	}
}

// await waits until the host asks the model, and returns the last tool's result.
func (c *conversation) await(t *testing.T) (result string) {
	t.Helper()
	select {
	case c.last = <-c.requests:
	case <-time.After(c.patience):
		t.Fatal("gave up waiting for the host to ask the model")
	}
	for _, message := range c.last.Messages {
		if message.Role == "tool" {
			result = message.Text
		}
	}
	return result
}

// begin answers the request that await returned.
func (c *conversation) begin(answer model.Answer) { c.answers <- answer }

// do calls a tool, and returns its result.
func (c *conversation) do(t *testing.T, answer model.Answer) string {
	t.Helper()
	c.begin(answer)
	return c.await(t)
}
