//go:build moto

package sns

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/sns"

	"github.com/agentconstitution/agent-constitution/localstack/aws/moto"
	"github.com/agentconstitution/agent-constitution/shared/internal/notify"
	"github.com/agentconstitution/agent-constitution/shared/internal/wire"
)

var token = strings.Repeat("ab", 32)

// recorder keeps the last request, since moto drops message attributes, and can refuse in moto's place.
type recorder struct {
	last          url.Values
	status        int
	code, message string
}

func (c *recorder) Do(r *http.Request) (*http.Response, error) {
	body, _ := io.ReadAll(r.Body)
	c.last, _ = url.ParseQuery(string(body))
	if c.status == 0 {
		r.Body = io.NopCloser(bytes.NewReader(body))
		return http.DefaultClient.Do(r)
	}
	w := httptest.NewRecorder()
	w.WriteHeader(c.status)
	fmt.Fprintf(w, "<ErrorResponse><Error><Code>%s</Code><Message>%s</Message></Error></ErrorResponse>", c.code, c.message)
	return w.Result(), nil
}

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestSender(t *testing.T) {
	ctx, calls := t.Context(), &recorder{}
	client := sns.NewFromConfig(moto.Start(t).Config(), func(o *sns.Options) { o.HTTPClient = calls })
	application := func(platform string) string {
		out, err := client.CreatePlatformApplication(ctx, &sns.CreatePlatformApplicationInput{
			Name: new("app"), Platform: &platform, Attributes: map[string]string{"PlatformCredential": "test"},
		})
		ok(t, err)
		return *out.PlatformApplicationArn
	}
	sender := New(client, Applications{Production: application("APNS"), Sandbox: application("APNS_SANDBOX")})
	register := func(t *testing.T, device wire.Device) notify.Device {
		registered, err := sender.Register(ctx, device)
		ok(t, err)
		return registered
	}
	phone := register(t, wire.Device{APNsToken: token})
	send := func() error { return sender.Send(ctx, phone, wire.Notification{ChannelID: "c1"}) }

	t.Run("each environment has its own endpoint", func(t *testing.T) {
		sandbox := register(t, wire.Device{APNsToken: strings.Repeat("cd", 32), Sandbox: true})
		if !strings.Contains(phone.Address, "/APNS/") || !strings.Contains(sandbox.Address, "/APNS_SANDBOX/") {
			t.Errorf("got %v and %v", phone, sandbox)
		}
	})

	t.Run("an alert names the channel and nothing else", func(t *testing.T) {
		ok(t, send())
		var message map[string]string
		ok(t, json.Unmarshal([]byte(calls.last.Get("Message")), &message))
		const want = `{"aps":{"alert":{"body":"An agent is waiting for you.","title":"Agent Constitution"},"mutable-content":1,"sound":"default"},"channelId":"c1"}`
		if message["APNS"] != want || message["APNS_SANDBOX"] != want || calls.last.Get("MessageStructure") != "json" {
			t.Errorf("got %v", calls.last)
		}
		attributes := map[string]string{}
		for name := range calls.last {
			if entry, found := strings.CutSuffix(name, ".Name"); found {
				attributes[strings.TrimPrefix(calls.last.Get(name), "AWS.SNS.MOBILE.")] = calls.last.Get(entry + ".Value.StringValue")
			}
		}
		if got := fmt.Sprint(attributes); got != "map[APNS.COLLAPSE_ID:c1 APNS.PRIORITY:10 APNS.PUSH_TYPE:alert APNS.TTL:1800 APNS_SANDBOX.TTL:1800]" {
			t.Errorf("got %s", got)
		}
	})

	t.Run("a refusal that is not about the endpoint keeps the device and hides the token", func(t *testing.T) {
		defer func() { calls.status = 0 }()
		for code, status := range map[string]int{"InternalError": 500, "Throttled": 429, "InvalidParameter": 400, "PlatformApplicationDisabled": 400} {
			*calls = recorder{status: status, code: code, message: token}
			_, registerErr := sender.Register(ctx, wire.Device{APNsToken: token})
			for _, err := range []error{send(), registerErr} {
				if err == nil || errors.Is(err, notify.ErrGone) || strings.Contains(err.Error(), token) {
					t.Errorf("%s: got %v", code, err)
				}
			}
		}
	})

	t.Run("a disabled endpoint is gone until it is registered again", func(t *testing.T) {
		_, err := client.SetEndpointAttributes(ctx, &sns.SetEndpointAttributesInput{EndpointArn: &phone.Address, Attributes: map[string]string{"Enabled": "false"}})
		ok(t, err)
		if err := send(); !errors.Is(err, notify.ErrGone) {
			t.Fatalf("got %v", err)
		}
		if again := register(t, wire.Device{APNsToken: strings.ToUpper(token)}); again != phone {
			t.Errorf("got %v, want %v", again, phone)
		}
		ok(t, send())
	})

	t.Run("a deleted endpoint is gone", func(t *testing.T) {
		_, err := client.DeleteEndpoint(ctx, &sns.DeleteEndpointInput{EndpointArn: &phone.Address})
		ok(t, err)
		fromMoto := send()
		*calls = recorder{status: 400, code: "InvalidParameter", message: "Invalid parameter: TargetArn Reason: No endpoint found for the target arn specified"}
		if fromAWS := send(); !errors.Is(fromMoto, notify.ErrGone) || !errors.Is(fromAWS, notify.ErrGone) {
			t.Errorf("got %v and %v", fromMoto, fromAWS)
		}
	})

	t.Run("a bad token or an absent environment is invalid", func(t *testing.T) {
		sender := New(client, Applications{Production: "arn"})
		for _, device := range []wire.Device{
			{APNsToken: "<" + token + ">"}, {APNsToken: token[2:]}, {APNsToken: strings.Repeat("ab", maxToken+1)}, {APNsToken: token, Sandbox: true},
		} {
			if _, err := sender.Register(ctx, device); !errors.Is(err, notify.ErrInvalid) {
				t.Errorf("%v: got %v", device, err)
			}
		}
	})
}
