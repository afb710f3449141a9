//go:build rig

package rig

import "testing"

func TestRigResolvesTwentyChecksAmongThreeDevicesWithAConcurrencyOfTen(t *testing.T) {
	r := Start(t, Options{Concurrency: 10, Parameters: map[string]string{"LowConcurrency": "true"}})
	runSuite(t, r, "TestTwentyRequestsResolveAmongThreeDevices")
	if _, throttled := r.Lambda.Load(); throttled == 0 {
		t.Fatal("the limit was never reached, so this showed nothing")
	}
}
