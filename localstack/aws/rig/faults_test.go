//go:build rig

package rig

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

func retryable(answer harness.Answer) bool {
	return answer.Status == 503 && answer.Header.Get("Retry-After") != "" && strings.Contains(answer.Body, `"error":"unavailable"`)
}

func testFaults(t *testing.T, r *Rig) {
	c, stuck := harness.OpenChannel(t, r.Relay), harness.OpenChannel(t, r.Relay)
	c.Do("PUT /device", apnsDevice(false)).Want(200)
	stuck.Do("POST /push?role=app&id=kept", "{}").Want(200)

	random, injected := rand.New(rand.NewPCG(3, 1)), map[Fault]int{}
	faults := []Fault{Throttle, Throttle, ServerError, ServerError, LoseAnswer, LoseAnswer, Stall}
	r.Cloud.Inject(func(call Call) (fault Fault) {
		switch {
		case bytes.Contains(call.Request, []byte(stuck.ID)):
			fault = Stall
		case bytes.Contains(call.Request, []byte(c.ID)) && random.IntN(5) < 2:
			fault = faults[random.IntN(len(faults))]
			injected[fault]++
		}
		return fault
	})

	var callers sync.WaitGroup
	callers.Go(func() {
		if answer := stuck.Do("GET /pull?role=gateway", ""); !retryable(answer) {
			t.Errorf("with DynamoDB silent, a pull got %d %s", answer.Status, answer.Body)
		}
	})
	const senders, each = 6, 6
	for sender := range senders {
		callers.Go(func() {
			for n := range each {
				for _, request := range []string{fmt.Sprintf("POST /push?role=gateway&id=%d.%d", sender, n), "GET /pull?role=app&ack=manual"} {
					answer := c.Do(request, "{}")
					for retryable(answer) {
						answer = c.Do(request, "{}")
					}
					if answer.Status != 200 {
						t.Errorf("%s got %d %s", request, answer.Status, answer.Body)
					}
				}
			}
		})
	}
	callers.Wait()
	r.Cloud.Inject(nil)

	if len(injected) != 4 {
		t.Errorf("not every kind of fault came up: %v", injected)
	}
	if got := len(c.Drain("app")); got != senders*each {
		t.Errorf("%d of %d accepted messages arrived", got, senders*each)
	}
	if len(stuck.Drain("gateway")) != 1 {
		t.Error("the failed pull lost its message")
	}
}
