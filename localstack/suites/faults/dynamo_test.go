//go:build moto || soak

package faults

import (
	"testing"
	"time"

	"github.com/agentconstitution/agent-constitution/localstack/aws/rig"
)

func onDynamoDB(t *testing.T, approvals int, limit time.Duration) plan {
	relay := rig.StartDynamoRelay(t)
	return plan{approvals: approvals, limit: limit, relay: relay.Relay, restart: relay.Restart}
}

func TestTheInvariantsHoldUnderFaultsOnDynamoDB(t *testing.T) {
	onDynamoDB(t, 40, 5*time.Minute).mustHold(t)
}
