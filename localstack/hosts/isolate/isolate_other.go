//go:build !linux

package isolate

import "os/exec"

// Network needs Linux's namespaces.
func Network() { panic("the tests of real hosts run only on Linux") }

// AsUser needs Linux's namespaces.
func AsUser() { Network() }

// Unprivileged needs Linux's namespaces.
func Unprivileged(*exec.Cmd) { Network() }
