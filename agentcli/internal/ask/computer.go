package ask

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// answerSuffix ends the name of the file, requests/ID.answer, that holds a local answer.
const answerSuffix = ".answer"

const answerPoll = 100 * time.Millisecond

// Computer is the Approver of a home that has no phone. The ledger's record is
// the card, and the answer is a file that agentcli approve writes.
type Computer struct{ state.Home }

// SendBytes implements Line.
func (Computer) SendBytes(context.Context, channel.Address, []byte) (bool, error) { return false, nil }

// Ack implements Line. An answer is removed as a stray, once its request is spent.
func (Computer) Ack(context.Context, ...channel.Received) error { return nil }

// Verify implements Approver. Nothing vouches for a file.
func (Computer) Verify(channel.Signed) error { return nil }

// QueueNews implements Approver. There is nobody to tell.
func (Computer) QueueNews(string, message.Message) error { return nil }

// Pull implements Approver.
func (c Computer) Pull(_ context.Context, id string) ([]channel.Received, error) {
	var data message.Bytes
	err := state.Read(c.Path("requests", id+answerSuffix), ledgerVersion, &data)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return []channel.Received{{Signed: channel.Signed{Data: data}}}, err
}

// Await implements Line.
func (c Computer) Await(ctx context.Context, id string) ([]channel.Received, error) {
	for {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(answerPoll):
		}
		if received, err := c.Pull(ctx, id); len(received) > 0 || err != nil {
			return received, err
		}
	}
}

// A Card is a request that waits on this computer.
type Card struct {
	message.Check
	data []byte
}

// Cards returns the requests that have no answer yet, the oldest first.
func (c Computer) Cards(now func() time.Time) []Card {
	a := Asker{Approver: c, Now: now}
	a.Bury()
	a.removeStrays()
	var cards []Card
	for _, name := range a.names(recordSuffix) {
		r, live := a.peek(name)
		card := Card{data: r.Request}
		if live && a.unanswered(r) && message.Unmarshal(r.Request, &card.Check) == nil {
			cards = append(cards, card)
		}
	}
	slices.SortFunc(cards, func(a, b Card) int { return cmp.Compare(a.CreatedAt, b.CreatedAt) })
	return cards
}

// Answer records the user's decision on the exact bytes of a card.
func (c Computer) Answer(card Card, decision string) error {
	hash := sha256.Sum256(card.data)
	data, err := message.Marshal(message.Response{RequestID: card.RequestID, RequestHash: hash[:], Decision: decision})
	if err != nil {
		return err
	}
	path := c.Path("requests", filepath.Base(card.RequestID)+answerSuffix)
	return state.Write(path, ledgerVersion, message.Bytes(data))
}
