package ask

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"slices"
	"time"

	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// SendLimit is how long an unreachable relay is tried before the caller is told.
const SendLimit = 20 * time.Second

// A Line carries requests to whoever answers them. *channel.Channel is one.
// What it returns is already verified. Its errors are those of package channel.
type Line interface {
	SendBytes(ctx context.Context, to channel.Address, data []byte) (notified bool, err error)
	Await(ctx context.Context, thread string) ([]channel.Received, error)
	Ack(ctx context.Context, messages ...channel.Received) error
}

// A Question is a request that has been sent: for an approval, or for the vault.
type Question struct {
	ID string
	// Data is the exact bytes that an answer must name.
	Data []byte
	// AnswerType is the type of message that answers it.
	AnswerType string
	// Reconsider, if set, looks at the newest rules, when they have changed and
	// before an approval counts. It returns why the request is void, or "".
	Reconsider func(context.Context) (why string)

	// panel, if set, counts the answers of several devices.
	panel *panel
}

// An Answer is how a wait ended.
type Answer struct {
	// Response is the owner's, and Received the message that held it.
	message.Response
	Received channel.Received
	// Void, if set, is why the request was given up. Any response is then unused.
	Void string
}

// Wait is the one request loop. It ends with an answer, or with the context.
func (q Question) Wait(ctx context.Context, line Line) (Answer, error) {
	for {
		received, err := line.Await(ctx, q.ID)
		if err != nil {
			return Answer{}, err
		}
		if answer, ended := q.read(ctx, received); ended {
			return answer, nil
		}
		if err := line.Ack(ctx, received...); err != nil {
			return Answer{}, err
		}
	}
}

// read acts on what came in the request's thread. A response that ends the request is
// left on the relay to expire: nobody reads this thread again, and an ack would delay the action.
func (q Question) read(ctx context.Context, received []channel.Received) (answer Answer, ended bool) {
	answers := q.answersIn(received)
	if _, denied := denial(answers); denied {
		return q.panel.settled(answers)
	}
	changed := slices.ContainsFunc(received, func(r channel.Received) bool {
		return r.Decode(new(message.PolicyChanged)) == nil
	})
	// With several devices anything is a cause to look, or one that chatters could drown the others.
	if len(answers) == 0 && !changed && (len(received) == 0 || !q.panel.shared()) {
		return Answer{}, false
	}
	ctx = context.WithoutCancel(ctx)
	swept, why := q.panel.sweep(ctx), ""
	if q.Reconsider != nil {
		why = q.Reconsider(ctx)
	}
	// The count comes last, so that it is by the newest list of devices.
	answer, answered := q.panel.settled(append(answers, q.answersIn(swept())...))
	// A grant that came with an approval takes nothing from it.
	needless := why == message.WhyGranted || why == message.WhyUnrestricted
	if !answered || answer.approves() && !needless {
		answer.Void = why
	}
	return answer, answered || answer.Void != ""
}

// answersIn returns the responses to exactly this request.
func (q Question) answersIn(received []channel.Received) (answers []Answer) {
	hash := sha256.Sum256(q.Data)
	for _, r := range received {
		var response message.Response
		if r.Type() != q.AnswerType || json.Unmarshal(r.Data, &response) != nil {
			continue
		}
		if response.RequestID == q.ID && bytes.Equal(response.RequestHash, hash[:]) {
			answers = append(answers, Answer{Response: response, Received: r})
		}
	}
	return answers
}

func (a Answer) approves() bool { return a.Decision == message.Approved }

// denial returns the first answer that is no approval. It wins over them all.
func denial(answers []Answer) (_ Answer, found bool) {
	if i := slices.IndexFunc(answers, func(a Answer) bool { return !a.approves() }); i >= 0 {
		return answers[i], true
	}
	return Answer{}, false
}
