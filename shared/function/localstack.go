package function

import (
	"net/http"
	"strings"
)

// behindLocalStack compresses only what LocalStack will decode. It ignores the
// binary type */*, and passes base64 on as text unless the request's first
// Accept type is among the template's other binary types.
func behindLocalStack(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if accept := r.Header.Get("Accept"); !strings.HasPrefix(accept, "text/") &&
			!strings.HasPrefix(accept, "image/") {
			r.Header.Del("Accept-Encoding")
		}
		next.ServeHTTP(w, r)
	})
}
