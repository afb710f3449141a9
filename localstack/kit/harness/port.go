package harness

import (
	"fmt"
	"math/rand/v2"
	"net"
	"strconv"
	"sync"
)

// These ports lie below those that the kernel gives to other programs for the asking.
const firstPort, portCount = 20000, 12000

// handedOut keeps two programs from being given one port before either listens.
var handedOut sync.Map

// FreePort finds a loopback port for a program that cannot report one of its own choosing.
func FreePort() (string, error) {
	start := rand.N(portCount)
	for i := range portCount {
		port := strconv.Itoa(firstPort + (start+i)%portCount)
		if _, taken := handedOut.LoadOrStore(port, true); taken {
			continue
		}
		if listener, err := net.Listen("tcp", "127.0.0.1:"+port); err == nil {
			return port, listener.Close()
		}
	}
	return "", fmt.Errorf("none of the %d loopback ports from %d is free", portCount, firstPort)
}
