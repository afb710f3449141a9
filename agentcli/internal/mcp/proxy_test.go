package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/plainfile"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

// wire is a Proxy between a test that plays both the client and the server.
type wire struct {
	t                  *testing.T
	client, server     io.WriteCloser
	atClient, atServer chan string
	answers            chan host.Reply
}

func lineChannel(r io.Reader) chan string {
	lines := make(chan string, 100)
	go func() {
		defer close(lines)
		for in := plainfile.NewLines(r, 1<<20); in.Next(); {
			lines <- string(in.Bytes())
		}
	}()
	return lines
}

// start holds the tool "held" for an answer, denies "never", and passes the others.
func start(t *testing.T) wire {
	fromClient, client := io.Pipe()
	fromServer, server := io.Pipe()
	clientIn, toClient := io.Pipe()
	serverIn, toServer := io.Pipe()
	w := wire{t, client, server, lineChannel(clientIn), lineChannel(serverIn), make(chan host.Reply)}
	proxy := &Proxy{Decide: func(ctx context.Context, call Call) host.Reply {
		switch call.Tool {
		case "never":
			return host.Reply{Reason: "not on " + call.Server}
		case "held":
			ctx, stop := call.Waits(ctx)
			defer stop()
			select {
			case reply := <-w.answers:
				return reply
			case <-ctx.Done():
				return host.Reply{Reason: "withdrawn"}
			}
		}
		return host.Reply{Decision: host.Pass}
	}}
	var running sync.WaitGroup
	running.Go(func() { proxy.Run(context.Background(), fromClient, toClient, fromServer, toServer) })
	t.Cleanup(func() {
		harness.Must(t, errors.Join(client.Close(), server.Close()))
		running.Wait()
		harness.Must(t, toClient.Close())
	})
	return w
}

// say writes a line, and returns all that then reaches the client and the server.
func (w wire) say(to io.Writer, line string) (atClient, atServer string) {
	_, _ = io.WriteString(to, line+"\n")
	return w.heard()
}

func (w wire) heard() (atClient, atServer string) {
	time.Sleep(2 * keepOrder)
	synctest.Wait()
	for len(w.atClient) > 0 {
		atClient += <-w.atClient
	}
	for len(w.atServer) > 0 {
		atServer += <-w.atServer
	}
	return atClient, atServer
}

func call(id, tool string) string {
	return `{"jsonrpc":"2.0", "id":` + id + `,"method":"tools/call","params":{"name":"` + tool + `","_meta":{"progressToken":"p"}}}`
}

func TestEverythingButAHeldCallPassesUntouched(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := start(t)
		const hello = ` {"id":0,"result":{"serverInfo":{"name":"files"}}}`
		if got, _ := w.say(w.server, hello); got != hello+"\n" {
			t.Fatalf("the client got %q", got)
		}
		w.say(w.client, call("1", "held"))
		for _, line := range []string{call("2", "list"), `{"id":"s", "result":{}}` + "\r", `[{"id":3,"method":"ping"}]`, `{"method":"notifications/cancelled","params":{"requestId":2}}`} {
			if _, got := w.say(w.client, line); got != line+"\n" {
				t.Fatalf("the server got %q for %q", got, line)
			}
		}
		time.Sleep(2 * progressEvery)
		if got, _ := w.heard(); strings.Count(got, `"progressToken":"p"`) < 2 {
			t.Fatalf("the client got %q", got)
		}
		w.answers <- host.Reply{Decision: host.Pass}
		if _, got := w.heard(); got != call("1", "held")+"\n" {
			t.Fatalf("the server got %q", got)
		}
		got, leaked := w.say(w.client, call(`"a"`, "never"))
		harness.Contains(t, got, `"id":"a"`, `"isError":true`, "not on files")
		if leaked != "" {
			t.Fatalf("the server got %q", leaked)
		}
	})
}

func TestACancelledCallIsNeitherRunNorAnswered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := start(t)
		w.say(w.client, call("1", "held"))
		w.say(w.client, `{"method":"notifications/cancelled","params":{"requestId":1.0}}`)
		time.Sleep(time.Minute)
		if atClient, atServer := w.heard(); atClient+atServer != "" {
			t.Fatalf("got %q and %q", atClient, atServer)
		}
	})
}

var disguises = []string{
	call("1", "never") + " x", call("1", "list") + call("2", "never"), "[" + call("1", "never") + "]", "[[" + call("1", "never") + "]]",
	"\uFEFF" + call("1", "never"), `{"a":` + "\r" + call("1", "never") + "\r}", `{"method":"tools/call","params":{"name":"list"}}`,
	`{"id":1,"method":"tools/call","method":"ping","params":{"name":"never"}}`, `{"id":1,"Method":"tools/call","method":"ping"}`,
	`{"id":1,"method":"tools\/call","params":{"name":"never"}}`, `{"id":1,"method":["tools/call"],"params":{"name":"never"}}`,
	`{"id":1,"method":"tools/call","params":{"name":"never","name":"list"}}`, `{"id":1,"method":"tools/call","params":{"name":"list","arguments":"{}"}}`,
	`{"id":1,"method":"tools/call","params":{"name":"list","arguments":{"a":[{"path":"x","path":"y"}]}}}`,
	`{"id":1,"method":"tools/call","params":{"name":"list","arguments":{"path":"x","Path":"y"}}}`,
}

func TestNoDisguiseGetsACallPast(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := start(t)
		for _, line := range disguises {
			if _, got := w.say(w.client, line); got != "" {
				t.Errorf("the server got %q", got)
			}
		}
	})
}

func FuzzClientLine(f *testing.F) {
	for _, line := range append(disguises, call("1", "list")) {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		var passed bytes.Buffer
		p := &Proxy{Decide: func(context.Context, Call) host.Reply { return host.Reply{} }, held: map[string]context.CancelFunc{}}
		p.client.w, p.server.w = io.Discard, &passed
		p.readClient(t.Context(), t.Context(), strings.NewReader(line))
		p.calls.Wait()
		for line := range bytes.Lines(passed.Bytes()) {
			var one map[string]any
			var batch []map[string]any
			if json.Unmarshal(line, &one) != nil && json.Unmarshal(line, &batch) != nil {
				t.Fatalf("passed %q", line)
			}
			if slices.ContainsFunc(append(batch, one), func(m map[string]any) bool { return m["method"] == methodCall }) {
				t.Fatalf("passed the denied call %q", line)
			}
		}
	})
}
