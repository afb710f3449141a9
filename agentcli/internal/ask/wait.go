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

// read acts on what came in the request's thread. A response is left on the
// relay to expire: nobody reads this thread again, and an ack would delay the action.
func (q Question) read(ctx context.Context, received []channel.Received) (answer Answer, ended bool) {
	answer, answered := q.answerIn(received)
	if answered && answer.Decision != message.Approved {
		return answer, true
	}
	changed := slices.ContainsFunc(received, func(r channel.Received) bool { return r.Decode(new(message.PolicyChanged)) == nil })
	if (answered || changed) && q.Reconsider != nil {
		why := q.Reconsider(context.WithoutCancel(ctx))
		// A grant that came with an approval takes nothing from it.
		if needless := why == message.WhyGranted || why == message.WhyUnrestricted; !answered || !needless {
			answer.Void = why
		}
	}
	return answer, answered || answer.Void != ""
}

// answerIn returns the response to exactly this request. A denial wins over an approval.
func (q Question) answerIn(received []channel.Received) (answer Answer, found bool) {
	hash := sha256.Sum256(q.Data)
	for _, r := range received {
		var response message.Response
		if r.Type() != q.AnswerType || json.Unmarshal(r.Data, &response) != nil {
			continue
		}
		if response.RequestID == q.ID && bytes.Equal(response.RequestHash, hash[:]) && (!found || response.Decision != message.Approved) {
			answer, found = Answer{Response: response, Received: r}, true
		}
	}
	return answer, found
}
