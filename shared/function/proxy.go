package function

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/aws/aws-lambda-go/events"
)

// answerTime is kept back from an invocation, so that a request that runs out
// of time still gets our own retryable error, and its cause is logged.
const answerTime = 500 * time.Millisecond

// proxy turns a REST API's proxy events into calls of an http.Handler.
type proxy struct {
	handler http.Handler
	log     *slog.Logger
}

func (p proxy) invoke(
	ctx context.Context, event events.APIGatewayProxyRequest,
) (events.APIGatewayProxyResponse, error) {
	start := time.Now()
	if deadline, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline.Add(-answerTime))
		defer cancel()
	}
	w := &recorder{header: http.Header{}}
	if asked := event.RequestContext.Path; event.Resource == "/" && asked != "" && !strings.HasSuffix(asked, "/") {
		// From /prod, the app's relative links would lead out of the stage.
		w.header.Set("Location", "./"+url.PathEscape(path.Base(asked))+"/")
		w.WriteHeader(http.StatusFound)
	} else {
		p.handler.ServeHTTP(w, request(event).WithContext(ctx))
	}
	answer := w.response()
	// The resource is a pattern. The path itself can hold part of a pairing code.
	p.log.InfoContext(ctx, "request", "method", event.HTTPMethod, "route", event.Resource,
		"status", answer.StatusCode, "ms", time.Since(start).Milliseconds())
	return answer, nil
}

func request(event events.APIGatewayProxyRequest) *http.Request {
	// event.Path would include the base path of a custom domain.
	segments := strings.Split(event.Resource, "/")
	for i, segment := range segments {
		if strings.HasPrefix(segment, "{") {
			segments[i] = event.PathParameters[strings.Trim(segment, "{+}")]
		}
	}
	header := http.Header{}
	for name, values := range event.MultiValueHeaders {
		for _, value := range values {
			header.Add(name, value) // Over HTTP/2 the names come in lower case.
		}
	}
	var body io.Reader = strings.NewReader(event.Body)
	if event.IsBase64Encoded {
		body = base64.NewDecoder(base64.StdEncoding, body)
	}
	return &http.Request{
		Method: event.HTTPMethod, Header: header, Body: io.NopCloser(body), ContentLength: -1,
		URL: &url.URL{
			Path: strings.Join(segments, "/"), RawQuery: url.Values(event.MultiValueQueryStringParameters).Encode(),
		},
		RemoteAddr: event.RequestContext.Identity.SourceIP,
	}
}

// recorder is an http.ResponseWriter that keeps what is written.
type recorder struct {
	bytes.Buffer
	header http.Header
	status int
}

func (r *recorder) Header() http.Header { return r.header }

func (r *recorder) WriteHeader(status int) { r.status = cmp.Or(r.status, status) }

func (r *recorder) response() events.APIGatewayProxyResponse {
	answer := events.APIGatewayProxyResponse{StatusCode: cmp.Or(r.status, http.StatusOK), MultiValueHeaders: r.header}
	if answer.IsBase64Encoded = !utf8.Valid(r.Bytes()); answer.IsBase64Encoded {
		answer.Body = base64.StdEncoding.EncodeToString(r.Bytes())
	} else {
		answer.Body = r.String()
	}
	return answer
}
