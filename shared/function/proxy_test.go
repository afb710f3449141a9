package function

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

func invoke(ctx context.Context, t *testing.T, event string, handler http.HandlerFunc) events.APIGatewayProxyResponse {
	t.Helper()
	var parsed events.APIGatewayProxyRequest
	harness.Must(t, json.Unmarshal([]byte(event), &parsed))
	response, err := proxy{handler, slog.New(slog.DiscardHandler)}.invoke(ctx, parsed)
	harness.Must(t, err)
	return response
}

func TestAnEventBecomesARequestWithNoBasePath(t *testing.T) {
	response := invoke(t.Context(), t, `{
		"resource": "/channel/{id}/push", "path": "/base/channel/c1/push", "httpMethod": "POST", "pathParameters": {"id": "c1"},
		"multiValueHeaders": {"accept-encoding": ["gzip, br"], "x-forwarded-for": ["192.0.2.99"]},
		"multiValueQueryStringParameters": {"thread": ["a&role=app"]},
		"requestContext": {"path": "/base/channel/c1/push", "identity": {"sourceIp": "192.0.2.1"}},
		"body": "eyJhIjoiw7wifQ==", "isBase64Encoded": true
	}`, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_, _ = io.WriteString(w, strings.Join([]string{r.Method, r.URL.String(), r.Header.Get("Accept-Encoding"), r.RemoteAddr, string(body)}, "|"))
	})
	const want = `POST|/channel/c1/push?thread=a%26role%3Dapp|gzip, br|192.0.2.1|{"a":"ü"}`
	if response.Body != want || response.StatusCode != http.StatusOK || response.IsBase64Encoded {
		t.Fatalf("got %+v", response)
	}
}

func TestTheAppIsServedOnlyFromAPathThatEndsInASlash(t *testing.T) {
	for asked, want := range map[string]string{"/prod": "./prod/", "/a/b": "./b/", "/prod/": "", "/": ""} {
		response := invoke(t.Context(), t, `{"resource": "/", "requestContext": {"path": "`+asked+`"}}`, func(http.ResponseWriter, *http.Request) {})
		if got := http.Header(response.MultiValueHeaders).Get("Location"); got != want {
			t.Errorf("%s led to %q, want %q", asked, got, want)
		}
	}
}

func TestARequestEndsBeforeItsInvocationDoes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 15*time.Second)
		defer cancel()
		start := time.Now()
		invoke(ctx, t, `{"resource": "/health"}`, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
		if left := 15*time.Second - time.Since(start); left != answerTime {
			t.Fatalf("%v was left to answer in", left)
		}
	})
}

func FuzzABodyCrossesTheGatewayUnchanged(f *testing.F) {
	for _, seed := range []string{"", `{"a":"<\u2028>"}`, "\x1f\x8b\x08", "\ufeff\xff"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		event := `{"resource": "/pair", "isBase64Encoded": true, "body": "` + base64.StdEncoding.EncodeToString(body) + `"}`
		sent, err := json.Marshal(invoke(t.Context(), t, event, func(w http.ResponseWriter, r *http.Request) { _, _ = io.Copy(w, r.Body) }))
		harness.Must(t, err)
		var response events.APIGatewayProxyResponse
		harness.Must(t, json.Unmarshal(sent, &response))
		got := []byte(response.Body)
		if response.IsBase64Encoded {
			got, err = base64.StdEncoding.DecodeString(response.Body)
		}
		if err != nil || string(got) != string(body) {
			t.Fatalf("%q came back as %q: %v", body, got, err)
		}
	})
}

func TestABadSettingStopsAFunctionFromStarting(t *testing.T) {
	for name, value := range map[string]string{"TABLE_NAME": "", "MAX_WAIT_SECONDS": "26", "PUSH_RATE": "0", "VAPID_PRIVATE_KEY": "not-a-key"} {
		t.Run(name, func(t *testing.T) {
			for _, setting := range append(harness.Env(t.TempDir()), "AWS_PROFILE=", "TABLE_NAME=table", name+"="+value) {
				name, value, _ := strings.Cut(setting, "=")
				t.Setenv(name, value)
			}
			if _, err := Handler(t.Context(), Options{}, "push"); err == nil || !strings.Contains(err.Error(), name) {
				t.Fatalf("got %v", err)
			}
		})
	}
}
