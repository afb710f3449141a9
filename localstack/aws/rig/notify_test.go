//go:build rig

package rig

import (
	"crypto/ecdh"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/golang-jwt/jwt/v5"

	"github.com/agentconstitution/agent-constitution/localstack/aws/stack"
	"github.com/agentconstitution/agent-constitution/localstack/kit/browser"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

const (
	apnsToken      = "740f4707bebcf74f9b7c25d48e3358945f6aa01da5ddb387462c7eaf61bb78ad"
	subscriptionID = "a-subscription-of-our-own"
)

var encode = base64.RawURLEncoding.EncodeToString

func apnsDevice(sandbox bool) string {
	return fmt.Sprintf(`{"apnsToken": %q, "sandbox": %t}`, apnsToken, sandbox)
}

// subscription is a browser's end of Web Push.
type subscription struct {
	key  *ecdh.PrivateKey
	auth string
}

func subscribe(t *testing.T) subscription {
	key, err := ecdh.P256().GenerateKey(rand.Reader)
	harness.Must(t, err)
	return subscription{key, encode([]byte(rand.Text()[:16]))}
}

func (s subscription) json() string {
	return fmt.Sprintf(`{"endpoint": "%s/fcm/send/%s", "keys": {"p256dh": %q, "auth": %q}}`,
		PushOrigin, subscriptionID, encode(s.key.PublicKey().Bytes()), s.auth)
}

// open checks a delivery's signature with golang-jwt and decrypts it with
// http_ece, neither of which shares code with the relay.
func (s subscription) open(t *testing.T, r *Rig, delivery Delivery) string {
	t.Helper()
	var health struct{ VAPIDPublicKey string }
	harness.Curl(t, "GET", r.Relay.URL+"/health", "").Decode(&health)
	token := strings.TrimSuffix(strings.TrimPrefix(delivery.Header.Get("Authorization"), "vapid t="), ", k="+health.VAPIDPublicKey)
	_, err := jwt.Parse(token, func(*jwt.Token) (any, error) {
		point, err := base64.RawURLEncoding.DecodeString(health.VAPIDPublicKey)
		harness.Must(t, err)
		return ecdsa.ParseUncompressedPublicKey(elliptic.P256(), point)
	}, jwt.WithValidMethods([]string{"ES256"}), jwt.WithAudience(PushOrigin), jwt.WithExpirationRequired())
	harness.Must(t, err)

	node := exec.Command(harness.Tool(t, "node", "node"), "testdata/decrypt.cjs", encode(s.key.Bytes()), s.auth, encode(delivery.Body))
	node.Env = []string{"NODE_PATH=" + filepath.Join(harness.Root(), ".tools", "ece", "node_modules")}
	return harness.Start(t, node).Wait().Want(0).Stdout
}

// apnsEndpoint returns the ARN of the only endpoint on a platform.
func apnsEndpoint(t *testing.T, r *Rig, platform string) *string {
	t.Helper()
	listed, err := sns.NewFromConfig(r.Moto.Config()).ListEndpointsByPlatformApplication(t.Context(),
		&sns.ListEndpointsByPlatformApplicationInput{PlatformApplicationArn: new(stack.ARN("sns", "app/"+platform+"/"+stack.Name))})
	harness.Must(t, err)
	if len(listed.Endpoints) != 1 {
		t.Fatalf("%s has %d endpoints", platform, len(listed.Endpoints))
	}
	return listed.Endpoints[0].EndpointArn
}

// apnsPayloads reads back from SNS what a platform's endpoint would have got.
func apnsPayloads(t *testing.T, r *Rig, platform string) (payloads []string) {
	t.Helper()
	var dump struct {
		SNS struct {
			PlatformEndpoint []struct {
				ARN      string
				Messages map[string]string
			}
		}
	}
	harness.Curl(t, "GET", r.Moto.URL+"/moto-api/data.json", "").Decode(&dump)
	for _, endpoint := range dump.SNS.PlatformEndpoint {
		for _, message := range endpoint.Messages {
			var byPlatform map[string]string
			if harness.Must(t, json.Unmarshal([]byte(message), &byPlatform)); strings.Contains(endpoint.ARN, "/"+platform+"/") {
				payloads = append(payloads, byPlatform[platform])
			}
		}
	}
	return payloads
}

func TestRigNotifiesTheOwner(t *testing.T) {
	r := Start(t, Options{})
	ask := []string{"check", "--rule", "Ask first", "--action", "Sell the piano", "--timeout", "120"}

	t.Run("by Web Push, in a browser", func(t *testing.T) {
		agent, app, device := harness.NewAgent(t), browser.Launch(t), subscribe(t)
		app.SetUp(r.Relay)
		app.Pair(r.Relay, agent)
		app.WaitInstalled()
		app.AllowNotifications(device.json())
		app.Go("/settings/notifications")
		app.Tap("Turn on notifications")
		harness.Eventually(t, "the device's registration", func() bool {
			return strings.Contains(r.Lambda.Log(), `"method":"PUT","route":"/channel/{id}/device","status":200`)
		})

		// With the app closed, only the service worker can fetch the request.
		app.Open(r.Relay.URL + "/manifest.json")
		before := len(r.WebPush.Deliveries())
		check := agent.Start(ask...)
		harness.Eventually(t, "a Web Push", func() bool { return len(r.WebPush.Deliveries()) > before })
		payload := device.open(t, r, r.WebPush.Deliveries()[before])
		var said map[string]string
		if err := json.Unmarshal([]byte(payload), &said); err != nil || len(said) != 1 || said["channelId"] == "" {
			t.Fatalf("a notification must name the channel and nothing else, but said %s", payload)
		}
		app.DeliverPush(payload)
		app.WaitNotification("Sell the piano")
		app.Open(r.Relay.URL + "/")
		app.TapIn("Sell the piano", "Approve")
		if result := check.Wait().Want(0, "APPROVED"); strings.Contains(result.Stderr, "No device") {
			t.Fatalf("check said: %s", result.Stderr)
		}
	})

	t.Run("by APNs", func(t *testing.T) {
		agent := harness.NewAgent(t)
		owner := harness.Pair(t, r.Relay, agent)
		harness.Curl(t, "PUT", r.Relay.URL+"/channel/"+owner.ID()+"/device", apnsDevice(false), harness.Bearer(owner.Credentials.Token)).Want(200)

		check := agent.Start(ask...)
		owner.Approve(owner.Request())
		check.Wait().Want(0)
		payloads := apnsPayloads(t, r, "APNS")
		if len(payloads) != 1 || strings.Contains(payloads[0], "piano") {
			t.Fatalf("want one notification with nothing of the request, got %q", payloads)
		}
		harness.Contains(t, payloads[0], `"aps":{"alert":`, `"channelId":"`+owner.ID()+`"`)

		r.Cloud.Inject(failSNS)
		defer r.Cloud.Inject(nil)
		harness.Eventually(t, "a check that could notify nobody", func() bool { // The first may count as part of a burst.
			check = agent.Start(ask...)
			owner.Approve(owner.Request())
			return strings.Contains(check.Wait().Want(0).Stderr, "No device could be notified")
		})
	})
}

func failSNS(call Call) Fault {
	if strings.HasPrefix(call.Action, "sns:") {
		return ServerError
	}
	return NoFault
}

func testAPNs(t *testing.T, r *Rig) {
	client, c := sns.NewFromConfig(r.Moto.Config()), harness.OpenChannel(t, r.Relay)
	const push = "POST /push?role=gateway&id=same" // A repeated id notifies, even within a burst.
	c.Do("PUT /device?test=1", apnsDevice(true)).Want(200, `"kind":"apns"`, `"notified":true`)
	c.Do(push, "{}").Want(200, `"notified":true`)
	if payloads := apnsPayloads(t, r, "APNS_SANDBOX"); len(payloads) != 2 {
		t.Fatalf("the sandbox got %q", payloads)
	}
	for _, call := range r.Cloud.Calls() {
		if form, _ := url.QueryUnescape(string(call.Request)); call.Action == "sns:Publish" {
			harness.Contains(t, form, "Name=AWS.SNS.MOBILE.APNS.PUSH_TYPE", "StringValue=alert", "MessageStructure=json")
		}
	}

	r.Cloud.Inject(failSNS)
	pushed, registered := c.Do(push, "{}"), c.Do("PUT /device", apnsDevice(true))
	r.Cloud.Inject(nil)
	pushed.Want(200, `"notified":false`)
	registered.Want(503, "unavailable")
	c.Do("GET /device", "").Want(200, `"kind":"apns"`)

	endpoint := apnsEndpoint(t, r, "APNS_SANDBOX")
	_, disableErr := client.SetEndpointAttributes(t.Context(), &sns.SetEndpointAttributesInput{EndpointArn: endpoint, Attributes: map[string]string{"Enabled": "false"}})
	harness.Must(t, disableErr)
	droppedThenRegisteredAgain := func() {
		t.Helper()
		c.Do(push, "{}").Want(200, `"notified":false`)
		c.Do("GET /device", "").Want(200, `"kind":"none"`)
		c.Do("PUT /device", apnsDevice(true)).Want(200)
		c.Do(push, "{}").Want(200, `"notified":true`)
	}
	droppedThenRegisteredAgain()
	_, err := client.DeleteEndpoint(t.Context(), &sns.DeleteEndpointInput{EndpointArn: endpoint})
	harness.Must(t, err)
	droppedThenRegisteredAgain()
}

func testDeadSubscription(t *testing.T, r *Rig) {
	c, device := harness.OpenChannel(t, r.Relay), subscribe(t)
	c.Do("PUT /device?test=1", device.json()).Want(200, `"notified":true`)
	harness.Contains(t, device.open(t, r, r.WebPush.Deliveries()[0]), c.ID, `"test":true`)
	for _, step := range []struct {
		status int
		kind   string
	}{{500, "webpush"}, {410, "none"}} {
		r.WebPush.Answer(step.status)
		c.Do("POST /push?role=gateway&id=same", "{}").Want(200, `"notified":false`)
		c.Do("GET /device", "").Want(200, step.kind)
	}
}
