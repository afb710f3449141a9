// Package server tests the relay as docs/self-hosting.md has it run: at a
// terminal, behind the real Caddy, and as a systemd unit. Its tests are behind
// the build tag server.
package server
