package cli

import (
	"github.com/agentconstitution/agent-constitution/agentcli/internal/device"
	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// deviceLapsed is the state of every device on a list that was not renewed.
const deviceLapsed = "lapsed"

// listedDevice is a further device, in the output of status --json.
type listedDevice struct {
	Person string `json:"person"`
	Name   string `json:"name,omitempty"`
	Code   string `json:"code"`
	State  string `json:"state"`
}

func listDevices(roster device.Roster) (list []listedDevice) {
	for _, guest := range roster.Listed() {
		state := guest.State()
		if roster.Lapsed {
			state = deviceLapsed
		}
		list = append(list, listedDevice{guest.Person, guest.Name, channel.DeviceCode(guest.Channel, guest.Key), state})
	}
	return list
}

func (e *env) printDevices(list []listedDevice) {
	words := map[string]string{
		message.DevicePaired:   "can answer",
		message.DeviceUnpaired: "admitted, but it has not paired with this machine",
		message.DeviceGone:     "the relay no longer knows it",
		deviceLapsed:           "cannot answer until the owner opens the app",
	}
	for _, d := range list {
		e.printf("Device:     %s, of %s (%s): %s", visible(d.Name), visible(d.Person), d.Code, words[d.State])
	}
}
