package phone

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// Join takes an invitation, passes the code for agentcli pair --add and the code
// for the owner to show, and returns once an agent has said hello.
func Join(ctx context.Context, dir, link string, show func(code, deviceCode string)) (*Phone, error) {
	pairing, err := channel.Join(ctx, link)
	if err != nil {
		return nil, err
	}
	show(pairing.Code.String(), pairing.DeviceCode())
	return finish(ctx, dir, pairing)
}

// Invite passes an invitation's link to show, and returns the code of the device that
// takes it. That device has no say until it is admitted.
func (p *Phone) Invite(ctx context.Context, relayKey string, show func(link string)) (deviceCode string, err error) {
	invitation, err := p.Relay().Invite(ctx, relayKey)
	if err != nil {
		return "", err
	}
	show(invitation.Link)
	guest, err := invitation.Wait(ctx, "Agent")
	if err != nil {
		return "", err
	}
	deviceCode = channel.DeviceCode(guest.ChannelID, guest.Key)
	return deviceCode, write(p.guestPath(deviceCode), guest)
}

func (p *Phone) guestPath(deviceCode string) string {
	return p.path("guests", filepath.Base(strings.ToUpper(strings.ReplaceAll(deviceCode, " ", ""))))
}

func (p *Phone) guest(deviceCode string) (guest channel.Guest, err error) {
	if err := read(p.guestPath(deviceCode), &guest); err != nil {
		return guest, fmt.Errorf("no device with the code %s took an invitation of this phone's: %w", deviceCode, err)
	}
	return guest, nil
}

// Admit lists an invited device as a person's, "" being the owner, and renews the list.
func (p *Phone) Admit(ctx context.Context, deviceCode, person, name string) (message.Policy, error) {
	guest, err := p.guest(deviceCode)
	if err != nil {
		return message.Policy{}, err
	}
	return p.EditPolicy(ctx, func(policy *message.Policy) {
		device := message.Device{Channel: guest.ChannelID, Key: guest.Key, Person: person, Name: name}
		policy.Devices.Guests = append(without(policy.Devices.Guests, guest), device)
		policy.Devices.Until = time.Now().Add(message.DevicesLife).UnixMilli()
	})
}

// Remove takes a device off the list, wakes the requests that wait, and revokes its channel.
func (p *Phone) Remove(ctx context.Context, deviceCode string, waiting ...Request) error {
	guest, err := p.guest(deviceCode)
	if err != nil {
		return err
	}
	policy, err := p.EditPolicy(ctx, func(policy *message.Policy) {
		policy.Devices.Guests = without(policy.Devices.Guests, guest)
	})
	if err != nil {
		return err
	}
	return errors.Join(p.Wake(ctx, policy, waiting...), p.Relay().Revoke(ctx, guest))
}

func without(devices []message.Device, guest channel.Guest) []message.Device {
	return slices.DeleteFunc(devices, func(d message.Device) bool { return d.Channel == guest.ChannelID })
}

// DeviceCode is what the owner compares before admitting this phone.
func (p *Phone) DeviceCode() string { return channel.DeviceCode(p.ID(), p.Credentials.PhoneKey) }

// Pause stops the agent, as a guest, and wakes the requests that wait. It returns the pause's number.
func (p *Phone) Pause(ctx context.Context, waiting ...Request) (int64, error) {
	var pause message.Pause
	if err := read(p.path("pause.json"), &pause); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, err
	}
	pause.Number++
	if err := write(p.path("pause.json"), pause); err != nil {
		return 0, err
	}
	to := channel.Address{Thread: message.PauseThread, ID: "pause", TTL: channel.MaxTTL}
	if _, err := p.Send(ctx, to, pause); err != nil {
		return 0, err
	}
	return pause.Number, p.Wake(ctx, message.Policy{}, waiting...)
}

// Resume clears a guest's pauses up to a number, as the owner.
func (p *Phone) Resume(ctx context.Context, deviceCode string, number int64) error {
	guest, err := p.guest(deviceCode)
	if err != nil {
		return err
	}
	_, err = p.EditPolicy(ctx, func(policy *message.Policy) {
		for i, device := range policy.Devices.Guests {
			if device.Channel == guest.ChannelID {
				policy.Devices.Guests[i].Cleared = number
			}
		}
	})
	return err
}
