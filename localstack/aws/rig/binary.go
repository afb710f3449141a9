package rig

import (
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"
)

// The two ways in which the gateway may treat binary bodies: API Gateway's, and
// that of LocalStack 4.4.0, from the source of its AWS_PROXY integration.

// encodesRequest reports whether a function gets a body in base64.
func (g *gateway) encodesRequest(body []byte) bool {
	if g.localStack {
		return !utf8.Valid(body)
	}
	return len(body) > 0 && slices.Contains(g.stack.API.BinaryMediaTypes, "*~1*")
}

// decodesAnswer reports whether a function's base64 reaches the caller as bytes.
func (g *gateway) decodesAnswer(r *http.Request) bool {
	types := g.stack.API.BinaryMediaTypes
	if !g.localStack {
		return slices.Contains(types, "*~1*")
	}
	first, _, _ := strings.Cut(r.Header.Get("Accept"), ",")
	first, _, _ = strings.Cut(first, ";")
	kind, subtype, ok := strings.Cut(first, "/")
	return ok && kind != "*" && (slices.Contains(types, kind+"~1*") || slices.Contains(types, kind+"~1"+subtype))
}
