//go:build soak

package faults

import (
	"testing"
	"time"
)

func TestSoakOnTheEmbeddedStore(t *testing.T) {
	onEmbeddedStore(t, 10_000, 45*time.Minute).mustHold(t)
}

func TestSoakOnDynamoDB(t *testing.T) {
	onDynamoDB(t, 1000, 45*time.Minute).mustHold(t)
}

func TestSoakTheGateWithThreeDevices(t *testing.T) {
	p := onEmbeddedStore(t, 1000, 45*time.Minute)
	p.scenario = &hooks{}
	p.mustHold(t)
}
