//go:build soak

package simulation

import (
	"os"
	"runtime/debug"
	"testing"
)

func TestSoakAMillionApprovals(t *testing.T) {
	// The simulation cuts no power, so where there is a disk in memory it need not wait for a real one.
	if _, err := os.Stat("/dev/shm"); err == nil {
		t.Setenv("TMPDIR", "/dev/shm")
	}
	debug.SetGCPercent(800) // It runs in a process of its own.
	simulate(t, 1_000_000)
}
