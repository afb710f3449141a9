package api

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/agentconstitution/agent-constitution/shared/internal/wire"
)

// Route is one row of the route table.
type Route struct {
	// Function names the Lambda that serves the route.
	Function string
	Method   string
	// Path is an http.ServeMux pattern, relative to the base path.
	Path string

	serve func(*API, http.ResponseWriter, *http.Request) error
}

// Routes returns the route table.
func Routes() []Route {
	return []Route{
		{"pair", http.MethodPost, "/pair", (*API).pair},
		{"claim", http.MethodPost, "/pair/{slot}/claim", (*API).claim},
		{"push", http.MethodPost, "/channel/{id}/push", (*API).push},
		{"pull", http.MethodGet, "/channel/{id}/pull", (*API).pull},
		{"ack", http.MethodPost, "/channel/{id}/ack", (*API).ack},
		{"device", http.MethodPut, "/channel/{id}/device", (*API).putDevice},
		{"device", http.MethodGet, "/channel/{id}/device", (*API).getDevice},
		{"unpair", http.MethodDelete, "/channel/{id}", (*API).unpair},
		{"app", http.MethodGet, "/health", (*API).health},
		{"app", http.MethodGet, "/{$}", (*API).app},
		{"app", http.MethodGet, "/{file...}", (*API).app},
	}
}

// Handler serves the named functions' routes, or with no names all of them.
// The caller strips any base path, and sets RemoteAddr to the client's address.
func (a *API) Handler(functions ...string) http.Handler {
	byPath := map[string]map[string]Route{}
	for _, route := range Routes() {
		if len(functions) > 0 && !slices.Contains(functions, route.Function) {
			continue
		}
		if byPath[route.Path] == nil {
			byPath[route.Path] = map[string]Route{}
		}
		byPath[route.Path][route.Method] = route
	}
	mux := http.NewServeMux()
	for path, methods := range byPath {
		mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) { a.serve(methods, w, r) })
	}
	if byPath["/{file...}"] == nil {
		mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { a.serve(nil, w, r) })
	}
	return mux
}

// These values are shared by every answer, which saves a push several allocations.
var (
	anyOrigin  = []string{"*"}
	retryAfter = []string{"Retry-After"}
	noSniff    = []string{"nosniff"}
	noStore    = []string{"no-store"}
	protocol   = []string{strconv.Itoa(wire.Version)}
	jsonType   = []string{"application/json"}
)

func (a *API) serve(methods map[string]Route, w http.ResponseWriter, r *http.Request) {
	// Any origin may call: authority is in bearer tokens, never in cookies.
	header := w.Header()
	header["Access-Control-Allow-Origin"] = anyOrigin
	header["X-Content-Type-Options"] = noSniff
	header["Cache-Control"] = noStore
	header[wire.ProtocolHeader] = protocol
	if err := a.dispatch(methods, w, r); err != nil {
		a.fail(w, r, err)
	}
}

func (a *API) dispatch(methods map[string]Route, w http.ResponseWriter, r *http.Request) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	route, ok := methods[r.Method]
	// A pull may delete what it returns, so only the app's routes take HEAD.
	if get := methods[http.MethodGet]; r.Method == http.MethodHead && get.Function == "app" {
		route, ok = get, true
	}
	switch {
	case ok:
		return route.serve(a, w, r)
	case r.Method == http.MethodOptions:
		w.Header().Set("Access-Control-Allow-Methods", "GET, POST, PUT, DELETE")
		w.Header().Set("Access-Control-Allow-Headers", "Authorization, Content-Type")
		w.Header().Set("Access-Control-Max-Age", "86400")
		w.WriteHeader(http.StatusNoContent)
		return nil
	case len(methods) == 0 || r.PathValue("file") != "":
		return errNotFound
	default:
		w.Header().Set("Allow", strings.Join(slices.Sorted(maps.Keys(methods)), ", "))
		return errMethod
	}
}
