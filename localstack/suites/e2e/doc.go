// Package e2e tests the built binaries together. Tests that take their relay
// from harness.AnyRelay or harness.Paired run against any relay: set
// TEST_RELAY_URL and TEST_RELAY_KEY.
package e2e
