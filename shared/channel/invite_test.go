package channel

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/agentconstitution/agent-constitution/shared/internal/wire"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// deviceVectors is testdata/devices.json, which the app's tests read too. Add to it, and never change what is there.
type deviceVectors struct {
	DeviceCodes []struct {
		ChannelID, Code string
		Key             message.Bytes
	}
	Invitation struct {
		ChannelID string
		Secret    message.Bytes
	}
	// An envelope with no Message must not open.
	Envelopes []struct {
		Name, Type, Message string
		Envelope            json.RawMessage
	}
}

func TestDeviceVectors(t *testing.T) {
	var v deviceVectors
	if err := json.Unmarshal(must(os.ReadFile("testdata/devices.json")), &v); err != nil || len(v.DeviceCodes)*len(v.Envelopes) == 0 {
		t.Fatal("the vectors are missing: ", err)
	}
	for _, c := range v.DeviceCodes {
		if got := DeviceCode(c.ChannelID, c.Key); got != c.Code {
			t.Errorf("the code is %s, want %s", got, c.Code)
		}
	}
	receivers := map[string]wire.Role{"guest_offer": wire.App, "guest_channel": wire.Gateway}
	for _, e := range v.Envelopes {
		line := new(Relay).invitationLine(receivers[e.Type], v.Invitation.ChannelID, "", v.Invitation.Secret)
		data, err := line.decrypt(DefaultThread, e.Type, e.Envelope)
		if string(data) != e.Message || (err != nil) != (e.Message == "") {
			t.Errorf("%s: got %s, %v", e.Name, data, err)
		}
		var offered guestOffer
		if message.Unmarshal(data, &offered) == nil && !must(parseOffer(offered.Offer)).guest {
			t.Errorf("%s: the offer is not a guest's", e.Name)
		}
	}
}
