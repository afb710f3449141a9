package ask

import (
	"cmp"
	"strings"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/device"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// Status is how an Ask ended.
type Status string

// Only Approved allows the action.
const (
	Approved Status = "approved"
	Denied   Status = "denied"
	// Pending: the wait ended first. The request can still be answered.
	Pending Status = "pending"
	// Expired: the request's life ended unanswered.
	Expired Status = "expired"
	// Withdrawn: the request was given up; see Outcome.Why.
	Withdrawn Status = "withdrawn"
	// Repeated: the owner has just denied the same call, and was not asked again.
	Repeated Status = "repeated"
	// Flooded: too many requests wait already, and the owner was not asked.
	Flooded Status = "flooded"
)

// Outcome is the end of an Ask.
type Outcome struct {
	Status    Status
	RequestID string
	// Note is the owner's words.
	Note string
	// Why is the reason for Withdrawn.
	Why string
	// Notified says that the relay told a device of the request.
	Notified bool
	// Local says that the request was for this computer, and not for a device.
	Local bool
	Life  time.Duration
	// Tally says who answered, if several devices were asked.
	Tally message.Tally
}

// NoDevice is said when a request reached the relay but no phone was alerted.
const NoDevice = "No device could be notified, so the owner will see this only on opening the app."

// RunApprove is said when a request waits on this computer.
const RunApprove = "Tell the user, and ask the user to run `agentcli approve` in a terminal of their own."

// Advice tells the agent what the outcome is and what to do about it.
func (o Outcome) Advice() string {
	const stop = " Do not do it, and do not try another way to the same result. Tell the user."
	var text string
	switch o.Status {
	case Approved:
		text = "APPROVED: " + o.who(message.Approved) + " approved this action, once."
	case Denied:
		text = "DENIED: " + o.who(message.Denied) + " refused this action." + stop
	case Repeated:
		text = "DENIED: the owner refused this same call a moment ago, " +
			"and is not asked about it again for 5 minutes." + stop
	case Flooded:
		text = "NOT APPROVED: too many requests are waiting for the owner, so this one was not sent. " +
			"Make no more restricted calls until they are answered. Tell the user."
	case Pending:
		text = o.pending()
	case Expired:
		text = "EXPIRED: the request ran out unanswered. Do not proceed, and do not try another way. " +
			"Ask again if it is still needed."
	case Withdrawn:
		text = "WITHDRAWN: the request was given up before it was answered. Do not proceed."
	}
	if o.Note != "" && len(o.Tally.Votes) > 0 {
		text += "\nTheir note: " + o.Note
	} else if o.Note != "" {
		text += "\nThe owner's note: " + o.Note
	}
	return text
}

// who names the people who gave a decision.
func (o Outcome) who(decision string) string {
	var people []string
	for _, vote := range o.Tally.Votes {
		if vote.Decision == decision {
			people = device.AddPerson(people, vote.Person)
		}
	}
	return cmp.Or(strings.Join(people, " and "), "the owner")
}

func (o Outcome) pending() string {
	state := "the owner has not answered yet"
	if len(o.Tally.Votes) > 0 {
		state = o.who(message.Approved) + " approved, and it still needs " + strings.Join(o.Tally.Awaited, " or ")
	} else if o.Tally.People > 1 {
		state = "two people must approve, and nobody has yet"
	}
	text := "PENDING: " + state + ". Do not proceed, and do not try another way. "
	switch {
	case o.Local:
		return text + RunApprove + " Once they have approved, exactly the same call runs once."
	case o.Life > message.RequestLife:
		text += "The owner is away, and the request stays on their phone for up to 24 hours. " +
			"Go on with other work, and repeat exactly the same call later to get the answer."
	default:
		text += "The request stays on their phone for up to 30 minutes: " +
			"tell the user, and repeat exactly the same call to get the answer."
	}
	if !o.Notified {
		text += " " + NoDevice
	}
	return text
}
