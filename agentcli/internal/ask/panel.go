package ask

import (
	"context"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/device"
	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// A panel is all the devices that one request is put to, and what they have said.
// It is a Line, and with one device it makes the requests that that device's would.
type panel struct {
	Asker
	*record
	// save stores the record, and need follows the rules as they change.
	save func() error
	need func() Need

	// mu guards the record and reached while the seats are called.
	mu sync.Mutex
	// reached holds the channels that this process has sent the request on.
	reached map[string]bool
	// last is what each channel gave in the last look.
	last map[string][]channel.Received
	told message.Tally
}

func (a Asker) panel(t *ticket, need func() Need) *panel {
	if need == nil {
		need = func() Need { return t.Need }
	}
	p := &panel{Asker: a, record: &t.record, save: t.save, need: need, reached: map[string]bool{}}
	p.told = a.tally(t.record)
	return p
}

// asked returns the seats that the request goes to now.
func (p *panel) asked() []seat {
	p.Need = p.need()
	return p.Need.asks(p.seats())
}

// each calls every asked seat at once, and waits for the rest no longer than linger after the
// first success. It fails if the owner's channel is refused, or no call succeeds.
func (p *panel) each(ctx context.Context, linger time.Duration, call sender) error {
	seats := p.asked()
	if len(seats) == 1 {
		return call(ctx, seats[0])
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	errs, refused := make([]error, len(seats)), false
	var all sync.WaitGroup
	for i, s := range seats {
		all.Go(func() {
			if errs[i] = call(ctx, s); errs[i] == nil {
				time.AfterFunc(linger, cancel)
			} else if s.owners() && ctx.Err() == nil {
				refused = true
				cancel()
			}
		})
	}
	all.Wait()
	if refused || !slices.Contains(errs, nil) {
		return errs[0]
	}
	return nil
}

// look is each for calls that receive. All that came is returned, even beside an error.
func (p *panel) look(ctx context.Context, linger time.Duration, get receiver) (all []channel.Received, err error) {
	last := map[string][]channel.Received{}
	err = p.each(ctx, linger, func(ctx context.Context, s seat) error {
		received, err := get(ctx, s)
		p.mu.Lock()
		defer p.mu.Unlock()
		if all = append(all, received...); err == nil {
			last[s.channel] = received
		}
		if s.owners() {
			p.noteAnnounced(received)
		}
		return err
	})
	p.last = last
	if _, denied := denial(p.question().answersIn(all)); denied {
		return all, nil // No failure elsewhere may lose a denial.
	}
	return all, err
}

type (
	sender   func(context.Context, seat) error
	receiver func(context.Context, seat) ([]channel.Received, error)
)

func (p *panel) pull(ctx context.Context, s seat) ([]channel.Received, error) {
	return s.Pull(ctx, p.ID)
}

// Pull returns what every seat has said, without waiting for more.
func (p *panel) Pull(ctx context.Context) ([]channel.Received, error) {
	return p.look(ctx, device.Patience, p.pull)
}

// deliver sends the request to every seat.
func (p *panel) deliver(ctx context.Context) error {
	return p.each(ctx, device.Patience, p.reach)
}

// reach sends the request to one seat, once. The same bytes again make no second
// card, and make the device repeat a lost answer.
func (p *panel) reach(ctx context.Context, s seat) error {
	p.mu.Lock()
	done, notified := p.reached[s.channel], p.Notified
	if !s.owners() {
		notified = p.noteGuest(s.channel, false)
	}
	to := channel.Address{ID: p.ID, TTL: p.left(p.Now()), Notify: !notified}
	p.mu.Unlock()
	if done {
		return nil
	}
	alerted, err := s.SendBytes(ctx, to, p.Request)
	if err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.reached[s.channel], p.Sent = true, true
	if s.owners() {
		p.Notified = p.Notified || alerted
	} else {
		p.noteGuest(s.channel, alerted)
	}
	return nil
}

// SendBytes implements Line.
func (p *panel) SendBytes(ctx context.Context, to channel.Address, data []byte) (bool, error) {
	return false, p.each(ctx, device.Patience, func(ctx context.Context, s seat) error {
		_, err := s.SendBytes(ctx, to, data)
		return err
	})
}

// Await implements Line. A seat that was missed, or is new, is sent the request first.
func (p *panel) Await(ctx context.Context, thread string) ([]channel.Received, error) {
	return p.look(ctx, 0, func(ctx context.Context, s seat) ([]channel.Received, error) {
		if err := p.reach(ctx, s); err != nil {
			return nil, err
		}
		return s.Await(ctx, thread)
	})
}

// Ack implements Line, for what Await last returned. What has been heard is stored
// first, and then the devices are told who is still awaited.
func (p *panel) Ack(ctx context.Context, _ ...channel.Received) error {
	if len(p.Votes) > 0 || p.Announced > 0 {
		if err := p.save(); err != nil {
			return err
		}
	}
	if !reflect.DeepEqual(p.tally(*p.record), p.told) {
		deadline, _ := ctx.Deadline()
		p.tellWaiting(ctx, time.Until(deadline))
	}
	spoke := slices.DeleteFunc(p.asked(), func(s seat) bool { return len(p.last[s.channel]) == 0 })
	for _, s := range spoke {
		if s.owners() && len(p.Guests) == 0 {
			return s.Ack(ctx, p.last[s.channel]...)
		}
		brief, cancel := context.WithTimeout(ctx, device.Patience)
		_ = s.Ack(brief, p.last[s.channel]...) // Unacknowledged, it comes again and counts once.
		cancel()
	}
	return nil
}

// tellWaiting only brings the cards up to date, so its failure is none.
func (p *panel) tellWaiting(ctx context.Context, wait time.Duration) {
	status := p.status(*p.record, message.StateWaiting, "")
	status.WaitSeconds, p.told = int(wait.Seconds()), p.tally(*p.record)
	data, _ := message.Marshal(status) // It holds only text and numbers.
	_, _ = p.SendBytes(ctx, channel.Address{ID: statusID()}, data)
}

// shared reports whether more than one device is asked.
func (p *panel) shared() bool { return p != nil && len(p.asked()) > 1 }

// sweep starts a last look at the seats that the last look did not hear from, so that
// a denial which the relay holds is not passed by. The function returns what it found.
func (p *panel) sweep(ctx context.Context) func() []channel.Received {
	if !p.shared() {
		return func() []channel.Received { return nil }
	}
	ctx, cancel := context.WithTimeout(ctx, device.Patience)
	seats := p.asked()
	found := make([][]channel.Received, len(seats))
	var all sync.WaitGroup
	for i, s := range seats {
		if _, heard := p.last[s.channel]; !heard {
			all.Go(func() { found[i], _ = p.pull(ctx, s) }) // One that cannot be reached holds nobody up.
		}
	}
	return func() []channel.Received {
		defer cancel()
		all.Wait()
		return slices.Concat(found...)
	}
}

// settled adds answers to the record, and returns the one that ends the request, if
// any: a denial, or the last of enough approvals. With no panel, one approval is enough.
func (p *panel) settled(answers []Answer) (_ Answer, ok bool) {
	enough := len(answers) > 0
	if p != nil {
		seats := p.asked()
		answers = merge(seats, p.answers(), answers)
		p.Votes = nil
		for _, answer := range answers {
			p.Votes = append(p.Votes, answer.Received.Signed)
		}
		_, enough = p.Need.count(seats, answers)
	}
	if answer, denied := denial(answers); denied || !enough {
		return answer, denied
	}
	return answers[len(answers)-1], true
}
