//go:build !linux

package openclaw

// Isolate needs Linux's network namespaces.
func Isolate() { panic("the OpenClaw tests run only on Linux") }
