//go:build soak

package simulation

import "testing"

func TestSoakAMillionApprovals(t *testing.T) { simulate(t, 1_000_000) }
