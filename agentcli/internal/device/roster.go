// Package device says which further devices may answer for an agent. One may only
// if it has paired and the owner's signed policy lists its key and its channel, and
// only until that list lapses. The package also hears their pauses, and tells them
// and the owner how things stand. docs/protocol/devices.md specifies it.
package device

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

const (
	formatVersion = 1
	// Patience is how long one device's channel may keep the others waiting.
	Patience = 2 * time.Second
	// clockSlack is how far the owner's clock may be ahead when it signs a list.
	clockSlack = 24 * time.Hour
	ownerName  = "Owner"
)

// A Guest is a device on the owner's list.
type Guest struct {
	// Device always names its Person.
	message.Device
	// Line is nil until it has paired with this agent.
	Line *state.Pairing

	// pause is the highest number that it has sent.
	pause int64
	gone  bool
}

// A Roster is the owner's list at one moment. The zero value has the owner alone.
type Roster struct {
	// Lapsed says that the list was not renewed in time, so no guest may answer.
	Lapsed bool

	owner  *state.Pairing
	policy *message.Policy
	guests []*Guest
}

// Read holds a policy's list against the devices that have paired. It uses no
// network, and with no list it reads nothing. Either pointer may be nil.
func Read(owner *state.Pairing, policy *message.Policy, now time.Time) Roster {
	r := Roster{owner: owner, policy: policy}
	if owner == nil || policy == nil || len(policy.Devices.Guests) == 0 {
		return r
	}
	r.Lapsed = lapsed(owner, policy.Devices.Until, now)
	paired := owner.Guests()
	for _, listed := range policy.Devices.Guests {
		// One key is one vote, however often it is listed.
		repeats := func(g *Guest) bool { return g.Channel == listed.Channel || bytes.Equal(g.Key, listed.Key) }
		full := len(r.guests) == message.MaxDevices-1
		if full || bytes.Equal(listed.Key, owner.Key()) || slices.ContainsFunc(r.guests, repeats) {
			continue
		}
		guest := &Guest{Device: listed}
		if guest.Person = strings.TrimSpace(listed.Person); guest.Person == "" {
			guest.Person = r.Owner()
		}
		if i := slices.IndexFunc(paired, guest.is); i >= 0 {
			guest.Line = paired[i]
			guest.load()
		}
		r.guests = append(r.guests, guest)
	}
	return r
}

func (g *Guest) is(p *state.Pairing) bool { return g.Channel == p.ID() && bytes.Equal(g.Key, p.Key()) }

// lapsed records a list that it has seen end, so that no change of the clock brings it back.
func lapsed(owner *state.Pairing, until int64, now time.Time) bool {
	path, left := owner.Path("devices-lapsed.json"), time.UnixMilli(until).Sub(now)
	var ended int64
	if state.Read(path, formatVersion, &ended) == nil && ended == until {
		return true
	}
	if left <= 0 {
		_ = state.Write(path, formatVersion, until) // Without it, the clock alone decides.
	}
	return left <= 0 || left > message.DevicesLife+clockSlack
}

// Owner returns the owner's name.
func (r Roster) Owner() string {
	if r.policy == nil {
		return ownerName
	}
	return cmp.Or(strings.TrimSpace(r.policy.Devices.Owner), ownerName)
}

// OwnersLine returns the owner's pairing, for a wait beside the guests'.
func (r Roster) OwnersLine() *state.Pairing {
	line := *r.owner
	line.Channel = line.Sparing()
	return &line
}

// Listed returns every guest on the list, whether or not it can answer.
func (r Roster) Listed() []*Guest { return r.guests }

// Lists reports whether the owner has admitted the device of a pairing.
func (r Roster) Lists(p *state.Pairing) bool {
	return slices.ContainsFunc(r.guests, func(g *Guest) bool { return g.is(p) })
}

// Answering returns the guests that are asked, and whose answers count.
func (r Roster) Answering() []*Guest {
	if r.Lapsed {
		return nil
	}
	return r.paired()
}

func (r Roster) paired() []*Guest {
	return slices.DeleteFunc(slices.Clone(r.guests), func(g *Guest) bool { return g.Line == nil })
}

// People names the different people who could answer now, the owner first.
func (r Roster) People() []string {
	people := []string{r.Owner()}
	for _, guest := range r.Answering() {
		if !guest.gone {
			people = AddPerson(people, guest.Person)
		}
	}
	return people
}

// AddPerson adds a name to a list, unless that person is on it.
func AddPerson(people []string, name string) []string {
	if HasPerson(people, name) {
		return people
	}
	return append(people, name)
}

// HasPerson reports whether a person is on a list. Case makes no difference.
func HasPerson(people []string, name string) bool {
	return slices.ContainsFunc(people, func(other string) bool { return strings.EqualFold(other, name) })
}

// State returns one of the values of message.DeviceState.
func (g *Guest) State() string {
	switch {
	case g.Line == nil:
		return message.DeviceUnpaired
	case g.gone:
		return message.DeviceGone
	}
	return message.DevicePaired
}
