package state

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agentconstitution/agent-constitution/shared/channel"
)

// guestPrefix and a number from 1 start the names of a guest's values in the secrets
// file. They are kept there because that file is guarded against reading.
const guestPrefix = "GUEST_"

func guestVar(n int) string { return guestPrefix + strconv.Itoa(n) + "_" }

// HasGuests reports whether a further device had paired when p was read.
func (p *Pairing) HasGuests() bool { return p.hasGuests }

// Key returns the public key that signs what this pairing's device sends.
func (p *Pairing) Key() []byte { return p.creds.PhoneKey }

// Guests reads the further devices that have paired, the oldest first. Pairing gives
// them no say: only the owner's policy does. One that cannot be read is left out.
func (p *Pairing) Guests() []*Pairing {
	vars, err := p.home.secrets()
	if err != nil || vars["PHONE_KEY"] != p.creds.PhoneKey.String() {
		return nil
	}
	var guests []*Pairing
	for n := 1; vars[guestVar(n)+"ID"] != ""; n++ {
		value := func(name string) string { return vars[guestVar(n)+name] }
		creds := channel.Credentials{RelayURL: p.creds.RelayURL, ChannelID: value("ID"), Token: value("TOKEN")}
		masterErr := creds.MasterKey.UnmarshalText([]byte(value("MASTER")))
		phoneErr := creds.PhoneKey.UnmarshalText([]byte(value("KEY")))
		if masterErr != nil || phoneErr != nil {
			continue
		}
		if guest, err := p.guest(creds); err == nil {
			guests = append(guests, guest)
		}
	}
	return guests
}

func (p *Pairing) guest(creds channel.Credentials) (*Pairing, error) {
	ch, err := channel.New(creds)
	if err != nil {
		return nil, err
	}
	return &Pairing{Channel: ch.Sparing(), home: p.home, creds: creds, dir: p.Path("guests", folderFor(creds))}, nil
}

// maxUnlisted is how many devices may wait to be admitted.
const maxUnlisted = 4

// AddGuest keeps a further device's credentials. It drops the oldest of those that are not listed, past a few.
func (p *Pairing) AddGuest(
	ctx context.Context, creds channel.Credentials, listed func(*Pairing) bool,
) (*Pairing, error) {
	added, err := p.guest(creds)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	unlock, err := Lock(ctx, p.Path("guests.lock"))
	if err != nil {
		return nil, err
	}
	defer unlock()
	if now, err := p.home.Pairing(); err != nil || now.dir != p.dir {
		return nil, errors.New("the owner's pairing changed meanwhile; start again from a new invitation")
	}
	var kept []*Pairing
	unlisted := 0
	for _, guest := range slices.Backward(append(p.Guests(), added)) {
		if !listed(guest) {
			if unlisted++; unlisted > maxUnlisted {
				continue
			}
		}
		kept = slices.Insert(kept, 0, guest)
	}
	var text strings.Builder
	text.WriteString(p.secretsText())
	for i, guest := range kept {
		c := guest.creds
		fmt.Fprintf(&text, "%[1]sID=%[2]s\n%[1]sTOKEN=%[3]s\n%[1]sMASTER=%[4]s\n%[1]sKEY=%[5]s\n",
			guestVar(i+1), c.ChannelID, c.Token, c.MasterKey, c.PhoneKey)
	}
	return added, WriteFile(p.home.SecretsPath(), []byte(text.String()))
}
