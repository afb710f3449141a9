//go:build bench

package bench

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/localstack/kit/phone"
	"github.com/agentconstitution/agent-constitution/shared/relay"
)

func TestQuietHeartbeat(t *testing.T) {
	r, err := relay.Open(relay.Options{Dir: t.TempDir()})
	harness.Must(t, err)
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		requests.Add(1)
		r.ServeHTTP(w, req)
	}))
	t.Cleanup(server.Close)
	t.Cleanup(func() { _ = r.Close() })

	agent := harness.NewAgent(t)
	agent.Run("setup", "--host", "claude-code").Want(0)
	harness.Pair(t, &harness.Relay{URL: server.URL, Key: r.Key()}, agent).SetRules(phone.Templates()...)
	agent.Run("heartbeat").Want(0)

	requests.Store(0)
	agent.Run("heartbeat").Want(0, "Heartbeat sent: policy version 1")
	harness.Figure(t, "A quiet heartbeat, with the policy's and health's pulls", float64(requests.Load()), "requests", harness.AtMost(4))
}
