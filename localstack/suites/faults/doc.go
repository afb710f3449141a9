// Package faults tests the built binaries while things go wrong: a network that
// drops, delays, repeats, reorders and corrupts, processes that are killed, and
// disks that cannot be written.
package faults
