package phone

import (
	"context"
	"crypto/sha256"
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// Request is a request for approval, with the bytes that a decision names.
type Request struct {
	message.Check
	Data []byte
}

// NextRequest waits for a request, and leaves it unanswered.
func (p *Phone) NextRequest(ctx context.Context) (r Request, err error) {
	r.Data, err = p.Next(ctx, &r.Check)
	return r, err
}

// AnswerNext waits for a request and answers it as decide says. A request
// counts as read only once its answer is sent, so a kill loses neither.
func (p *Phone) AnswerNext(ctx context.Context, decide func(Request) (decision, note string)) error {
	var r Request
	name, data, err := p.peek(ctx, &r.Check)
	if err != nil {
		return err
	}
	r.Data = data
	decision, note := decide(r)
	if err := p.Answer(ctx, r, decision, note); err != nil {
		return err
	}
	if err := p.markRead(r.MessageType(), name); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Answer sends a decision. The first one made on a request stands.
func (p *Phone) Answer(ctx context.Context, r Request, decision, note string) error {
	hash := sha256.Sum256(r.Data)
	answer := message.Response{RequestID: r.RequestID, RequestHash: hash[:], Decision: decision, Note: note}
	unlock, err := p.lock()
	if err != nil {
		return err
	}
	path := p.path("answers", filepath.Base(r.RequestID))
	if first := new(message.Response); read(path, first) == nil {
		answer = *first
	} else {
		err = write(path, answer)
	}
	unlock()
	if err != nil {
		return err
	}
	return p.sendAnswer(ctx, answer)
}

// Grant makes the grant that r offers at an index, and wakes the other
// requests that wait. It does not answer r.
func (p *Phone) Grant(ctx context.Context, r Request, offer int, seconds int64, others ...Request) error {
	policy, err := p.EditPolicy(ctx, func(policy *message.Policy) {
		grant := message.Grant{
			ID: channel.NewID(), Cover: r.GrantOffers[offer].Cover, From: r.CreatedAt, Seconds: seconds,
		}
		policy.Grants = append(policy.Grants, grant)
	})
	if err != nil {
		return err
	}
	return p.Wake(ctx, policy, others...)
}

// Wake tells waiting requests that there is a new policy.
func (p *Phone) Wake(ctx context.Context, policy message.Policy, waiting ...Request) error {
	for _, r := range waiting {
		changed := message.PolicyChanged{Version: policy.Version}
		if _, err := p.Send(ctx, channel.Address{Thread: r.RequestID}, changed); err != nil {
			return err
		}
	}
	return nil
}

func (p *Phone) sendAnswer(ctx context.Context, answer message.Response) error {
	_, err := p.Send(ctx, channel.Address{Thread: answer.RequestID, ID: "decision"}, answer)
	return err
}

// Card is a request that reached the phone, and its decision if it has one.
type Card struct {
	message.Check
	Decision string
}

// Cards returns every request that was stored, by its id.
func (p *Phone) Cards() (map[string]Card, error) {
	cards := map[string]Card{}
	// In this order, a message that is marked as read meanwhile is still found.
	for _, folder := range []string{p.path("unread", "*"), p.path("read")} {
		files, _ := filepath.Glob(filepath.Join(folder, "[0-9a-f]*")) // The patterns are valid.
		for _, file := range files {
			var data message.Bytes
			if err := read(file, &data); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
			var check message.Check
			var answer message.Response
			if message.Unmarshal(data, &check) == nil {
				_ = read(p.path("answers", filepath.Base(check.RequestID)), &answer) // It may have none.
				cards[check.RequestID] = Card{check, answer.Decision}
			}
		}
	}
	return cards, nil
}
