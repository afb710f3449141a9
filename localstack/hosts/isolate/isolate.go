// Package isolate moves a test binary into namespaces where a real host can reach
// nothing but the tests: the network has only a loopback, and the machine's
// admin-owned settings for hosts are hidden. The relay, the model and the browser
// are all inside with it. It makes no promise of stability.
package isolate

import (
	"os"
	"testing"
)

const scratchVariable = "ISOLATED_TEST_SCRATCH"

// Scratch returns a folder that lasts as long as the test binary. It fails a test
// that is not isolated, so no host starts by mistake.
func Scratch(t testing.TB) string {
	t.Helper()
	scratch := os.Getenv(scratchVariable)
	if scratch == "" {
		t.Fatal("call isolate.Network or isolate.AsUser from an init function")
	}
	return scratch
}
