// Package compat holds today's code to the release: each side works with the
// other's, the new takes over what the old stored, and nothing exported has
// changed. Its tests are behind the build tag compat.
package compat
