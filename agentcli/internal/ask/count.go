package ask

import (
	"slices"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/device"
	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// Need says whose approvals a request takes. The zero value is any one device's.
type Need struct {
	// People is how many different people must approve.
	People int `json:"people,omitempty"`
	// Owner says that one approval must come from the owner's own device.
	Owner bool `json:"owner,omitempty"`
}

// A seat is one device that may answer a request.
type seat struct {
	Approver
	// channel is "" for the owner's own.
	channel, person, name string
}

func (s seat) owners() bool { return s.channel == "" }

// seats returns who may answer now, the owner first.
func (a Asker) seats() []seat {
	var roster device.Roster
	if a.Roster != nil {
		roster = a.Roster()
	}
	seats := []seat{{Approver: a.Approver, person: roster.Owner()}}
	for _, guest := range roster.Answering() {
		seats = append(seats, seat{guest.Line, guest.Channel, guest.Person, guest.Name})
	}
	if len(seats) > 1 {
		seats[0].Approver = roster.OwnersLine()
	}
	return seats
}

// asks returns the seats that a request goes to. What only the owner can answer goes to nobody else.
func (n Need) asks(seats []seat) []seat {
	if n.Owner && n.People <= 1 {
		return seats[:1]
	}
	return seats
}

// count is the one place that decides whether a request has enough approvals. An
// answer is credited to the seat whose key signed it for that seat's channel, so a
// copy, a repeat and the answer of a device that has no seat all add nothing.
func (n Need) count(seats []seat, answers []Answer) (tally message.Tally, enough bool) {
	tally = message.Tally{People: max(n.People, 1), Owner: n.Owner}
	var approving []string
	byOwner := false
	for _, answer := range answers {
		i := slices.IndexFunc(seats, func(s seat) bool { return s.Verify(answer.Received.Signed) == nil })
		if i < 0 {
			continue
		}
		s := seats[i]
		vote := message.Vote{Channel: s.channel, Person: s.person, Device: s.name, Decision: message.Denied}
		if answer.approves() {
			vote.Decision = message.Approved
			approving, byOwner = device.AddPerson(approving, s.person), byOwner || s.owners()
		}
		if !slices.Contains(tally.Votes, vote) {
			tally.Votes = append(tally.Votes, vote)
		}
	}
	if _, denied := denial(answers); denied {
		return tally, false
	}
	short, ownerDue := len(approving) < tally.People, n.Owner && !byOwner
	for _, s := range seats {
		if short && !device.HasPerson(approving, s.person) || ownerDue && s.owners() {
			tally.Awaited = device.AddPerson(tally.Awaited, s.person)
		}
	}
	return tally, !short && !ownerDue
}

// merge adds answers to those that were heard before, each once. Of one device it keeps
// one approval and one denial, so that no device can make a record grow.
func merge(seats []seat, before, news []Answer) []Answer {
	for _, answer := range news {
		repeats := func(old Answer) bool {
			return old.approves() == answer.approves() && sameSigner(seats, old.Received.Signed, answer.Received.Signed)
		}
		if !slices.ContainsFunc(before, repeats) {
			before = append(before, answer)
		}
	}
	return before
}

func sameSigner(seats []seat, a, b channel.Signed) bool {
	return slices.Equal(a.Signature, b.Signature) ||
		slices.ContainsFunc(seats, func(s seat) bool { return s.Verify(a) == nil && s.Verify(b) == nil })
}
