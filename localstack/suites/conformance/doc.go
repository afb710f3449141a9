// Package conformance runs one suite against every real host, and checks the table in
// docs/hosts.md against what it saw. Its tests are behind the build tag hosts.
package conformance
