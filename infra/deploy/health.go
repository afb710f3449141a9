package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

// A probe is a request whose answer shows that one part of the stack works.
type probe struct {
	path, token string
	status      int
	holds       string
	otherwise   string
}

// awaitHealth gives new roles, routes and settings time to take effect. The key may be empty.
func (a *account) awaitHealth(ctx context.Context, address, key string) error {
	probes := []probe{
		{"/health", "", http.StatusOK, `"status":"ok"`, "it is not healthy"},
		// The client asks for gzip, so this passes only if the gateway decodes the binary answers that it gets.
		{"/", "", http.StatusOK, "<title>", "it does not serve the app"},
		{"/channel/none/pull?role=app", "none", http.StatusUnauthorized, `"unauthorized"`, "it cannot read its table"},
	}
	if key != "" {
		probes = append(probes, probe{
			"/health", key, http.StatusOK, `"keyValid":true`, "it does not accept the relay key",
		})
	}
	deadline := time.Now().Add(a.patience)
	for _, p := range probes {
		for err := p.try(ctx, address); err != nil; err = p.try(ctx, address) {
			if ctx.Err() != nil || time.Now().After(deadline) {
				return fmt.Errorf("%s: %w", p.otherwise, err)
			}
			time.Sleep(time.Second)
		}
	}
	return nil
}

func (p probe) try(ctx context.Context, address string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address+p.path, nil)
	if err != nil {
		return err
	}
	if p.token != "" {
		request.Header.Set("Authorization", "Bearer "+p.token)
	}
	response, err := (&http.Client{Timeout: 30 * time.Second}).Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, 1<<20))
	if err == nil && (response.StatusCode != p.status || !strings.Contains(string(body), p.holds)) {
		err = fmt.Errorf("GET %s answered %d %.200q", request.URL, response.StatusCode, body)
	}
	return err
}
