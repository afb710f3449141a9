package channel

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"testing"

	"github.com/agentconstitution/agent-constitution/shared/internal/spake2"
	"github.com/agentconstitution/agent-constitution/shared/internal/wire"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// vectors is testdata/vectors.json, which the app's tests read too. It is the
// fixture of wire version 1: add to it, and never change what is there.
type vectors struct {
	Codes []struct {
		Input, Slot, Password string
		Malformed             bool
	}
	Pairings []struct {
		Name, Password, ChannelID, Offer          string
		PhoneKey, X, Y, W, PA, PB, CA, CB         message.Bytes
		MasterKey, ToAppKey, ToAgentKey, EmptyMAC message.Bytes
	}
	BadShares []struct {
		Name  string
		Share message.Bytes
	}
	Channel   Credentials
	Envelopes []struct {
		Name, Direction, Thread, ID, Message, Failure string
		Envelope                                      json.RawMessage
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func readVectors(t testing.TB) (v vectors) {
	if err := json.Unmarshal(must(os.ReadFile("testdata/vectors.json")), &v); err != nil {
		t.Fatal(err)
	}
	if len(v.Codes)*len(v.Pairings)*len(v.BadShares)*len(v.Envelopes) == 0 {
		t.Fatal("a kind of vector is missing")
	}
	return v
}

// ends returns the channel that receives in each direction.
func (v vectors) ends() map[string]*Channel {
	agent := v.Channel
	agent.SigningKey = nil
	return map[string]*Channel{direction(wire.App): must(New(v.Channel)), direction(wire.Gateway): must(New(agent))}
}

func TestCodeVectors(t *testing.T) {
	for _, v := range readVectors(t).Codes {
		code, err := ParseCode(v.Input)
		if (err != nil) != v.Malformed || code != (Code{v.Slot, v.Password}) {
			t.Errorf("ParseCode(%q) = %v, %v", v.Input, code, err)
		}
	}
}

func TestPairingVectors(t *testing.T) {
	for _, v := range readVectors(t).Pairings {
		w := passwordScalar(v.Password)
		a, b := must(spake2.Start(spake2.A, w, v.X)), must(spake2.Start(spake2.B, w, v.Y))
		atA, atB := must(finish(a, b.Share, v.PhoneKey, v.ChannelID)), must(finish(b, a.Share, v.PhoneKey, v.ChannelID))
		master := derive(atB.Key, "master", keySize)
		for name, pair := range map[string][2][]byte{
			"w": {w, v.W}, "pA": {a.Share, v.PA}, "pB": {b.Share, v.PB},
			"cA": {atA.Confirmation, v.CA}, "cB": {atB.Confirmation, v.CB},
			"offer":    {[]byte(offer{share: a.Share, key: v.PhoneKey}.String()), []byte(v.Offer)},
			"master":   {master, v.MasterKey},
			"to-app":   {derive(master, "to-app", keySize), v.ToAppKey},
			"to-agent": {derive(master, "to-agent", keySize), v.ToAgentKey},
			"manifest": {(&Channel{creds: Credentials{MasterKey: master}}).ManifestMAC(nil), v.EmptyMAC},
		} {
			if !bytes.Equal(pair[0], pair[1]) {
				t.Errorf("%s: %s is %x, want %x", v.Name, name, pair[0], pair[1])
			}
		}
	}
}

func TestBadShareVectors(t *testing.T) {
	all := readVectors(t)
	first := all.Pairings[0]
	for _, v := range all.BadShares {
		a := must(spake2.Start(spake2.A, first.W, first.X))
		if _, err := finish(a, v.Share, first.PhoneKey, first.ChannelID); !errors.Is(err, spake2.ErrBadShare) {
			t.Errorf("%s: got %v", v.Name, err)
		}
	}
}

func TestEnvelopeVectors(t *testing.T) {
	all := readVectors(t)
	failures := map[string]error{"": nil, "malformed": errMalformed, "version": errVersion, "decrypt": errDecrypt, "signature": ErrSignature}
	for _, v := range all.Envelopes {
		opened, err := all.ends()[v.Direction].open(v.Thread, v.ID, v.Envelope)
		if !errors.Is(err, failures[v.Failure]) || string(opened.Data) != v.Message {
			t.Errorf("%s: opened %q, %v; want %q, failure %q", v.Name, opened.Data, err, v.Message, v.Failure)
		}
	}
}

func TestTheLargestMessageFitsTheRelay(t *testing.T) {
	phone := readVectors(t).ends()["to-app"]
	if body := must(phone.seal("t", "i", make([]byte, message.MaxSize))); len(body) > wire.MaxMessage {
		t.Errorf("sealed, it is %d bytes", len(body))
	}
	if _, err := phone.seal("t", "i", make([]byte, message.MaxSize+1)); !errors.Is(err, ErrTooLarge) {
		t.Errorf("one byte more: %v", err)
	}
}

func FuzzOpen(f *testing.F) {
	all := readVectors(f)
	genuine := map[string]bool{}
	for _, v := range all.Envelopes {
		f.Add(v.Thread, v.ID, []byte(v.Envelope))
		genuine[v.Message] = v.Failure == ""
	}
	agent := all.ends()["to-agent"]
	f.Fuzz(func(t *testing.T, thread, id string, body []byte) {
		if opened, err := agent.open(thread, id, body); err == nil && !genuine[string(opened.Data)] {
			t.Fatalf("opened a forgery: %q", opened.Data)
		}
	})
}

func FuzzParseCodeAndOffer(f *testing.F) {
	f.Add("claw a1b2-c3d4")
	f.Add(readVectors(f).Pairings[0].Offer)
	f.Fuzz(func(t *testing.T, text string) {
		if code, err := ParseCode(text); err == nil && must(ParseCode(code.String())) != code {
			t.Fatalf("%v does not read back", code)
		}
		if o, err := parseOffer(text); err == nil && len(o.key) != 65 {
			t.Fatalf("accepted a key of %d bytes", len(o.key))
		}
	})
}
