// Package simulation runs the real gate, policy store and ledger against a hostile
// relay and a fickle owner, in one process and on a fake clock. It has only tests.
package simulation
