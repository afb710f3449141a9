// Package install tests init, setup and harden with the real hosts, and with what the first release installed.
package install
