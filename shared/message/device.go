package message

import "time"

// Abilities that concern further devices.
const (
	CanDevices = "devices" // Policy.Devices
	CanPeople  = "people"  // Rule.People
)

const (
	// MaxDevices counts the owner's too.
	MaxDevices = 5
	// DevicesLife is how long a list of devices holds, unless the owner renews it.
	DevicesLife = 7 * 24 * time.Hour
	// PauseThread carries a guest's pauses to the agent.
	PauseThread = "pause"
)

// Devices is the part of a Policy that says who else may answer.
type Devices struct {
	// Owner is the owner's name, for the others to read.
	Owner string `json:"owner,omitempty"`
	// Until, in Unix milliseconds, is when the list lapses.
	Until  int64    `json:"until"`
	Guests []Device `json:"guests"`
}

// Device is a guest that the owner has admitted.
type Device struct {
	Channel string `json:"channel"`
	// Key is the public key that signs all that it sends.
	Key Bytes `json:"key"`
	// Person is whose it is. Empty means the owner's.
	Person string `json:"person,omitempty"`
	Name   string `json:"name,omitempty"`
	// Cleared is the number of its last Pause that no longer counts.
	Cleared int64 `json:"cleared,omitempty"`
}

// Tally says who must answer a request that went to several devices, and who has.
type Tally struct {
	// People is how many different people must approve.
	People int `json:"people"`
	// Owner says that one approval must come from the owner's own device.
	Owner bool   `json:"owner,omitempty"`
	Votes []Vote `json:"votes,omitempty"`
	// Awaited names the people whose approval is missing.
	Awaited []string `json:"awaited,omitempty"`
}

// Vote is one device's decision, as the agent counted it.
type Vote struct {
	Channel  string `json:"channel"`
	Person   string `json:"person"`
	Device   string `json:"device,omitempty"`
	Decision string `json:"decision"`
}

// Pause is a guest's order to stop. It holds until its Device.Cleared reaches Number.
type Pause struct {
	Number int64 `json:"number"`
}

// MessageType implements Message.
func (Pause) MessageType() string { return "device_pause" }

// The values of DeviceState.State.
const (
	DevicePaired   = "paired"
	DeviceUnpaired = "unpaired"
	// DeviceGone: the relay no longer knows its channel.
	DeviceGone = "gone"
)

// DevicesReport tells the owner how the listed devices stand. Each one is complete.
type DevicesReport struct {
	// At is in Unix milliseconds, on the agent's clock.
	At            int64         `json:"at"`
	PolicyVersion int64         `json:"policyVersion"`
	Lapsed        bool          `json:"lapsed,omitempty"`
	Devices       []DeviceState `json:"devices"`
}

// MessageType implements Message.
func (DevicesReport) MessageType() string { return "devices_report" }

// DeviceState is one device in a DevicesReport.
type DeviceState struct {
	Channel string `json:"channel"`
	State   string `json:"state"`
	// Pause is the number of its pause, if that still holds.
	Pause int64 `json:"pause,omitempty"`
}

// GuestView is what a guest is shown of the agent. Each one is complete.
type GuestView struct {
	// At is in Unix milliseconds, on the agent's clock.
	At            int64 `json:"at"`
	PolicyVersion int64 `json:"policyVersion"`
	// Person is whose this device is, and People are all who may answer, the owner first.
	Person string   `json:"person"`
	People []string `json:"people"`
	Until  int64    `json:"until"`
	Paused bool     `json:"paused,omitempty"`
	// Pause is the highest number of this device's that the agent has heard, or the owner has cleared.
	Pause int64  `json:"pause,omitempty"`
	Rules []Rule `json:"rules"`
	// Omitted counts the rules that were left out for size.
	Omitted int `json:"omitted,omitempty"`
}

// MessageType implements Message.
func (GuestView) MessageType() string { return "guest_view" }
