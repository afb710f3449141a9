package hook

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
)

func TestAPanicOrAHangInTheHookIsADenial(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for want, fault := range map[string]func(){
			"failed inside":  func() { panic("a bug") },
			"finish in time": func() { <-t.Context().Done() },
		} {
			event, reply := guarded(time.Minute, func() (host.Event, host.Reply) {
				fault()
				return host.Event{Kind: host.Other}, host.Reply{Decision: host.Pass}
			})
			if event.Kind != host.ToolCall || !strings.Contains(reply.Reason, want) {
				t.Errorf("got %+v, %+v; want %q", event, reply, want)
			}
		}
	})
}
