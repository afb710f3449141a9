package e2e

import (
	"compress/gzip"
	"encoding/json"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

// TestRelayAPI uses the public routes as someone with curl would.
func TestRelayAPI(t *testing.T) {
	relay := harness.AnyRelay(t)
	for name, test := range map[string]func(*testing.T, *harness.Relay){
		"health says whether a key is right":       apiHealth,
		"a pairing takes the key and one claim":    apiPairing,
		"a plain pull hands a message out once":    apiPlainPull,
		"a message stays until it is acknowledged": apiManualAck,
		"a waiting pull gets a later push":         apiWaiting,
		"a message may be 256 KiB and no more":     apiSizeLimit,
		"every refusal has the error shape":        apiRefusals,
		"another origin may call":                  apiPreflight,
		"deleting a channel revokes both tokens":   apiRevoking,
		"the app's files arrive intact":            apiAppFiles,
	} {
		t.Run(name, func(t *testing.T) { test(t, relay) })
	}
}

func apiHealth(t *testing.T, relay *harness.Relay) {
	url := relay.URL + "/health"
	harness.Curl(t, "GET", url, "").Want(200, `"status":"ok"`, `"protocol":1`, `"vapidPublicKey":"B`)
	harness.Curl(t, "HEAD", url, "").Want(200)
	harness.Curl(t, "GET", url, "", harness.Bearer(relay.Key)).Want(200, `"keyValid":true`)
	harness.Curl(t, "GET", url, "", harness.Bearer("another")).Want(200, `"keyValid":false`)
}

func apiPairing(t *testing.T, relay *harness.Relay) {
	const offer = `{"offer": "größe ✓"}`
	harness.Curl(t, "POST", relay.URL+"/pair", offer).Want(401, "bad_relay_key")
	var opened struct{ Slot, ChannelID string }
	harness.Curl(t, "POST", relay.URL+"/pair", offer, harness.Bearer(relay.Key)).Decode(&opened)
	claim := relay.URL + "/pair/" + opened.Slot + "/claim"
	harness.Curl(t, "POST", claim, "").Want(200, opened.ChannelID, "größe ✓")
	harness.Curl(t, "POST", claim, "").Want(404, "unknown_code")
}

func apiPlainPull(t *testing.T, relay *harness.Relay) {
	const first, second = `{ "text": "<ü> \u0000 😀", "n": 1.50 }`, `{"n":2}`
	c := harness.OpenChannel(t, relay)
	// This is the type that curl -d sends.
	harness.Curl(t, "POST", c.URL+"/push?role=gateway&id=a", first, harness.Bearer(c.GatewayToken),
		"Content-Type: application/x-www-form-urlencoded").Want(200, `"notified":false`)
	c.Do("POST /push?role=gateway&id=b", second).Want(200)
	c.Do("GET /pull?role=gateway", "").Want(200, "[]")
	c.Do("GET /pull?role=app&thread=other", "").Want(200, "[]")
	c.Do("GET /pull?role=app", "").Want(200, "["+first+","+second+"]")
	c.Do("GET /pull?role=app", "").Want(200, "[]")
}

func apiManualAck(t *testing.T, relay *harness.Relay) {
	c := harness.OpenChannel(t, relay)
	c.Do("POST /push?role=app&id=one", `{"v":1}`).Want(200)
	var old []struct{ Receipt string }
	c.Do("GET /pull?role=gateway&ack=manual", "").Want(200, `"body":{"v":1}`).Decode(&old)

	c.Do("POST /push?role=app&id=one", `{"v":2}`).Want(200)
	c.Do("POST /ack?role=gateway", `{"receipts": ["`+old[0].Receipt+`"]}`).Want(200)
	if left := c.Drain("gateway"); len(left) != 1 || left["one"] != `{"v":2}` {
		t.Fatalf("after a stale receipt, the mailbox held %v", left)
	}
}

func apiWaiting(t *testing.T, relay *harness.Relay) {
	c := harness.OpenChannel(t, relay)
	c.Do("GET /pull?role=gateway&wait=1", "").Want(200, "[]")
	answers := make(chan harness.Answer)
	go func() { answers <- c.Do("GET /pull?role=gateway&wait=30", "") }()
	c.Do("POST /push?role=app", `{"late":true}`).Want(200)
	answer := (<-answers).Want(200)
	if strings.HasPrefix(answer.Body, "[]") { // A relay may answer early.
		answer = c.Do("GET /pull?role=gateway", "")
	}
	answer.Want(200, `[{"late":true}]`)
}

func apiSizeLimit(t *testing.T, relay *harness.Relay) {
	c := harness.OpenChannel(t, relay)
	largest := `{"a":"` + strings.Repeat("x", 256<<10-8) + `"}`
	c.Do("POST /push?role=app", largest+" ").Want(413, "too_large")
	c.Do("POST /push?role=app&id=largest", largest).Want(200)
	if got := c.Drain("gateway"); len(got) != 1 || got["largest"] != largest {
		t.Fatal("the largest message did not come back alone and whole")
	}
}

func apiRefusals(t *testing.T, relay *harness.Relay) {
	c := harness.OpenChannel(t, relay)
	for code, answer := range map[string]harness.Answer{
		"bad_parameter": c.Do("GET /pull?role=app&wait=31", "").Want(400),
		"bad_body":      c.Do("POST /push?role=app", "[]").Want(400),
		"bad_device":    c.Do("PUT /device", "{}").Want(400),
		"unauthorized":  harness.Curl(t, "GET", c.URL+"/pull?role=app", "").Want(401),
		"wrong_role":    harness.Curl(t, "DELETE", c.URL, "", harness.Bearer(c.GatewayToken)).Want(403),
		"not_found":     c.Do("POST /no-such-route", "{}").Want(404),
	} {
		var said struct{ Error, Message string }
		harness.Must(t, json.Unmarshal([]byte(answer.Body), &said))
		if said.Error != code || said.Message == "" || answer.Header.Get("Access-Control-Allow-Origin") != "*" {
			t.Errorf("want %s, readable from any origin; got %s with %v", code, answer.Body, answer.Header)
		}
	}
}

func apiPreflight(t *testing.T, relay *harness.Relay) {
	for path, method := range map[string]string{
		"/health": "GET", "/pair": "POST", "/pair/ABCD/claim": "POST", "/channel/c": "DELETE",
		"/channel/c/push": "POST", "/channel/c/pull": "GET", "/channel/c/ack": "POST", "/channel/c/device": "PUT",
	} {
		header := harness.Curl(t, "OPTIONS", relay.URL+path, "", "Origin: https://app.example.com",
			"Access-Control-Request-Method: "+method, "Access-Control-Request-Headers: authorization,content-type").Want(204).Header
		harness.Contains(t, header.Get("Access-Control-Allow-Origin"), "*")
		harness.Contains(t, header.Get("Access-Control-Allow-Methods"), method)
		harness.Contains(t, header.Get("Access-Control-Allow-Headers"), "Authorization", "Content-Type")
	}
}

func apiRevoking(t *testing.T, relay *harness.Relay) {
	c := harness.OpenChannel(t, relay)
	c.Do("POST /push?role=gateway", "{}").Want(200)
	c.Do("GET /device", "").Want(200, `"kind":"none"`)
	c.Do("DELETE", "").Want(200)
	c.Do("GET /pull?role=app", "").Want(401, "unauthorized")
	c.Do("POST /push?role=gateway", "{}").Want(401, "unauthorized")
}

func apiAppFiles(t *testing.T, relay *harness.Relay) {
	index := harness.Curl(t, "GET", relay.URL+"/", "").Want(200, "<title>Agent Constitution")
	harness.Contains(t, index.Header.Get("Content-Security-Policy"), "default-src 'none'")
	harness.Curl(t, "GET", relay.URL+"/", "", "If-None-Match: "+index.Header.Get("ETag")).Want(304)
	harness.Curl(t, "GET", relay.URL+"/icon-180.png", "", "Accept: image/png").Want(200, "\x89PNG\r\n")

	script := relay.URL + "/" + regexp.MustCompile(`assets/[\w-]+\.js`).FindString(index.Body)
	zipped := harness.Curl(t, "GET", script, "", "Accept: text/javascript", "Accept-Encoding: gzip, br").Want(200).Body
	unzipper, err := gzip.NewReader(strings.NewReader(zipped))
	harness.Must(t, err)
	unzipped, err := io.ReadAll(unzipper)
	harness.Must(t, err)
	if string(unzipped) != harness.Curl(t, "GET", script, "").Want(200).Body {
		t.Error("the compressed script differs from the plain one")
	}
}
